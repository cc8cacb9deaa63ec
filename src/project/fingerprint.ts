import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { Project } from './project';

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kts?|scala|cs|fs|rb|php|swift|c|cc|cpp|cxx|h|hpp|exs?|dart|lua|pl|sh)$/;
const SETTINGS = /\.(json|ya?ml|toml|ini|cfg|xml|gradle|mod|sql|snap|golden)$|(^|\/)(Makefile|CMakeLists\.txt)$/;
const READS_AT_ONCE = 16;
/** A file's clock ticks coarsely, so one that changed this recently could change again and look the same. */
const SETTLING_MS = 50;

export const isCode = (path: string): boolean => CODE.test(path);

/** By absolute path. Only a file whose size or times have changed is read again. */
const known = new Map<string, { stamp: string; hash: string }>();

/** The hash of each file that can sway a check, as the user sees it: code, settings and tests' data. */
export async function hashFiles(project: Project, isTestData: (path: string) => boolean): Promise<Map<string, string>> {
  const paths = (await project.files()).filter((path) => isCode(path) || SETTINGS.test(path) || isTestData(path));
  const hashes = await pLimit(READS_AT_ONCE).map(paths, async (path) => {
    const typed = project.unsaved.get(path);
    return typed ? hashOf(typed) : hashSaved(project.absolute(path)).catch(() => '');
  });
  return new Map(paths.map((path, index) => [path, hashes[index]!]));
}

/** One digest for all the files but these. */
export const digestWithout = (hashes: Map<string, string>, paths: string[]): string =>
  hashOf(JSON.stringify([...hashes].filter(([path]) => !paths.includes(path))));

const hashOf = (content: Buffer | string): string => createHash('sha1').update(content).digest('base64');

async function hashSaved(file: string): Promise<string> {
  const { size, mtimeMs, ctimeMs } = await stat(file);
  const stamp = `${size} ${mtimeMs} ${ctimeMs}`;
  if (known.get(file)?.stamp === stamp) return known.get(file)!.hash;
  const hash = hashOf(await readFile(file));
  if (ctimeMs < Date.now() - SETTLING_MS) known.set(file, { stamp, hash });
  return hash;
}
