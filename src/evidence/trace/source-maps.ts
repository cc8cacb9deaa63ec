import { posix } from 'node:path';
import type { Project } from '../../project/project';
import { readIfAllowed, type FileLine } from '../code/source';
import { matchPaths } from './match';
import type { Mention } from './mentions';
import { parsePath } from './paths';

const MAX_FILES = 40;
const MAP_COMMENT = '//# sourceMappingURL=';

type Lookup = (mention: Mention) => FileLine | undefined;

/** Gives the place in the source for a place in one of these files, or undefined where the code there is not the project's. */
export async function throughSourceMaps(
  files: string[],
  project: Project,
): Promise<(file: string, mention: Mention) => FileLine | undefined> {
  const lookups = new Map<string, Lookup | undefined>();
  for (const file of [...new Set(files)].filter((path) => /\.[cm]?js$/.test(path)).slice(0, MAX_FILES)) {
    // A broken map leaves the frame in the built file.
    lookups.set(file, await loadMap(file, project).catch(() => undefined));
  }
  return (file, mention) => {
    const lookup = lookups.get(file);
    return lookup ? lookup(mention) : { file, line: mention.line };
  };
}

async function loadMap(file: string, project: Project): Promise<Lookup | undefined> {
  const code = (await readIfAllowed(project, file))?.text ?? '';
  const comment = code.lastIndexOf(MAP_COMMENT);
  const url = comment < 0 ? `${posix.basename(file)}.map` : /\S*/.exec(code.slice(comment + MAP_COMMENT.length))![0];
  const isInline = url.startsWith('data:');
  const mapFile = isInline ? file : posix.join(posix.dirname(file), decodeURIComponent(url));
  const json = isInline
    ? Buffer.from(url.slice(url.indexOf(',') + 1), 'base64').toString()
    : (await readIfAllowed(project, mapFile))?.text;
  if (!json) return undefined;

  const { AnyMap, originalPositionFor, LEAST_UPPER_BOUND } = await import('@jridgewell/trace-mapping');
  const map = new AnyMap(json, mapFile);
  const wanted = map.resolvedSources.map((source) => [source]);
  const matches = matchPaths(wanted, await project.files(), project.roots, file);
  const sources = new Map(map.resolvedSources.map((source, index) => [source, matches[index]?.file]));
  return ({ line, column, shape }) => {
    // Node heads an error with a line and no column, which cannot be mapped. The first frame repeats it with one.
    if (!column && shape === '§') return undefined;
    const needle = { line, column: Math.max(0, (column ?? 1) - 1) };
    const before = originalPositionFor(map, needle);
    const original = before.source ? before : originalPositionFor(map, { ...needle, bias: LEAST_UPPER_BOUND });
    // What maps to nothing is the bundler's own.
    if (original.source === null) return undefined;
    const source = sources.get(original.source);
    if (source) return { file: source, line: original.line };
    return parsePath(original.source).belowLibrary === undefined ? { file, line } : undefined;
  };
}
