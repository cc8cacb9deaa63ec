import type { Project } from '../../project/project';
import { isSecretFile } from '../../project/secrets';
import {
  plainOutput,
  readFailedTests,
  splitReport,
  withoutPassingOutput,
  type FailedTest,
} from '../../runners/failed-tests';
import { succeeded, type CommandResult } from '../../schemas/command-result';
import { shorten } from '../../text';
import type { FileLine } from '../code/source';
import { readTrace, type Trace } from '../trace';
import { describeBlocked } from './blocked';
import type { RunnableCheck } from './coverage';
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
  checkResult?: CommandResult;
}

/** A problem longer than this is a pasted log and not the user's words. */
const MAX_PROBLEM = 20_000;
const MAX_TEST_REPORT = 300_000;
const MAX_NOTE = 3000;
const MAX_NOTES = 8000;
const MAX_LISTED = 5;

/** Reads the account and runs its check. */
export async function readSymptoms(account: Account): Promise<Symptoms> {
  const { project, problem, trace = '', notes = [], check } = account;
  const [inTrace, inProblem] = await Promise.all([readTrace(trace, project), readTrace(problem, project)]);
  const checkResult = await check?.run(check.command);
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
  const meant = meantTests(unblocked, failedInOutput.length ? output : trace, pointers);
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
  const paragraphs = [
    report,
    isRepeat ? '' : given,
    check && checkResult
      ? `\`${check.command}\` ${isOnlyBlocked ? 'could not run.' : outcomeOf(checkResult)}\n${observed}`.trim()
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
    frames: [...new Map(frames.map(({ file, line }) => [`${line}:${file}`, { file, line }])).values()],
    failed,
    meant,
    checkResult,
  };
}

/** A report without the failures that the user does not mean, whose frames would lead elsewhere. */
function failuresOf(meant: FailedTest[], all: FailedTest[], output: string): string {
  if (meant.length === all.length) return output;
  const { printed, failures } = splitReport(output, all);
  const own = failures.filter(({ test }) => test && meant.includes(test));
  return own.length ? printed + own.map(({ text }) => text).join('') : output;
}

function outcomeOf(result: CommandResult): string {
  if (succeeded(result)) return 'passes, so it does not show the problem.';
  return { exited: 'fails:', timedOut: 'timed out:', unstartable: 'could not start:' }[result.ending];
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
