import { stripVTControlCharacters } from 'node:util';
import { toProjectPath, type Root } from '../project/roots';
import { succeeded, type CommandResult } from '../schemas/command-result';
import type { Observation, Result } from '../schemas/results';
import type { RunEvent } from './adapters/reporter';
import { launchIn } from './command-line';
import { CHECKS_COVERAGE, COVERAGE, unmetThresholds } from './coverage-threshold';
import { failureMessage, outputTail, projectFrames } from './messages';

/** A part of the command, or of a script that it started. */
interface Step {
  id: string;
  name: string;
  parent?: Step;
  children: Step[];
  runs: Run[];
  hasStarted: boolean;
  holdsChain?: boolean;
  code?: number;
  stacks: string[];
  /** Its script's own output, where others may have printed at the same time. */
  printed?: string;
}

/** One start of a test runner. */
interface Run {
  hasEnded: boolean;
  results: Map<string, Result>;
}

/** Printed after a step that failed and is followed by others, to show where its output ends. */
const MARK = /\[FAILED Fleet step [\w.]+\]\n?/g;

export const withoutMarks = (output: string): string => output.replace(MARK, '');

/** What the probes' events say of a command that ended in this way. */
export function resultsOf(
  events: RunEvent[],
  ending: CommandResult,
  roots: Root[],
  clean: (text: string) => string,
  startsSeveral: (step: string) => boolean,
): Omit<Observation, 'usage'> {
  const { steps, runs } = replay(events, clean);
  const outermost = steps.filter(({ parent }) => !parent);
  const last = outermost.findLast(({ hasStarted }) => hasStarted)!;
  if (ending.ending !== 'timedOut') last.code ??= ending.exitCode ?? 1;

  const asResult = (step: Step, status: Result['status']): Result => {
    const endedBy = step.stacks.map((stack) => projectFrames(stack, roots)).find((frames) => frames.length);
    return {
      kind: 'step',
      name: clean(step.name),
      status,
      ...(isBad({ status }) && { message: outputTail(outputOf(step, ending.output)) }),
      ...(endedBy && { endedBy }),
    };
  };
  const tests = runs.flatMap(reportedBy).map(({ kind, file: absolute, name, status, message, errors = 0 }) => {
    const file = absolute && toProjectPath(roots, absolute);
    return {
      kind,
      ...(file && { file }),
      name: clean(name || file || absolute || ''),
      status,
      ...(message && { message: failureMessage(message, roots, clean) }),
      ...(errors > 1 && { errors }),
    };
  });
  const unmet = tests.length && !succeeded(ending) ? unmetThresholds(ending.output) : '';
  const isExplained = ([step, status]: [Step, Result['status']]): boolean =>
    !!unmet && status === 'failed' && step.runs.length > 0 && !!unmetThresholds(outputOf(step, ending.output));
  const judged = outermost.flatMap(judge).filter((each) => !isExplained(each));
  const results: Result[] = [
    ...tests,
    // That a threshold is not met is a result of its own, whichever step says so.
    ...judged.map(([step, status]) => asResult(step, unmet && CHECKS_COVERAGE.test(step.name) ? 'passed' : status)),
  ];
  if (unmet) results.push({ kind: 'step', name: COVERAGE, status: 'failed', message: outputTail(unmet) });
  if (!succeeded(ending) && !results.some(isBad)) results.push(asResult(last, 'failed'));
  const stopped = steps.find(
    ({ name, holdsChain, runs, code }) => code && (holdsChain || (runs.length > 0 && startsSeveral(name))),
  );
  return {
    results: numbered(results.length ? results : [asResult(last, 'skipped')]),
    stoppedIn: stopped && clean(stopped.name),
  };
}

function replay(events: RunEvent[], clean: (text: string) => string): { steps: Step[]; runs: Run[] } {
  const steps = new Map<string, Step>();
  const runs = new Map<string, Run>();
  // A runner's events may have been read before those of its step.
  for (const event of events.filter((event) => event.type === 'step')) {
    const parent = steps.get(event.parent ?? '');
    const step = { id: event.step, name: event.name, parent, children: [], runs: [], stacks: [], hasStarted: false };
    parent?.children.push(step);
    steps.set(step.id, step);
  }
  for (const event of events.filter((event) => event.type === 'begin')) {
    const run = { hasEnded: false, results: new Map() };
    runs.set(event.run, run);
    (steps.get(event.step) ?? [...steps.values()][0])?.runs.push(run);
  }
  for (const event of events.filter((event) => event.type === 'printed')) {
    const printed = clean(stripVTControlCharacters(event.text));
    for (const step of event.steps.flatMap((id) => steps.get(id) ?? [])) step.printed = printed;
  }
  for (const event of events) {
    const step = 'step' in event ? steps.get(event.step) : undefined;
    const run = 'run' in event ? runs.get(event.run) : undefined;
    if (step && event.type === 'start') step.hasStarted = true;
    if (step && event.type === 'holdsChain') step.holdsChain = true;
    if (step && event.type === 'exit') step.code ??= event.code;
    if (step && event.type === 'endedBy') step.stacks.push(event.stack);
    if (run && event.type === 'end') run.hasEnded = true;
    if (run && event.type === 'withdraw') run.results.delete(`${event.file}\0${event.id}`);
    if (run && event.type === 'result') {
      const key = `${event.file}\0${event.id ?? event.name}`;
      const known = run.results.get(key);
      if (known?.status !== 'failed' || (event.errors ?? 1) > (known.errors ?? 1)) run.results.set(key, event);
    }
  }
  return { steps: [...steps.values()], runs: [...runs.values()] };
}

/** A file that never ended has failed outside any test, unless one of its tests never ended either. */
function reportedBy(run: Run): Result[] {
  const results = [...run.results.values()];
  const cutInTest = new Set(results.flatMap((r) => (r.kind === 'test' && r.status === 'unfinished' ? [r.file] : [])));
  return results.flatMap((result) => {
    if (result.kind !== 'file' || result.status !== 'unfinished') return result;
    return cutInTest.has(result.file) ? [] : { ...result, status: 'failed', message: 'It did not run to its end.' };
  });
}

/** A step speaks for itself only where the runners and the steps within it do not. */
function judge(step: Step): [Step, Result['status']][] {
  if (!step.hasStarted) return [[step, 'skipped']];
  const inner = step.children.flatMap(judge);
  const isCut = step.runs.some(({ hasEnded }) => !hasEnded);
  if (isCut || (step.code === undefined && !inner.some(([, status]) => status === 'unfinished')))
    return [...inner, [step, 'unfinished']];
  if (endsInOtherCommand(step)) return [...inner, [step, step.code ? 'failed' : 'passed']];
  if (step.code && !holdsFailure(step)) return [...inner, [step, 'failed']];
  return step.children.length || step.runs.length ? inner : [[step, 'passed']];
}

/** In `runner; other`, the exit status is the other command's. */
const endsInOtherCommand = ({ name, runs }: Step): boolean =>
  runs.length > 0 && /^[^'"]*;\s*\S/.test(name) && !launchIn(name.split(';').at(-1)!.split(' -')[0]!);

const holdsFailure = ({ runs, children }: Step): boolean =>
  runs.flatMap(reportedBy).some(isBad) || children.some((child) => child.code || holdsFailure(child));

const isBad = ({ status }: Pick<Result, 'status'>): boolean => status === 'failed' || status === 'unfinished';

function outputOf(step: Step | undefined, whole: string): string {
  const output = step?.printed ?? whole;
  const end = step ? output.indexOf(`[FAILED Fleet step ${step.id}]`) : output.length;
  if (end < 0) return outputOf(step?.printed === undefined ? step?.parent : undefined, output);
  return output.slice(0, end).split(MARK).findLast(Boolean) ?? '';
}

function numbered(results: Result[]): Result[] {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return results.map((result) => {
    const keyOf = (name: string): string => `${result.kind}\0${result.file}\0${name}`;
    let { name } = result;
    let count = counts.get(keyOf(name)) ?? 1;
    while (taken.has(keyOf(name))) name = `${result.name} (${++count})`;
    counts.set(keyOf(result.name), count);
    taken.add(keyOf(name));
    return { ...result, name };
  });
}
