import type { Project } from '../../project/project';
import { isSecretFile } from '../../project/secrets';
import {
  plainOutput,
  readFailedTests,
  splitReport,
  withoutPassingOutput,
  type FailedTest,
} from '../../runners/failed-tests';
import type { CheckOutcome, RunnableCheck } from '../../runners/runnable-check';
import { succeeded, type CommandResult } from '../../schemas/command-result';
import type { Measure, SightOf } from '../../schemas/sights';
import { shorten } from '../../text';
import { distinctLines, type FileLine } from '../code/source';
import { measureIn } from '../running/complaints';
import { failuresIn, groupFailures, MANY_FAILURES } from '../running/groups';
import { readTrace, type Trace } from '../trace';
import { describeBlocked } from './blocked';
import { meantTests } from './meant-tests';
import { trimFailure } from './test-report';

/** What the user and the editor can tell of a problem. */
export interface Account {
  project: Project;
  /** The user's words. They may hold a trace, or be empty. */
  problem: string;
  /** A selection, or a failed command's output. */
  trace?: string;
  /** Debugger locals, what is ruled out. */
  notes?: { title: string; text: string }[];
  /** Places that the editor already knows, innermost first. */
  places?: FileLine[];
  check?: RunnableCheck;
  /** A revision in which the problem was not there yet. */
  good?: string;
}

export interface Symptoms {
  report: string;
  failure: string;
  /** All of it as the brain reads it. */
  paragraphs: string[];
  /** The origin comes first. */
  frames: FileLine[];
  /** The ones that the user means come first. */
  failed: FailedTest[];
  meant: FailedTest[];
  /** Where the user means many failures, this stands for them. */
  groups?: SightOf<'groups'>;
  /** What the user complains that the check takes too much of. */
  measure?: Measure;
}

/** A problem longer than this is a pasted log and not the user's words. */
const MAX_PROBLEM = 20_000;
const MAX_TEST_REPORT = 300_000;
const MAX_NOTE = 3000;
const MAX_NOTES = 8000;
const MAX_LISTED = 5;

/** Reads the account, and what its check has given. */
export async function readSymptoms(account: Account, checkResult?: CheckOutcome): Promise<Symptoms> {
  const { project, problem, trace = '', notes = [], check } = account;
  const [inTrace, inProblem] = await Promise.all([readTrace(trace, project), readTrace(problem, project)]);
  const { blocked } = checkResult ?? {};
  const isOnlyBlocked = !!blocked && !blocked.tests;
  const output = checkResult && !succeeded(checkResult) && !isOnlyBlocked ? checkResult.output : '';

  const report = (problem.length > MAX_PROBLEM ? inProblem.text : problem).trim();
  const failedInOutput = readFailedTests(output);
  const failedInTrace = trace.length > MAX_TEST_REPORT ? [] : readFailedTests(trace);
  const given = failedInTrace.length ? await trimFailure(trace, project) : inTrace.text.trim();
  const places = (account.places ?? []).filter(({ file }) => !isSecretFile(file));

  const all = failedInOutput.length ? failedInOutput : failedInTrace;
  const pointers = [list(places), failedInTrace.length ? trace : given, report].map(plainOutput);
  const unblocked = all.filter(({ title }) => !blocked?.tests?.some((name) => name.endsWith(title)));
  const pointedAt = meantTests(unblocked, failedInOutput.length ? output : trace, pointers);
  const log = output || (trace.length > MAX_TEST_REPORT ? '' : trace);
  const failures = failuresIn(log, output ? checkResult?.results : []);
  const meansMany =
    failures.length >= MANY_FAILURES && (pointedAt.length === unblocked.length || pointedAt.length >= MANY_FAILURES);
  const grouped = meansMany ? await groupFailures(failures, log, project) : undefined;
  // The first cause is looked into first.
  const isFirst = ({ title }: FailedTest): number => Number(!!grouped?.first.test?.name.endsWith(title));
  const meant = pointedAt.toSorted((a, b) => isFirst(b) - isFirst(a));
  const failed = [...new Set([...meant, ...all])];
  const ownFailures = (text: string): Promise<Trace> => readTrace(failuresOf(meant, all, text), project);
  const inOutput = await ownFailures(withoutPassingOutput(output, failedInOutput));
  const tracedFrames = (failedInTrace.length ? await ownFailures(withoutPassingOutput(trace, failedInTrace)) : inTrace)
    .frames;

  const observed = await trimFailure(output, project, failed[0]?.name);
  const isRepeat = failedInTrace.length
    ? failedInTrace.every(({ name }) => failedInOutput.some((test) => test.name === name))
    : given
        .split('\n')
        .every((line) => observed.includes(line.trim()) || (meant.length === 1 && inOutput.text.includes(line.trim())));

  const frames = [...places, ...tracedFrames, ...inProblem.frames, ...inOutput.frames];
  const minified = inTrace.minified ?? inProblem.minified ?? inOutput.minified ?? '';
  const measure = checkResult && measureIn(report, checkResult);
  const paragraphs = [
    report,
    isRepeat || (grouped && failuresIn(shorten(trace, MAX_TEST_REPORT)).length >= MANY_FAILURES) ? '' : given,
    check && checkResult
      ? `\`${check.command}\` ${isOnlyBlocked ? 'could not run.' : outcomeOf(checkResult, measure)}\n${grouped ? '' : observed}`.trim()
      : '',
    checkResult ? describeBlocked(checkResult) : '',
    places.length ? `Where: ${list(places)}` : '',
    minified,
    describeStale([inTrace, inProblem]),
    shorten(notes.map(({ title, text }) => `${title}\n${shorten(text.trim(), MAX_NOTE)}`).join('\n\n'), MAX_NOTES),
  ];
  return {
    report,
    failure: `${given}\n${observed}\n${minified.split('\n')[1] ?? ''}`,
    paragraphs,
    frames: distinctLines(frames),
    failed,
    meant,
    groups: grouped?.sight,
    measure,
  };
}

/** A report without the failures that the user does not mean, whose frames would lead elsewhere. */
function failuresOf(meant: FailedTest[], all: FailedTest[], output: string): string {
  if (meant.length === all.length) return output;
  const { printed, failures } = splitReport(output, all);
  const own = failures.filter(({ test }) => test && meant.includes(test));
  return own.length ? printed + own.map(({ text }) => text).join('') : output;
}

function outcomeOf(result: CommandResult, measure?: Measure): string {
  const seconds = `${result.seconds.toFixed(1)} s`;
  const endings = { exited: 'fails:', timedOut: `timed out after ${seconds}:`, unstartable: 'could not start:' };
  if (!succeeded(result)) return endings[result.ending];
  return measure
    ? `takes ${seconds}. Fleet will measure it before and after, and compare what it prints. That needs no test or cases.`
    : 'passes, so it does not show the problem.';
}

function describeStale(traces: Trace[]): string {
  const stale = traces.flatMap((trace) => trace.stale);
  return stale.length ? `The trace comes from another version of the code; its lines are off at ${list(stale)}.` : '';
}

const list = (places: FileLine[]): string =>
  places
    .slice(0, MAX_LISTED)
    .map(({ file, line }) => `${file}:${line}`)
    .join(', ');
