import type { Project } from '../project/project';
import { toAbsolute } from '../project/roots';
import type { RunnableCheck } from '../runners/runnable-check';
import { succeeded, type CommandResult } from '../schemas/command-result';
import { Sources, type Section } from './code/source';
import { headlineOf, queryOf } from './code/terms';
import { runProbed } from './failure/coverage';
import { findSuspects } from './suspects/find';
import { readTrace } from './trace';

export interface Experiment {
  project: Project;
  report: string;
  /** Runs the scratch files, as a script or under the project's test runner. */
  check: Omit<RunnableCheck, 'observe'>;
  /** Their paths in the project. They need only exist in the private copy. */
  scratchFiles: string[];
  signal: AbortSignal;
}

const LIST_CHARACTERS = 700;

/**
 * Runs a few scratch lines once, and names the likeliest functions that they ran. Their code is left for the brain to
 * choose: guessed bodies miss the fault more often than not. The text is empty if none of the project was seen to run.
 */
export async function traceExperiment(experiment: Experiment): Promise<{ result: CommandResult; text: string }> {
  const { project, report, check, scratchFiles, signal } = experiment;
  const sources = new Sources(project, signal);
  const inCopy = (files: string[]): string[] => files.flatMap((file) => toAbsolute(check.copyRoots, file) ?? []);
  const words = { report, query: queryOf([{ text: report, weight: 1 }]), headline: headlineOf(report) };
  const clues = { ...words, places: [], called: new Set<string>(), mentioned: [], pointers: [] };
  const { result, records } = await runProbed(check, { titles: [], scratch: inCopy(scratchFiles) });

  // A record has no name if it is from before the scratch lines began, or from a runner's own process.
  const named = records.filter(({ test, functions }) => test && functions.length);
  const own = named.length ? named : records;
  const isProduct = ({ file }: { file: string }): boolean => !scratchFiles.includes(file);
  const failing = own.flatMap(({ functions }) => functions).filter(isProduct);
  if (!failing.length) return { result, text: '' };

  const places = succeeded(result) ? [] : (await readTrace(result.output, project)).frames.filter(isProduct);
  const suspects = await findSuspects(sources, { ...clues, places, coverage: { failing, passing: [] } });
  const ran = suspects.filter(({ ran, isBystander }) => ran && !isBystander).map(({ section }) => section);
  return { result, text: ran.length ? `Ran, likeliest first\n${listOf(ran)}` : '' };
}

/** Each path is said once. */
function listOf(sections: Section[]): string {
  const byFile = new Map<string, string[]>();
  let text = '';
  for (const { file, name, startLine, endLine } of sections) {
    byFile.set(file, [...(byFile.get(file) ?? []), `${name} ${startLine}-${endLine}`]);
    const longer = [...byFile].map(([path, entries]) => `${path}: ${entries.join(', ')}`).join('\n');
    if (longer.length > LIST_CHARACTERS) break;
    text = longer;
  }
  return text;
}
