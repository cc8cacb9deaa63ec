import { append } from '../../lists';
import { newErrors } from '../../runners/gate-errors';
import { hasFailed, formatSelected, type Result } from '../../schemas/results';
import { anyOf } from '../../text';
import { isTestEdit } from '../change/change';
import {
  idOf,
  statusIn,
  statusesIn,
  resultIn,
  isByExitStatus,
  type Case,
  type CheckFacts,
  type CheckRun,
} from './facts';
import { fateOf, hasPassed, type Fate } from './fate';
import type { Tally } from './luck';
import { failedOtherwise, isRequired, showsBug, type Failure } from './reported';

export interface Finding {
  subject: Result;
  fate: Fate;
  /** The user or the brain points at it. */
  isRequired: boolean;
  /** It failed in the reported way, so its passing is proof. */
  showsBug: boolean;
  /** It passes now without the assertion at which it failed. */
  skipsAssertion: boolean;
  /** An earlier round was proven by it. */
  isSpent: boolean;
  /** It failed before, and its failure now is another, or does not always come. */
  failsDifferently: boolean;
  tally: Tally;
}

/** Sets a check's runs against each other, test by test. What passed on both sides is left out. */
export function compare(about: Case, facts: CheckFacts): Finding[] {
  const { check, original, fixOnly, tripped } = facts;
  const [first] = facts.after;
  if (!original || !first) return [];
  const hasTestEdits = about.files.some(isTestEdit);
  const isOtherwise = failedOtherwise(about, facts);

  /** Where it failed without the fix: with the user's own tests if it did there, else with the change's. */
  const failureOf = (subject: Result): Failure | undefined => {
    const run = [original, ...facts.before].find((each) => hasFailed(statusIn(each, subject)));
    return run && { check, run, subject, isOld: run === original || !hasTestEdits, isOtherwise };
  };

  return subjectsOf(about, original, first).flatMap((subject) => {
    const was = statusIn(original, subject)!;
    // Where the change's tests do not load without the fix, the user's own stand in.
    const [withNewTests = 'missing', ...repeats] = statusesIn(facts.before, subject);
    const before = [withNewTests === 'missing' ? was : withNewTests, ...repeats];
    const after = statusesIn(facts.after, subject);
    const failure = failureOf(subject);
    const required = !!failure && isRequired(about, failure);
    const isWorseIn = (run?: CheckRun): boolean => hasFailed(was) && !!run && hasWorsened(original, run, subject);

    const fate = fateOf({
      original: was,
      before,
      fixOnly: fixOnly && statusIn(fixOnly, subject),
      after,
      isTest: subject.kind === 'test',
      isBlocked: !!resultIn(first, subject)?.needs,
      hasTestEdits,
      isRequired: required,
      isWorse: { fixOnly: isWorseIn(fixOnly), after: isWorseIn(first) },
    });
    if (fate === 'unchanged') return [];

    const isSpent = about.provenEarlier.includes(formatSelected(subject));
    const [old, now] = [original, first].map((run) => resultIn(run, subject));
    const readsDifferently = gist(old) !== gist(now) || (!hasTestEdits && lineInTest(old) !== lineInTest(now));
    const skipsAssertion = !!tripped?.ids.includes(idOf(subject)) && hasPassed(statusIn(tripped.run, subject));
    return {
      subject,
      fate,
      isRequired: required,
      showsBug:
        fate === 'fixed' &&
        !isSpent &&
        !skipsAssertion &&
        !resultIn(failure!.run, subject)?.needs &&
        showsBug(about, failure!),
      skipsAssertion,
      isSpent,
      failsDifferently: hasFailed(was) && (after.some(hasPassed) || readsDifferently),
      tally: { before: before.length, failures: before.filter(hasFailed).length, after: after.length },
    };
  });
}

/** A failure without its figures and paths, which differ from run to run. */
const gist = (result?: Result): string =>
  result?.kind === 'step'
    ? result.status
    : `${result?.status} ${result?.message?.split('\n', 1)[0]!.replace(/\S*[\d/\\]\S*/g, '')}`;

const lineInTest = (result?: Result): number | undefined =>
  result?.file ? parseInt(result.message?.split(`${result.file}:`)[1] ?? '') || undefined : undefined;

function hasWorsened(original: CheckRun, run: CheckRun, subject: Result): boolean {
  const [old, now] = [resultIn(original, subject), resultIn(run, subject)];
  if (old?.status === 'failed' && now?.status === 'unfinished') return true;
  return subject.kind === 'step' && errorsAddedIn(original, run, subject).length > 0;
}

const SAYS_FAILED = /^\W*(FAIL|not ok|[✖✗✘] \D)|FAILED$/;
const NAMES_FILE = /^(\[\w+\] |[Ww]ould reformat:? )?[\w./-]+\.[a-z]{1,4}$/;
const TOTAL =
  /^.{0,200}?(?:(?<![\w:.,])(\d+) (?:\w+ )?(?:error|problem|issue|violation|offense|fail)|(?:errors|failures|failed)[:=] ?(\d+)\b).*/gim;
const withoutFigures = (line: string): string => line.replace(/\S*\d\S*/g, '');

export function errorsAddedIn(original: CheckRun, after: CheckRun, step: Result): string[] {
  const textOf = (run: CheckRun): string => (isByExitStatus(after) ? run.output : (resultIn(run, step)?.message ?? ''));
  const [old, now] = [textOf(original), textOf(after)];
  // Of output in a form that Fleet cannot read, any new line that tells of a failure or names a file counts.
  const tells = newErrors('', old).length ? SAYS_FAILED : anyOf([SAYS_FAILED, NAMES_FILE]);
  const known = new Set(old.split('\n').map(withoutFigures));
  const added = now.split('\n').filter((line) => tells.test(line) && !known.has(withoutFigures(line)));
  const errors = [...new Set([...newErrors(old, now), ...added])];
  // Some tools say no more than how many errors there are.
  const [was, is] = [totalIn(old), totalIn(now)];
  return !errors.length && was && is && is.count > was.count ? [is.line] : errors;
}

const totalIn = (output: string): { line: string; count: number } | undefined =>
  [...output.matchAll(TOTAL)]
    .map(([line, before, after]) => ({ line, count: Number(before ?? after) }))
    .sort((a, b) => b.count - a.count)[0];

/** All that either run speaks of, but the tests that differ only in their titles. */
function subjectsOf(about: Case, original: CheckRun, after: CheckRun): Result[] {
  const retitled = retitledTests(about, original, after);
  const all = new Map([...after.results, ...original.results].map((result) => [idOf(result), result]));
  // Of parts that run side by side, chance decides which are seen to start before the first one fails.
  const failsAlready = original.results.some(
    (step) => step.kind === 'step' && hasFailed(step.status) && hasFailed(statusIn(after, step)),
  );
  const isByChance = (subject: Result): boolean =>
    subject.kind === 'step' && failsAlready && !resultIn(original, subject);
  return [...all.values()].filter((subject) => !retitled.has(subject) && !isByChance(subject));
}

/** Some titles hold a time or a random value. In a file that the change leaves alone, the rest of the title will do. */
function retitledTests({ files }: Case, original: CheckRun, after: CheckRun): Set<Result> {
  const shape = ({ file, name, status }: Result): string =>
    `${file}\0${status}\0${name.replace(/\S*\d\S*\d\S*\d\S*/g, '')}`;
  const mayBe = ({ kind, file, status }: Result): boolean =>
    kind === 'test' && !hasFailed(status) && !files.some(({ path }) => path === file);
  const onlyIn = (run: CheckRun, other: CheckRun): Result[] =>
    run.results.filter((result) => mayBe(result) && !resultIn(other, result));
  const come = new Map<string, Result[]>();
  for (const result of onlyIn(after, original)) append(come, shape(result), result);
  return new Set(
    onlyIn(original, after).flatMap((gone) => {
      const twin = come.get(shape(gone))?.pop();
      return twin ? [gone, twin] : [];
    }),
  );
}
