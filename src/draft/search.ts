import picomatch from 'picomatch';
import { ripgrep } from '../project/ripgrep';
import { prefixOf } from '../project/roots';
import type { Draft } from './draft';

const PLACES_ONLY = ['--with-filename', '--null', '--line-number', '--column', '--max-columns=1'];
const SEARCH_OPTIONS = ['--crlf', '--engine=auto', '--max-filesize=5M', '--glob=!*.{map,min.js,min.css}'];

export interface Hit {
  file: string;
  line: number;
  /** Where the match starts in `text`, roughly: it was counted before secrets were masked. */
  column: number;
  text: string;
}

/** Matches a glob, or whatever is in the folder of that name. A glob with no slash matches at any depth. */
export function pathMatcher(pattern: string): (path: string) => boolean {
  const bare = pattern.replaceAll('\\', '/').replace(/^\.(\/|$)|\/$/g, '');
  if (!bare) return () => true;
  const matches = picomatch(bare.includes('/') || !bare.includes('*') ? [bare, `${bare}/**`] : `**/${bare}`, {
    dot: true,
  });
  // Brackets and parentheses are common in real names, so the pattern is also tried as it stands.
  return (path) => path === bare || path.startsWith(`${bare}/`) || matches(path);
}

/** The lines that match a regular expression, in the project as the draft has it. Stops once it has `limit`. */
export async function search(
  draft: Draft,
  agent: string,
  pattern: string,
  within: string,
  limit: number,
): Promise<Hit[]> {
  const { project } = draft;
  const isWanted = pathMatcher(within);
  const privacy = new Map<string, boolean>();
  const isPrivate = (path: string): boolean =>
    privacy.get(path) ?? privacy.set(path, project.isPrivate(path)).get(path)!;
  const hits: Omit<Hit, 'text'>[] = [];
  const collect = async (
    output: AsyncIterable<string>,
    fileOf: (reported: string) => string | undefined,
  ): Promise<void> => {
    for await (const match of output) {
      const [, reported, line, column] = /^(?:\.\/)?(.+)\0(\d+):(\d+):/.exec(match) ?? [];
      const file = reported && fileOf(reported);
      if (!file || !isWanted(file) || isPrivate(file)) continue;
      if (hits.some((hit) => hit.file === file && hit.line === Number(line))) continue;
      if (hits.push({ file, line: Number(line), column: Number(column) }) >= limit) return;
    }
  };
  const args = [...PLACES_ONLY, ...SEARCH_OPTIONS, `--regexp=${pattern}`];

  const notOnDisk = new Set([...draft.entries.map(({ path }) => path), ...project.unsaved.keys()]);
  for (const path of notOnDisk) {
    const file = isWanted(path) && !isPrivate(path) && (await draft.read(path));
    if (file && hits.length < limit)
      await collect(ripgrep([...args, '-'], project.roots[0]!.folder, file.text), () => path);
  }
  for (const root of project.roots) {
    const prefix = prefixOf(project.roots, root);
    // Naming a folder is how a model reaches an ignored one, such as a dependency's.
    const named = picomatch.scan(within).base;
    const start = named && (await project.resolve(named));
    project.refuseIfWithheld(start);
    if (hits.length >= limit || (start && !`${start}/`.startsWith(prefix))) continue;
    const places = [start.slice(prefix.length) || '.', ...(await project.overlookedIn(root))];
    const output = ripgrep([...args, '--', ...places], root.folder);
    await collect(output, (reported) => (notOnDisk.has(prefix + reported) ? undefined : prefix + reported));
  }

  // A hit's text comes from its whole file, decoded and masked: one line of a private key does not look like a secret.
  const linesOf = async (path: string): Promise<[string, string[]]> => {
    const file = await (notOnDisk.has(path) ? draft.read(path) : project.read(path)).catch(() => undefined);
    if (file) draft.noteShown(agent, path, file);
    return [path, project.secrets.mask(file?.text ?? '').split('\n')];
  };
  const lines = new Map(await Promise.all([...new Set(hits.map(({ file }) => file))].map(linesOf)));
  return hits
    .map((hit) => {
      const whole = lines.get(hit.file)![hit.line - 1] ?? '';
      const column = Buffer.from(whole).toString('utf8', 0, hit.column).trimStart().length;
      return { ...hit, column, text: whole.trim() };
    })
    .sort((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line);
}
