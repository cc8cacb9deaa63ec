import { isMinified } from '../code/generated';
import { isProductCode, searchFiles } from '../code/search';
import type { Source, Sources } from '../code/source';
import { loadParser } from '../code/syntax';
import { queryOf } from '../code/terms';
import type { Coverage } from '../failure/coverage';
import { preferSources, withoutCommittedBuilds } from './built';
import { recentChanges, recentStates, type Good } from './history';
import { rank, type Clues, type Suspect } from './rank';

const SEARCHED_FILES = 12;
const SEARCHED_FILES_WITH_COVERAGE = 3;
const CALLED_FILES = 3;
const MAX_TRACED_FILES = 12;
/** Parsing is most of the time that evidence takes, so the least likely files go unread past this. */
const MAX_LINES = 25_000;
/** Their paths must fit on git's command line. */
const MAX_FILES = 400;

/** Reads the files that the trace, the coverage and a search point to, and ranks their functions. */
export async function findSuspects(sources: Sources, clues: Omit<Clues, 'changes'>, good?: Good): Promise<Suspect[]> {
  const { project, signal } = sources;
  const traced = [...new Set(clues.places.map(({ file }) => file))].slice(0, MAX_TRACED_FILES).filter(isProductCode);
  // ripgrep and git work in processes of their own, so each runs while this one parses.
  const [found, holdingCalled, states] = await Promise.all([
    searchFiles(sources, clues.query),
    searchFiles(sources, queryOf([{ text: [...clues.called].join(' '), weight: 1 }])),
    recentStates(project.roots, signal, good),
    openWithinLimit(sources, traced),
    loadParser(),
  ]);
  const searched = withoutCommittedBuilds(found).slice(
    0,
    clues.coverage ? SEARCHED_FILES_WITH_COVERAGE : SEARCHED_FILES,
  );
  const files = [
    ...new Set([
      ...traced,
      ...clues.pointers.map(({ file }) => file),
      ...clues.mentioned,
      ...executedFiles(clues.coverage, found),
      ...holdingCalled.slice(0, CALLED_FILES),
      ...searched,
    ]),
  ]
    .filter(isProductCode)
    .slice(0, MAX_FILES);
  const [changes, opened] = await Promise.all([recentChanges(states, files, sources), openWithinLimit(sources, files)]);
  return preferSources(rank(opened, { ...clues, changes }), sources);
}

async function openWithinLimit(sources: Sources, files: string[]): Promise<Source[]> {
  const opened: Source[] = [];
  let lines = 0;
  for (const file of files) {
    const source = await sources.open(file);
    if (source && !isMinified(file, source.lines)) opened.push(source);
    if ((lines += source?.lines.length ?? 0) > MAX_LINES) break;
  }
  return opened;
}

/** In the order in which the search found them. */
function executedFiles(coverage: Coverage | undefined, found: string[]): string[] {
  const executed = new Set(coverage?.failing.map(({ file }) => file));
  return [...found.filter((file) => executed.has(file)), ...executed];
}
