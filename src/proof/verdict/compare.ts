import { COVERAGE } from '../../runners/coverage-threshold';
import type { Check } from '../../schemas/proof';
import { hasFailed, formatSelected, type Result } from '../../schemas/results';
import { asPattern } from '../../text';
import { isTestEdit } from '../change/change';
import { idOf, passesInAll, statusIn, statusesIn, resultIn, type Case, type CheckFacts, type CheckRun } from './facts';
import { fateOf, hasPassed, type Fate } from './fate';
import { didNotLoad } from './loading';
import type { Tally } from './luck';
import { failedOtherwise, isRequired, showsBug, type Failure } from './reported';
import { errorsAddedIn } from './step-output';
import { livesOn } from './titles';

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
    return run && { check, run, original, subject, isOld: run === original || !hasTestEdits, isOtherwise };
  };

  // New tests that do not even load without the fix leave no result but that of their file.
  const [firstBefore] = about.isFeature ? [] : facts.before;
  const unloaded = (firstBefore?.results ?? []).filter((file) => {
    const failure = didNotLoad(firstBefore!, file) && failureOf(file);
    return failure && showsBug(about, failure);
  });

  return subjectsOf(original, first, unloaded).flatMap((subject) => {
    const was = statusIn(original, subject)!;
    // Where the change's tests do not load without the fix, the user's own stand in.
    const [withNewTests = 'missing', ...repeats] = statusesIn(facts.before, subject);
    const before = [withNewTests === 'missing' ? was : withNewTests, ...repeats];
    const after = statusesIn(facts.after, subject);
    const failure = failureOf(subject);
    const required = !!failure && isRequired(about, failure);
    const isWorseIn = (run?: CheckRun): boolean =>
      hasFailed(was) && !!run && hasWorsened(about, check, original, run, subject);

    const fate = fateOf({
      original: was,
      before,
      fixOnly: fixOnly && statusIn(fixOnly, subject),
      after,
      isTest: subject.kind === 'test',
      isBlocked: !!resultIn(first, subject)?.needs,
      mayBeBlocked: !!resultIn(first, subject)?.mayNeed,
      hasTestEdits,
      isRequired: required,
      isWorse: { fixOnly: isWorseIn(fixOnly), after: isWorseIn(first) },
    });
    const hasMoved = (): boolean => hasPassed(was) && after[0] === 'missing' && livesOn(subject, original, first);
    if (fate === 'unchanged' || (fate === 'dropped' && hasMoved())) return [];

    const isSpent = about.provenEarlier.includes(formatSelected(subject));
    const [old, now] = [original, first].map((run) => resultIn(run, subject));
    const readsDifferently = gist(old) !== gist(now) || (!hasTestEdits && lineInTest(old) !== lineInTest(now));
    const skipsAssertion = !!tripped?.ids.includes(idOf(subject)) && passesInAll(tripped.runs, subject);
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

function hasWorsened({ files }: Case, check: Check, original: CheckRun, run: CheckRun, subject: Result): boolean {
  const [old, now] = [resultIn(original, subject), resultIn(run, subject)];
  if (old?.status === 'failed' && now?.status === 'unfinished') return true;
  if (subject.kind === 'step') return errorsAddedIn(check, original, run, subject).length > 0;
  if (!old || !now) return false;
  // `test_tax.py` ends in `tax.py` too.
  const blamesFix = ({ message = '' }: Result): boolean =>
    files.some(({ path, mustLoad }) => mustLoad && new RegExp(`(?<![\\w.-])${asPattern(path)}`).test(message));
  return didNotLoad(run, now) ? blamesFix(now) && !blamesFix(old) : (now.errors ?? 1) > (old.errors ?? 1);
}

/** All that either run speaks of, and `more`. */
function subjectsOf(original: CheckRun, after: CheckRun, more: Result[]): Result[] {
  const all = new Map([...more, ...after.results, ...original.results].map((result) => [idOf(result), result]));
  // Of parts that run side by side, chance decides which are seen to start before the first one fails.
  const failsAlready = original.results.some(
    (step) => step.kind === 'step' && hasFailed(step.status) && hasFailed(statusIn(after, step)),
  );
  const isByChance = (subject: Result): boolean =>
    subject.kind === 'step' && subject.name !== COVERAGE && failsAlready && !resultIn(original, subject);
  return [...all.values()].filter((subject) => !isByChance(subject));
}
