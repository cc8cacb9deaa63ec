import { newErrors } from '../../runners/gate-errors';
import { hasFailed, formatSelected, type Result } from '../../schemas/results';
import { isTestEdit } from '../change/change';
import {
  idOf,
  statusIn,
  statusesIn,
  resultIn,
  isByExitStatus,
  type Status,
  type Case,
  type CheckFacts,
  type CheckRun,
} from './facts';
import type { Tally } from './luck';
import { failedOtherwise, isRequired, showsBug } from './reported';

/** What became of one test, file or step between the two sides. */
export type Fate =
  | 'unchanged'
  /** It failed before, and has passed in every run since. */
  | 'fixed'
  /** It passed before, or is new, and was not seen to pass. */
  | 'broken'
  /** It was to be fixed, and is not. */
  | 'unfixed'
  | 'old'
  /** It passes, or is no longer heard of, only because the tests or their settings were edited. */
  | 'silenced'
  /** It passed before, and the change removes it, skips it or rewrites it to fit. */
  | 'dropped';

export interface Finding {
  subject: Result;
  fate: Fate;
  /** The user or the brain points at it. */
  isRequired: boolean;
  /** It failed in the reported way, so its passing is proof. */
  showsBug: boolean;
  /** It failed before, and its failure now is another, or does not always come. */
  failsDifferently: boolean;
  tally: Tally;
}

const passed = (status?: Status): boolean => status === 'passed';

/** Sets a check's runs against each other, test by test. What passed on both sides is left out. */
export function compare(about: Case, facts: CheckFacts): Finding[] {
  const { check, original, fixOnly } = facts;
  const [first] = facts.after;
  if (!original || !first) return [];
  const isOtherwise = !about.isFeature && check.source !== 'brain' && failedOtherwise(about.report, original);
  const hasTestEdits = about.files.some(isTestEdit);
  const renamed = renamedTests(about, original, first);
  const subjects = new Map([...first.results, ...original.results].map((result) => [idOf(result), result]));

  return [...subjects.values()].flatMap((subject) => {
    const was = statusIn(original, subject)!;
    const [seenBefore, after] = [statusesIn(facts.before, subject), statusesIn(facts.after, subject)];
    const before = seenBefore.length ? seenBefore : [was];
    const withOldTests = fixOnly && statusIn(fixOnly, subject);
    const failing = [...facts.before, original].find((run) => hasFailed(statusIn(run, subject)));
    const isOld = hasFailed(was) || !hasTestEdits;
    const required =
      !!failing && isOld && isRequired(about, check, hasFailed(was) ? original : failing, subject, isOtherwise);

    const fate = ((): Fate => {
      if (after.every(passed)) {
        if (withOldTests && !passed(withOldTests) && hasFailed(was)) return 'silenced';
        if (withOldTests && !passed(withOldTests) && passed(was)) return 'dropped';
        return before.some(hasFailed) ? 'fixed' : 'unchanged';
      }
      if (!after.some(hasFailed)) {
        if (required) return hasTestEdits && passed(withOldTests) ? 'dropped' : 'unfixed';
        if (hasFailed(was)) return subject.kind !== 'test' ? 'unchanged' : hasTestEdits ? 'silenced' : 'broken';
        if (passed(was)) return renamed.has(subject) ? 'unchanged' : passed(withOldTests) ? 'dropped' : 'broken';
        // A test that the change adds has to pass.
        return was === 'missing' && subject.kind === 'test' && hasTestEdits && !renamed.has(subject)
          ? 'dropped'
          : 'unchanged';
      }
      if (required) return 'unfixed';
      if (hasFailed(was)) return hasWorsened(facts, subject) ? 'broken' : 'old';
      // One that fails now and then on the unfixed code too is flaky, and no fault of the change.
      return passed(was) && before.some(hasFailed) && before.some(passed) && after.some(passed) ? 'old' : 'broken';
    })();
    if (fate === 'unchanged') return [];

    const isSpent = about.provenEarlier.includes(formatSelected(subject));
    return {
      subject,
      fate,
      isRequired: required,
      showsBug: fate === 'fixed' && !isSpent && showsBug(about, check, failing!, subject, { isOld, isOtherwise }),
      failsDifferently:
        hasFailed(was) && (after.some(passed) || gist(resultIn(original, subject)) !== gist(resultIn(first, subject))),
      tally: { before: before.length, failures: before.filter(hasFailed).length, after: after.length },
    };
  });
}

/** A failure without its figures and paths, which differ from run to run. */
const gist = (result?: Result): string =>
  result?.kind === 'step'
    ? result.status
    : `${result?.status} ${result?.message?.split('\n', 1)[0]!.replace(/\S*[\d/\\]\S*/g, '')}`;

/** An old failure that now hangs, or a step that has errors which it did not have. */
function hasWorsened({ original, after: [first] }: CheckFacts, subject: Result): boolean {
  const [old, now] = [resultIn(original!, subject), resultIn(first!, subject)];
  if (old?.status === 'failed' && now?.status === 'unfinished') return true;
  return subject.kind === 'step' && errorsAddedIn(original!, first!, subject).length > 0;
}

export function errorsAddedIn(original: CheckRun, after: CheckRun, step: Result): string[] {
  const textOf = (run: CheckRun): string => (isByExitStatus(after) ? run.output : (resultIn(run, step)?.message ?? ''));
  return newErrors(textOf(original), textOf(after));
}

/** Some titles hold a time or a random value. In a file that the change leaves alone, such a test is known by its place. */
function renamedTests({ files }: Case, original: CheckRun, after: CheckRun): Set<Result> {
  const shape = ({ file, name, status }: Result): string => `${file}\0${status}\0${name.replace(/\S*\d\S*/g, '')}`;
  const onlyIn = (run: CheckRun, other: CheckRun): Result[] =>
    run.results.filter(
      (result) => result.kind === 'test' && !resultIn(other, result) && !files.some(({ path }) => path === result.file),
    );
  const come = new Map<string, Result[]>();
  for (const result of onlyIn(after, original)) come.set(shape(result), [...(come.get(shape(result)) ?? []), result]);
  return new Set(
    onlyIn(original, after).flatMap((gone) => {
      const twin = come.get(shape(gone))?.pop();
      return twin ? [gone, twin] : [];
    }),
  );
}
