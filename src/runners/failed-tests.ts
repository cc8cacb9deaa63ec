import { stripVTControlCharacters } from 'node:util';
import { byScores } from '../lists';
import { RUNNERS } from './adapters';
import type { Runner } from './adapters/runner';

export interface FailedTest {
  /** As the runner reports it, without timings or ordinals. */
  name: string;
  /** The last part of the name: what the test is called in its source. */
  title: string;
  /** The first part of the name: the outermost suite, where it has one. */
  suite?: string;
  /** The file, where the report names it. It may be relative to any folder. */
  file?: string;
  runner: Runner;
}

const STARTS = RUNNERS.flatMap(({ failureStart }) => failureStart?.source ?? []);
export const FAILURE_START = new RegExp(`^(?=${STARTS.join('|')})`, 'm');

const MAX_LINE = 1000;
/** A failure names its test within this many characters. */
const HEADING = 400;
const MAX_ATTRIBUTED = 500;

/** Output with no colour codes, with `\n` between its lines, and with none so long that a pattern could stall on it. */
export const plainOutput = (output: string): string =>
  stripVTControlCharacters(output)
    .split(/\r\n?|\n/)
    .map((line) => (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}…` : line).trimEnd())
    .join('\n');

/** The tests that a runner's output reports as failed, each once. */
export function readFailedTests(output: string): FailedTest[] {
  const text = plainOutput(output);
  const tests = new Map<string, FailedTest>();
  for (const runner of RUNNERS) {
    for (const { groups } of runner.failures?.flatMap((pattern) => [...text.matchAll(pattern)]) ?? []) {
      const reported = runner.unescape?.(groups!.name!) ?? groups!.name!;
      const parts = runner.separator ? reported.split(runner.separator) : [reported];
      const last = parts.pop()!;
      const title = groups!.title ?? last;
      const name = reported.replace(/\n +/g, ' ');
      tests.set(name, { name, title, suite: parts[0], runner, file: tests.get(name)?.file ?? groups!.file });
    }
  }
  return [...tests.values()];
}

/** The names of those tests. They are the same from run to run. */
export const failedTests = (output: string): string[] => readFailedTests(output).map(({ name }) => name);

/** A title without the arguments that some runners append to it. */
export const bareTitle = ({ title, runner }: FailedTest): string =>
  runner.appendsArguments ? title.replace(/(?!^)[[(].*/, '') : title;

/** A report of failures without what its passing tests printed, which is often errors that they provoke on purpose. */
export function withoutPassingOutput(output: string, failed: FailedTest[]): string {
  const names = failed.map(({ name }) => name);
  const runner = failed.find(({ runner }) => 'withoutPassingOutput' in runner)?.runner;
  return runner?.withoutPassingOutput?.(plainOutput(output), names) ?? output;
}

/** A report as what was printed before its failures, and each failure with the test that it is about. */
export function splitReport(
  output: string,
  failed: FailedTest[],
): { printed: string; failures: { test?: FailedTest; text: string }[] } {
  const [printed = '', ...failures] = `\n${plainOutput(output)}`.split(FAILURE_START);
  const candidates = failed.slice(0, MAX_ATTRIBUTED);
  return { printed, failures: failures.map((text) => ({ text, test: testNamedIn(text, candidates) })) };
}

/** The first test that the heading names. One title may begin another, and two suites may share one. */
function testNamedIn(failure: string, tests: FailedTest[]): FailedTest | undefined {
  const heading = failure
    .slice(0, HEADING)
    .replace(/\\([\\#])/g, '$1')
    .replace(/\n +/g, ' ');
  const fit = ({ name, title }: FailedTest): number[] => [
    -heading.indexOf(title),
    title.length,
    Number(heading.includes(name)),
  ];
  return tests.filter(({ title }) => heading.includes(title)).sort((a, b) => byScores(fit(a), fit(b)))[0];
}
