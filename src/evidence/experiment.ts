import type { Project } from '../project/project';
import { toAbsolute } from '../project/roots';
import { maskSecrets, secretValues } from '../project/secrets';
import { succeeded, type CommandResult } from '../schemas/command-result';
import { shorten } from '../text';
import { holds, Sources, type Section, type Source } from './code/source';
import { headlineOf, queryOf } from './code/terms';
import { runProbed, type Call, type ExecutedFunction, type RunnableCheck } from './failure/coverage';
import { pathTaken } from './failure/path-taken';
import { findSuspects } from './suspects/find';
import { readTrace } from './trace';

export interface Experiment {
  project: Project;
  report: string;
  /** Runs the scratch files, as a script or under the project's test runner. */
  check: RunnableCheck;
  /** Their paths in the project. They need only exist in the private copy. */
  scratchFiles: string[];
  /** The private copy's `clean`, which knows the secrets that a value may hold. */
  clean: (text: string) => string;
  /** Leaves out all code, and names more functions instead. */
  namesOnly?: boolean;
  signal: AbortSignal;
}

const CODE_CHARACTERS = 2100;
const LIST_CHARACTERS = { afterCode: 450, alone: 900 };
const MAX_SHOWN = 4;
const MAX_VALUE = 80;
const MAX_VALUES = 240;
const MAX_WATCHED_FILES = 8;
const NAMED_STRING = /(\w+)"?(?:=|: )b?"((?:[^"\\]|\\.)*)"/g;

/**
 * Runs a few scratch lines once, and describes the likeliest functions that they ran. The text does not repeat the
 * command's output, and is empty if none of the project's code was seen to run.
 */
export async function traceExperiment(
  experiment: Experiment,
): Promise<{ result: CommandResult; text: string; shown: string[] }> {
  const { project, report, check, scratchFiles, clean, namesOnly, signal } = experiment;
  const sources = new Sources(project, signal);
  const inCopy = (files: string[]): string[] => files.flatMap((file) => toAbsolute(check.copyRoots, file) ?? []);
  const words = { report, query: queryOf([{ text: report, weight: 1 }]), headline: headlineOf(report) };
  const clues = { ...words, places: [], called: new Set<string>(), mentioned: [] };
  const likelyFiles = new Set(namesOnly ? [] : (await findSuspects(sources, clues)).map(({ section }) => section.file));
  const watched = inCopy([...likelyFiles].slice(0, MAX_WATCHED_FILES));
  const { result, records } = await runProbed(check, { titles: [], scratch: inCopy(scratchFiles), watched });

  // A record has no name if it is from before the scratch lines began, or from a runner's own process.
  const named = records.filter(({ test, functions }) => test && functions.length);
  const own = named.length ? named : records;
  const isProduct = ({ file }: { file: string }): boolean => !scratchFiles.includes(file);
  const failing = own.flatMap(({ functions }) => functions).filter(isProduct);
  if (!failing.length) return { result, text: '', shown: [] };

  const places = succeeded(result) ? [] : (await readTrace(result.output, project)).frames.filter(isProduct);
  const suspects = await findSuspects(sources, { ...clues, places, coverage: { failing, passing: [] } });
  const ran = suspects.filter(({ ran, isBystander }) => ran && !isBystander).map(({ section }) => section);
  const seen = { executed: failing, calls: own.flatMap(({ calls }) => calls) };
  const bodies = await bodiesOf(namesOnly ? [] : ran, sources, (section, source) =>
    describeFunction(section, source, seen, clean),
  );
  const others = listOf(
    ran.filter((section) => !bodies.has(section)),
    LIST_CHARACTERS[bodies.size ? 'afterCode' : 'alone'],
  );
  const title = bodies.size ? 'Also ran' : 'Ran';
  const text = [...bodies.values(), others && `${title}, likeliest first\n${others}`].filter(Boolean).join('\n\n');
  signal.throwIfAborted();
  return { result, text: clean(text), shown: [...new Set([...bodies.keys()].map(({ file }) => file))] };
}

/** Those of the first few that fit. Half a function would have to be read again, so a long one is only named. */
async function bodiesOf(
  ran: Section[],
  sources: Sources,
  describe: (section: Section, source: Source) => string,
): Promise<Map<Section, string>> {
  const bodies = new Map<Section, string>();
  let room = CODE_CHARACTERS;
  for (const section of ran.slice(0, MAX_SHOWN)) {
    const overlaps = (other: Section): boolean =>
      other.file === section.file && (holds(other, section.startLine) || holds(section, other.startLine));
    if (!section.isFunction || [...bodies.keys()].some(overlaps)) continue;
    const body = describe(section, (await sources.open(section.file))!);
    // A run of spaces is one token.
    const size = body.replace(/ +/g, ' ').length;
    if (size > room) continue;
    room -= size;
    bodies.set(section, body);
  }
  return bodies;
}

function describeFunction(
  section: Section,
  source: Source,
  { executed, calls }: { executed: ExecutedFunction[]; calls: Call[] },
  clean: Experiment['clean'],
): string {
  const inFile = executed.filter(({ file }) => file === section.file);
  const ran = new Set(inFile.flatMap(({ steps }) => steps.map(([line]) => line)));
  // Whatever starts later is a callback inside it.
  const firstLine = Math.min(...inFile.map(({ startLine }) => startLine).filter((line) => holds(section, line)));
  const call = calls.findLast(({ file, line }) => file === section.file && holds(section, line) && line <= firstLine);
  const heading = `${section.file} ${section.name}${call ? describeCall(call, clean) : ''}`;
  return [heading, ...pathTaken(source, section, ran)].join('\n');
}

/** Secrets are masked before a value is shortened, since half of one would not be recognised. */
function describeCall({ given, outcome, threw }: Call, clean: Experiment['clean']): string {
  const strings = [...[...given, outcome].join().matchAll(NAMED_STRING)];
  const known = strings.flatMap(([, name, value]) => secretValues({ [name!]: value }));
  const brief = (value: string): string => shorten(maskSecrets(clean(value), known), MAX_VALUE);
  return `(${shorten(given.map(brief).join(', '), MAX_VALUES)}) ${threw ? 'threw' : '->'} ${brief(outcome)}`;
}

/** Each path is said once. */
function listOf(sections: Section[], characters: number): string {
  const byFile = new Map<string, string[]>();
  let text = '';
  for (const { file, name, startLine, endLine } of sections) {
    byFile.set(file, [...(byFile.get(file) ?? []), `${name} ${startLine}-${endLine}`]);
    const longer = [...byFile].map(([path, entries]) => `${path}: ${entries.join(', ')}`).join('\n');
    if (longer.length > characters) break;
    text = longer;
  }
  return text;
}
