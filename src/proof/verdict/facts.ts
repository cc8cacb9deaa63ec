// All that a verdict is drawn from. Nothing in this folder runs a command or reads a file.
import type { Check, Unrun } from '../../schemas/proof';
import { hasFailed, type Observation, type Selected, type Result } from '../../schemas/results';
import type { Measure } from '../../schemas/sights';
import type { ChangedFile } from '../change/change';

/** One run of a check on one side. */
export interface CheckRun extends Observation {
  started: boolean;
  seconds: number;
  output: string;
  digest?: string;
  /** Fleet ran the project's build first, in the same copy. */
  followsBuild?: boolean;
  /** What it was narrowed to, beyond the check's own choice of tests. */
  scope?: Selected[];
}

/** Seconds or bytes. A run that did not pass has none. */
export interface Measured {
  amount: number;
  output: string;
  digest?: string;
}

/** The user's code and the changed code, one straight after the other, both with the user's own tests. */
export type Pair = Record<'before' | 'after', Measured>;

export interface CheckFacts {
  check: Check;
  unrun?: Unrun;
  /** The user's code with the user's tests. A gate that passes with the change needs no such run. */
  original?: CheckRun;
  /** The user's code with the change's tests. Where it has none, the first of these is `original`. */
  before: CheckRun[];
  /** The changed code with the user's tests. */
  fixOnly?: CheckRun;
  /** The whole change. The first run is never narrowed. */
  after: CheckRun[];
  /** The whole change, without the test files that do not load. */
  loading?: CheckRun;
  /** The whole change, with a tripwire at the assertions at which these tests failed. */
  tripped?: { ids: string[]; runs: CheckRun[] };
  pairs?: Pair[];
  /** With the change, a script ends while it still waits for a promise. */
  dropsOut?: boolean;
}

/** What is known of the problem and the change, apart from any check. */
export interface Case {
  /** The user's words and trace. */
  report: string;
  /** A feature has no reported way to fail, so any failure without it counts. */
  isFeature: boolean;
  /** Nobody is to judge the change by hand, so a check should show the bug. */
  needsTest: boolean;
  /** The bug is to be shown by new tests, as no failure was in the evidence. Old failures are then beside the point. */
  restsOnNewTests: boolean;
  /** The titles of the failing tests that the report fits best, and the tests that the brain names. */
  meant: string[];
  named: Selected[];
  /** The files in which the reported failure ran a function, where that was recorded. */
  ran: string[];
  /** The user's check passes, and the problem is that it takes too much of this. */
  measure?: Measure;
  provenEarlier: string[];
  /** The files that the brain has edited itself, each edit with its reason. */
  editedByBrain: string[];
  /** Each failed attempt is one more draw for a flaky check. */
  failedAttempts: number;
  files: ChangedFile[];
}

export type Status = Result['status'] | 'missing';

export const idOf = ({ kind, file, name }: Result): string => `${kind}\0${file}\0${name}`;

export const selects = (scope: Selected[], { file, name }: Result): boolean =>
  scope.some((each) => (!each.file || each.file === file) && (!each.name || each.name === name));

/** Whether a title, as a person or a console gives it, is this test's or that of the test around it. */
export const hasTitle = ({ name }: Result, title: string): boolean =>
  name.endsWith(title) || name.split(' > ').some((part) => part.replace(/(?!^)[[(].*/, '').trim() === title);

const indexes = new WeakMap<CheckRun, Map<string, Result>>();

export function resultIn(run: CheckRun, subject: Result): Result | undefined {
  if (!indexes.has(run)) indexes.set(run, new Map(run.results.map((result) => [idOf(result), result])));
  return indexes.get(run)!.get(idOf(subject));
}

/** What a run says of something. Undefined where it was narrowed to other things. */
export function statusIn(run: CheckRun, subject: Result): Status | undefined {
  if (run.scope && !selects(run.scope, subject)) return undefined;
  const found = resultIn(run, subject);
  if (found || subject.kind === 'test' || !hasFailed(subject.status)) return found?.status ?? 'missing';
  // A file or a step is listed only when it fails. It is well once tests in it pass, and nothing of its kind fails.
  const within = run.results.filter(({ file }) => !subject.file || file === subject.file);
  const isWell =
    within.some(({ status }) => status === 'passed') &&
    !within.some(({ kind, status }) => kind === subject.kind && hasFailed(status));
  return isWell ? 'passed' : 'missing';
}

export const statusesIn = (runs: CheckRun[], subject: Result): Status[] =>
  runs.flatMap((run) => statusIn(run, subject) ?? []);

export const passesInAll = (runs: CheckRun[], subject: Result): boolean =>
  runs.every((run) => statusIn(run, subject) === 'passed');

export const isByExitStatus = ({ results }: CheckRun): boolean => results.every(({ kind }) => kind === 'step');

/** How the project's server answered, where the check is a request to it. */
export const httpStatusOf = (run: CheckRun): string | undefined =>
  isByExitStatus(run) ? /^HTTP\/[\d.]+ (\d{3}.{0,40})$/m.exec(run.output)?.[1] : undefined;
