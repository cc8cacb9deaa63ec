// A step that fails on both sides has the same exit status. Only its output can tell what it made of the change.
import { posix } from 'node:path';
import { isCode } from '../../project/fingerprint';
import { pathsIn } from '../../runners/command-line';
import { COVERAGE, unmetThresholds } from '../../runners/coverage-threshold';
import { plainOutput } from '../../runners/failed-tests';
import { newErrors, placesErrors } from '../../runners/gate-errors';
import type { Check } from '../../schemas/proof';
import type { Result } from '../../schemas/results';
import { anyOf, asPattern } from '../../text';
import { isByExitStatus, resultIn, type CheckRun } from './facts';
import { textOf } from './reported';

const SAYS_FAILED = /^\W*(FAIL|not ok|[✖✗✘] \D)|FAILED$/;
const NAMES_FILE = /^(\[\w+\] |[Ww]ould reformat:? )?[\w./-]+\.[a-z]{1,4}$/;
/** At a syntax error, tsc checks no types. */
const GAVE_UP =
  /Oops! Something went wrong|(failed|unable) to (load|parse|read) \S* ?config|(Startup|Validation) Error|(^|config[\w.-]*\.json\S*( -)? )error TS\d|error TS(100[235]|1109|1128|1434)\b/im;

const counting = (nouns: string): RegExp =>
  new RegExp(
    String.raw`^.{0,200}?(?:(?<![\w:.,])([1-9]\d*) (?:\w+ )?(?:${nouns})|(?:errors|failures|failed)[:=] ?(\d+)\b).*`,
    'gim',
  );
/** Problems include warnings, which fail a step only where it has no errors. */
const TOTALS = [counting('error|fail'), counting('problem|issue|violation|offense')];

const withoutFigures = (line: string): string => line.replace(/\S*\d\S*/g, '');

export function errorsAddedIn({ source }: Check, original: CheckRun, after: CheckRun, step: Result): string[] {
  const outputOf = (run: CheckRun): string =>
    isByExitStatus(after) ? run.output : (resultIn(run, step)?.message ?? '');
  const [old, now] = [outputOf(original), outputOf(after)];
  if (step.name === COVERAGE) return linesAdded(old, now);
  // Of output in a form that Fleet cannot read, any new line that tells of a failure or names a file counts.
  const found = newErrors(old, now);
  const isReadable = found.length > 0 || newErrors('', old).length > 0;
  const tells = isReadable ? SAYS_FAILED : anyOf([SAYS_FAILED, NAMES_FILE]);
  const fresh = linesAdded(old, now);
  // A gate that marks nothing as an error has more to complain of when it has more to say.
  const saysMore =
    source === 'gate' && !isReadable && !listsFailures(old) && now.split('\n').length > old.split('\n').length;
  const added = fresh.filter((line) => (saysMore ? line.trim() : tells.test(line)));
  const errors = [...new Set([...found, ...added])];
  // Some tools say no more than how many errors there are.
  const total = TOTALS.find((pattern) => totalIn(old, pattern)?.count) ?? TOTALS[0]!;
  const [was, is] = [totalIn(old, total), totalIn(now, total)];
  return !errors.length && was && is && is.count > was.count ? [is.line] : errors;
}

/** A line that came once and now comes twice is new. */
function linesAdded(old: string, now: string): string[] {
  const left = new Map<string, number>();
  const count = (line: string, by: number): number => {
    const key = withoutFigures(line);
    return left.set(key, (left.get(key) ?? 0) + by).get(key)!;
  };
  for (const line of old.split('\n')) count(line, 1);
  return now.split('\n').filter((line) => count(line, -1) < 0);
}

const totalIn = (output: string, pattern: RegExp): { line: string; count: number } | undefined =>
  [...output.matchAll(pattern)]
    .map(([line, before, after]) => ({ line, count: Number(before ?? after) }))
    .sort((a, b) => b.count - a.count)[0];

/** A step that lists what is wrong has come to its end, and its list can be compared. Any other has left something unseen. */
export function whyUnseen({ source }: Check, run: CheckRun, step: Result): 'couldNotRun' | 'stoppedEarly' | undefined {
  const output = plainOutput(textOf(run, step));
  if (GAVE_UP.test(output)) return 'couldNotRun';
  if (listsFailures(output)) return undefined;
  const scripts = pathsIn({ command: step.name }).filter(isCode);
  const threwIn = (script: string): boolean =>
    new RegExp(`${asPattern(posix.basename(script))}(:|", line )\\d`).test(output);
  if (scripts.some(threwIn)) return 'stoppedEarly';
  const cameToChange = run.results.length === 1 && !!run.usage?.read.length;
  if (!cameToChange) return 'couldNotRun';
  return source === 'gate' && step.status === 'failed' ? undefined : 'stoppedEarly';
}

const listsFailures = (output: string): boolean =>
  placesErrors(output) ||
  !!unmetThresholds(output) ||
  TOTALS.some((pattern) => totalIn(output, pattern)?.count) ||
  output.split('\n').some((line) => SAYS_FAILED.test(line) || NAMES_FILE.test(line));
