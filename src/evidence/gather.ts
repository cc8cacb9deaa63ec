import { existsSync, statSync } from 'node:fs';
import { folderMap } from '../project/folder-map';
import { mentionsIn } from '../project/mentions';
import type { Project } from '../project/project';
import { toAbsolute, toProjectPath } from '../project/roots';
import { isSecretFile } from '../project/secrets';
import type { CheckOutcome } from '../runners/runnable-check';
import type { Evidence } from '../schemas/evidence';
import { sightOf, type Sight } from '../schemas/sights';
import { shorten } from '../text';
import { distinctLines, holds, Sources, type FileLine } from './code/source';
import { headlineOf, queryOf } from './code/terms';
import { findFailingTest, type FailingTest } from './failure/failing-test';
import { readSymptoms, type Account, type Symptoms } from './failure/symptoms';
import { lookCloser } from './look-closer';
import { findGood } from './regression/good';
import { hangIn, MAX_WORDS } from './running/complaints';
import { namesIn } from './running/crash';
import { describeSight, pointersOf } from './running/describe';
import { reproduce } from './running/hang';
import { describeBuilt } from './suspects/built';
import { suspectExcerpt, testExcerpt, type CodeSnippet } from './suspects/excerpts';
import { findSuspects } from './suspects/find';
import { describeChanges } from './suspects/history';
import { indexOf } from './suspects/listing';
import { calledByNamedScripts } from './suspects/named-scripts';
import type { Clues, Suspect } from './suspects/rank';

export interface EvidenceInput extends Account {
  diagnostics?(files: string[]): (FileLine & { message: string })[];
  /** The files that the check sees otherwise than the project has them. Their code is not shown. */
  changed?: string[];
  /** What the check gives, where it has been run already. */
  known?: CheckOutcome;
  signal: AbortSignal;
}

const MAX_DIAGNOSTICS = 5;
const MAP_LINES = 30;
const MAX_MENTIONS = 20;
const LIKELY_SUSPECTS = 5;
const SUSPECTS_BESIDE_SIGHT = 6;
/** Of a longer log, only what is picked from it is masked. */
const MAX_MASKED_WHOLE = 1_000_000;

/** Everything that code can find out about a problem before a model is asked. */
export async function gatherEvidence(
  input: EvidenceInput,
): Promise<{ evidence: Evidence; checkResult?: CheckOutcome }> {
  const { project, problem, check, known, signal } = input;
  const sources = new Sources(project, signal);
  const words = shorten(problem, MAX_WORDS);
  const { result = known, hang } = check && !known ? await reproduce(check, hangIn(words, input.trace), sources) : {};
  const symptoms = await readSymptoms(masked(input), result);
  const test = await findFailingTest(symptoms.failed, [...framesOf([hang]), ...symptoms.frames], sources);
  const good = await findGood(input, words, signal);
  const closer = check && result && (await lookCloser({ check, result, symptoms, test, good, sources }));
  const { coverage } = closer ?? {};
  const seen = [symptoms.groups, hang, ...(closer?.sights ?? [])].filter((sight) => !!sight);

  const frames = distinctLines([...framesOf(seen), ...symptoms.frames]);
  const origin = frames[0] ?? null;
  // Where tests live beside the code, the failing one matches everything and is still no suspect.
  const isInTest = (file: string, line: number): boolean =>
    file === test?.source.file && !!test.definition && holds(test.definition, line);
  const places = frames.filter(({ file, line }) => !isInTest(file, line));
  const called = coverage ? new Set<string>() : await calledByNamedScripts(symptoms.report, sources);
  for (const name of namesIn(sightOf('crash', seen))) called.add(name);
  const mentioned = mentionsIn(symptoms.report, (name) => fileNamed(name, project)).slice(0, MAX_MENTIONS);
  const clues = {
    ...wordsOf(symptoms, test),
    places,
    coverage,
    called,
    mentioned,
    pointers: seen.flatMap(pointersOf),
  };
  const bisection = sightOf('bisection', seen);
  const ranked = await findSuspects(sources, clues, bisection ? undefined : good);
  const suspects = ranked.filter(({ section }) => !isInTest(section.file, section.startLine));
  bisection?.changes.sort((a, b) => rankOf(a, suspects) - rankOf(b, suspects));

  const ofTest = test && testExcerpt(test);
  const focus = sightOf('profile', seen)?.functions[0] ?? origin;
  const ofSuspect = input.changed?.includes(suspects[0]?.section.file ?? '')
    ? undefined
    : await suspectExcerpt(suspects, focus, sources);
  // Once the trouble has been seen, a long list of guesses is not worth paying for.
  const isSeen = clues.pointers.some(({ weight }) => weight > 0.5);
  const listing = indexOf(isSeen ? suspects.slice(0, SUSPECTS_BESIDE_SIGHT) : suspects, ofSuspect);
  const likely = suspects.slice(0, LIKELY_SUSPECTS);
  const paragraphs = [
    ...symptoms.paragraphs,
    ...seen.map(describeSight),
    ofTest && titled('Test', ofTest),
    ofSuspect && titled('First suspect', ofSuspect),
    listing.text,
    describeBuilt(likely),
    !isSeen && describeChanges(likely, !!test),
    describeDiagnostics(input, likely, origin),
    !suspects.length && describeFiles(await project.files()),
  ];
  signal.throwIfAborted();
  const evidence = {
    frames,
    origin,
    excerpts: [ofSuspect, ofTest]
      .filter((excerpt) => !!excerpt)
      .map(({ file, startLine, endLine }) => ({ file, startLine, endLine })),
    index: listing.index,
    text: project.secrets.mask(paragraphs.filter(Boolean).join('\n\n')),
    meant: symptoms.meant.map(({ title }) => title),
    ran: coverage && [...new Set(coverage.failing.map(({ file }) => file))],
    sights: seen.length ? seen : undefined,
  };
  return { evidence, checkResult: result };
}

/** A sampled stack is the trace that the program never printed. */
const framesOf = (sights: (Sight | undefined)[]): FileLine[] =>
  sights.flatMap((sight) =>
    sight?.kind === 'hang' || sight?.kind === 'crash' ? sight.stacks.flatMap(({ frames }) => frames) : [],
  );

const rankOf = ({ file, line }: FileLine, suspects: Suspect[]): number =>
  suspects.findIndex(({ section }) => section.file === file && section.startLine === line) >>> 0;

/** The evidence cuts lines, and half a token no longer looks like one. */
function masked(input: EvidenceInput): EvidenceInput {
  const { project, problem, trace, notes } = input;
  const mask = (text: string): string => (text.length > MAX_MASKED_WHOLE ? text : project.secrets.mask(text));
  return {
    ...input,
    problem: mask(problem),
    trace: trace && mask(trace),
    notes: notes?.map((note) => ({ ...note, text: mask(note.text) })),
  };
}

function fileNamed(name: string, { roots }: Project): string | undefined {
  const file = toAbsolute(roots, name);
  return file && existsSync(file) && statSync(file).isFile() ? toProjectPath(roots, file) : undefined;
}

function describeFiles(paths: string[]): string {
  const files = paths.filter((path) => !/(^|\/)\./.test(path) && !isSecretFile(path));
  return `Files:\n${folderMap(files, MAP_LINES)}`;
}

function wordsOf({ report, failure, failed }: Symptoms, test?: FailingTest): Pick<Clues, 'query' | 'headline'> {
  const { startLine = 1, endLine = 0 } = test?.definition ?? {};
  const query = queryOf([
    { text: report, weight: 1 },
    { text: test?.source.lines.slice(startLine - 1, endLine).join('\n') || (failed[0]?.name ?? ''), weight: 0.7 },
    // A frame's words would only count the trace twice.
    { text: failure.replace(/^.*\.\w+(:\d+|", line \d+)\S*(, in .*)?$/gm, ''), weight: 0.3 },
  ]);
  return { query, headline: headlineOf(report, failed[0]?.name) };
}

const titled = (title: string, { file, startLine, endLine, text }: CodeSnippet): string =>
  `${title}, ${file}:${startLine}-${endLine}\n${text}`;

/** Those in the likely files, the ones inside the likely functions first. */
function describeDiagnostics(input: EvidenceInput, suspects: Suspect[], origin: FileLine | null): string {
  const likely = suspects.map(({ section }) => section);
  const files = [...new Set([...(origin ? [origin] : []), ...likely].map(({ file }) => file))];
  const isInside = ({ file, line }: FileLine): number =>
    Number(likely.some((at) => at.file === file && holds(at, line)));
  const lines = (input.diagnostics?.(files) ?? [])
    .filter(({ file }) => files.includes(file))
    .sort((a, b) => isInside(b) - isInside(a))
    .slice(0, MAX_DIAGNOSTICS)
    .map(({ file, line, message }) => `${file}:${line} ${shorten(message, 200)}`);
  return lines.length ? `The editor reports:\n${lines.join('\n')}` : '';
}
