import { posix } from 'node:path';
import { searchFiles } from '../code/search';
import type { Section, Sources } from '../code/source';
import { queryOf } from '../code/terms';
import type { Suspect } from './rank';

/** The path up to a folder that builds write to. */
const BEFORE_OUTPUT = /^(.*\/)?(?:dist|build|out|lib|esm|cjs)\//;
const MAX_BUILT_FILES = 6;
const MAX_SOURCE_FILES = 5;

/**
 * A fix belongs in the source, so a function in built output that git ignores hands its rank to the function of the
 * same name in its package. What is left of such a file goes last.
 */
export async function preferSources(suspects: Suspect[], sources: Sources): Promise<Suspect[]> {
  const outputs = [...new Set(suspects.map(({ section }) => section.file))].filter((file) => BEFORE_OUTPUT.test(file));
  if (!outputs.length) return suspects;
  const listed = new Set(await sources.project.files());
  const bySection = new Map(suspects.map((suspect) => [suspect.section, suspect]));
  for (const file of outputs.filter((output) => !listed.has(output)).slice(0, MAX_BUILT_FILES)) {
    const built = suspects.filter(({ section }) => section.file === file);
    const candidates = await likelySources(file, built, sources);
    const originals = built.map(({ section }) => candidates.find(({ name }) => name === section.name));
    if (!originals.some(Boolean)) continue;
    for (const [at, suspect] of built.entries()) {
      const section = originals[at];
      bySection.delete(suspect.section);
      if (!section) {
        bySection.set(suspect.section, { ...suspect, score: 0 });
        continue;
      }
      const own = bySection.get(section);
      const score = Math.max(suspect.score, own?.score ?? 0);
      const ran = suspect.ran || !!own?.ran;
      bySection.set(section, { ...suspect, section, score, ran, change: own?.change, builtAs: file });
    }
  }
  return [...bySection.values()].sort((a, b) => b.score - a.score);
}

/** A build that is committed beside its source has all the same words, often several times over. */
export function withoutCommittedBuilds(found: string[]): string[] {
  const hasSource = (folder: string): boolean => found.some((file) => file.startsWith(`${folder}src/`));
  return found.filter((file) => {
    const [isBuilt, folder = ''] = /^(.*\/)?dist\//.exec(file) ?? [];
    return !isBuilt || !hasSource(folder);
  });
}

/** The functions of the files in a built file's package that best match its name and its functions' names. */
async function likelySources(file: string, built: Suspect[], sources: Sources): Promise<Section[]> {
  const folder = BEFORE_OUTPUT.exec(file)![1] ?? '';
  const names = [posix.parse(file).name, ...built.map(({ section }) => `${section.name}()`)];
  const found = await searchFiles(sources, queryOf([{ text: names.join(' '), weight: 1 }]));
  const files = found.filter((path) => path.startsWith(folder)).slice(0, MAX_SOURCE_FILES);
  const opened = await Promise.all(files.map((path) => sources.open(path)));
  return opened.flatMap((source) => source?.sections ?? []).filter(({ isFunction }) => isFunction);
}

/** A change to the source shows only after a build, and an old build may be the whole fault. */
export function describeBuilt(suspects: Suspect[]): string {
  const files = new Set(suspects.flatMap(({ builtAs }) => builtAs ?? []));
  return files.size ? `What ran is a build of this source, which git ignores: ${[...files].join(', ')}` : '';
}
