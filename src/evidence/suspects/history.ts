import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { locate, prefixOf, type Root } from '../../project/roots';
import type { LineRange, Section, Sources } from '../code/source';

/** A stretch of a file as it is now that differs from an earlier state. */
export interface ChangedLines extends LineRange {
  file: string;
  /** The removed and added lines. */
  diff: string;
}

/** Everything that differs from the state before one commit, or before the uncommitted work. */
export interface Revision {
  label: string;
  hunks: ChangedLines[];
}

interface EarlierState {
  root: Root;
  base: string;
  label: string;
}

const MAX_COMMITS = 4;
const MAX_DESCRIBED = 3;
const MAX_DIFF = 500;
const TIMEOUT_MS = 1500;

/** The states to compare each root with, newest first. None without a repository. A first commit changes nothing. */
export async function recentStates(roots: Root[], signal: AbortSignal): Promise<EarlierState[]> {
  const byRoot = roots.map(async (root) => {
    const log = await git(root, signal, 'log', `-${MAX_COMMITS}`, '--first-parent', '--format=%P%x09%h %as %s');
    const commits = [...log.matchAll(/^(\w+).*?\t(.{0,100})/gm)];
    const states = commits.map(([, base = '', title]) => ({ root, base, label: `Commit "${title}"` }));
    return log ? [{ root, base: 'HEAD', label: 'Uncommitted work' }, ...states] : [];
  });
  return (await Promise.all(byRoot)).flat();
}

/** What was done to these files lately. Comparing each state with the disk gives today's line numbers for old commits. */
export function recentChanges(states: EarlierState[], files: string[], sources: Sources): Promise<Revision[]> {
  const { roots } = sources.project;
  const located = files.map((file) => locate(roots, file));
  const changes = states.map(async ({ root, base, label }) => {
    const paths = located.flatMap((at) => (at?.root === root ? at.within : []));
    const diff = paths.length ? await git(root, sources.signal, ...DIFF, base, '--', ...paths) : '';
    return { label, hunks: hunksOf(diff, prefixOf(roots, root)) };
  });
  return Promise.all(changes);
}

/** The changes that touch these sections: each named once, with its lines where they are few. */
export function describeChanges(suspects: { section: Section; change?: Revision }[]): string {
  const changes = new Set(suspects.flatMap(({ change }) => change ?? []));
  const paragraphs = [...changes].slice(0, MAX_DESCRIBED).map((change) => {
    const sections = suspects.filter((suspect) => suspect.change === change).map(({ section }) => section);
    const hunks = change.hunks.filter((hunk) => sections.some((section) => overlap(section, hunk)));
    const diff = hunks.map(({ file, startLine, diff }) => `${file}:${startLine}\n${diff}`).join('\n');
    const names = sections.map(({ name }) => name).join(', ');
    return `${change.label} changed ${names}${diff.length <= MAX_DIFF ? `\n${diff}` : ''}`;
  });
  return paragraphs.join('\n');
}

export const overlap = (section: Section, hunk: ChangedLines): boolean =>
  section.file === hunk.file && section.startLine <= hunk.endLine && hunk.startLine <= section.endLine;

const DIFF = 'diff-index -U0 --relative --no-prefix --no-ext-diff --no-textconv --ignore-space-change'.split(' ');
const SETTINGS = '-c core.fsmonitor=false -c core.quotePath=false -c log.showSignature=false'.split(' ');

/** Evidence is whole without history, so a missing git, a missing repository and a slow one all give nothing. */
async function git(root: Root, signal: AbortSignal, ...args: string[]): Promise<string> {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', GIT_NO_LAZY_FETCH: '1' };
  const options = { cwd: root.folder, env, signal, timeout: TIMEOUT_MS, windowsHide: true };
  return promisify(execFile)('git', [...SETTINGS, ...args], options).then(
    ({ stdout }) => stdout.replaceAll('\r', ''),
    () => '',
  );
}

function hunksOf(diff: string, prefix: string): ChangedLines[] {
  return diff.split(/^diff --git /m).flatMap((part) => {
    const file = prefix + /^\+\+\+ ([^\t\n]+)/m.exec(part)?.[1];
    return [...part.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@.*((?:\n[-+].*)+)/gm)].map(
      ([, start, count = 1, lines]) => ({
        file,
        startLine: Number(start),
        endLine: Number(start) + Math.max(Number(count) - 1, 0),
        diff: lines!.slice(1),
      }),
    );
  });
}
