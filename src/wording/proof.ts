// A proof in the user's words. This file also runs in the page.
import { t } from '@vscode/l10n';
import type { RunView } from '../runs/view';
import type { CheckResult, Gain, Trial, Flag, Verdict } from '../schemas/proof';
import { describeNeeds } from './sandbox';
import { formatAmount } from './sights';

const NAMES_IN_A_LINE = 3;

/** Whether checking again could say more: the verdict has lapsed, or a check that it wanted did not run. */
export function canCheckAgain({ status, cards, verdict }: RunView): boolean {
  if (status === 'running' || status === 'interrupted') return false;
  const isMissing = ({ unrun, after, isBlocked }: CheckResult): boolean =>
    unrun === 'waiting' ? verdict !== 'checksFail' : !after?.started || !!isBlocked;
  return !verdict || cards.some((card) => card.kind === 'proof' && card.holds && card.proof.checks.some(isMissing));
}

/** What Fleet saw of one check, in a sentence or two. `verdict` is that of the whole proof. */
export function describeCheck(check: CheckResult, verdict?: Verdict): string {
  const { before, after, unrun, byExitStatus } = check;
  if (!after)
    return {
      waiting: verdict === 'checksFail' ? t('Not run: another check failed.') : t('Not run yet.'),
      notAllowed: t('Not run: it was not allowed.'),
      skipped: t('Not run: it was skipped.'),
      none: t('Not run.'),
    }[unrun ?? 'none'];
  if (!after.started) return t('It could not start.');
  if (check.gain) return describeGain(check.gain);
  const passed = check.passed > 0 && t('Tests that pass: {0}.', check.passed);
  const answered =
    before?.status && after.status && t('The server answered {0} before, and {1} now.', before.status, after.status);
  return [outcomeOf(check, after), answered || (byExitStatus ? t('Fleet could see only its exit status.') : passed)]
    .filter(Boolean)
    .join(' ');
}

function describeGain({ measure, pairs, before, after, ratio, low, high, isBeyondNoise, results }: Gain): string {
  const times = (figure: number): string => figure.toFixed(figure < 10 ? 1 : 0);
  const figures = [
    formatAmount(measure, before),
    formatAmount(measure, after),
    ...[ratio, low, high].map(times),
    pairs,
  ];
  return [
    t('{0} before, {1} now: a ratio of {2} ({3} to {4} in {5} pairs of runs).', ...figures),
    !isBeyondNoise && t('That is within noise.'),
    {
      same: t('It prints the same results.'),
      different: t('It prints other results.'),
      ends: t('Its output begins and ends the same. The rest varies too much to compare.'),
      none: t('It prints no results to compare.'),
      tests: t('The same tests pass.'),
    }[results],
  ]
    .filter(Boolean)
    .join(' ');
}

function outcomeOf({ verdict, before, oldFailures, byExitStatus, isBlocked }: CheckResult, after: Trial): string {
  if (verdict === 'unchecked' && isBlocked) return t('The sandbox blocked it, in whole or in part.');
  if (verdict === 'unchecked') return t('It fails with or without the change, for another reason.');
  if (before && [before, after].some(({ runs, failures }) => failures > 0 && failures < runs))
    return t('{0} of {1} failed before, {2} of {3} after.', before.failures, before.runs, after.failures, after.runs);
  if (verdict === 'proven' && before?.isUnfinished) return t('Did not finish before, finishes now.');
  if (verdict === 'proven')
    return oldFailures.length ? t('What showed the problem passes now.') : t('Failed before, passes now.');
  if (verdict === 'checksFail') {
    if (!before?.started) return t('Fails.');
    if (!after.failures) return t('A test that had to pass is skipped, gone or renamed.');
    return before.failures ? t('Failed before, and still fails.') : t('Passed before, fails now.');
  }
  if (oldFailures.length && byExitStatus) return t('Failed before, and still fails.');
  if (oldFailures.length) return t('Nothing fails that did not before.');
  if (!before?.started) return t('Passes.');
  return before.failures ? t('Failed before, passes now.') : t('Passed before and after.');
}

/** Old failures are one line, however many there are. */
export function describeOldFailures(names: string[]): string {
  const listed = names.slice(0, NAMES_IN_A_LINE).join(t('; ')) + (names.length > NAMES_IN_A_LINE ? `${t('; ')}…` : '');
  return t('Failed before as well ({0}): {1}', names.length, listed);
}

export function describeFlag({ kind, subject, needs = [] }: Flag): string {
  const mayBeBlocked = t(
    '{0} seems to want {1}, which the sandbox refuses. That may be why tests fail or are skipped.',
    subject,
    describeNeeds(needs),
  );
  return {
    passesByTestEdit: t('{0} passes only because a test or its expected data was edited.', subject),
    generated: t('{0} is ignored by git or written by the build, so the change may not last.', subject),
    endedEarly: t('The change to {0} ends the check before it is through.', subject),
    knowsTests: t('The change to {0} tells tests from real use, or changes how they assert.', subject),
    assertionSkipped: t('{0} passes only because the assertion at which it failed no longer counts.', subject),
    stoppedEarly: t('{0} stops at a failure that was there before, so its later checks may not have run.', subject),
    blocked: t('The sandbox blocked {0}, which wanted {1}.', subject, describeNeeds(needs)),
    partlyBlocked: t(
      'Some tests of {0} were not seen. The sandbox blocked them, as they wanted {1}.',
      subject,
      describeNeeds(needs),
    ),
    mayBeBlocked,
    undecided: mayBeBlocked,
    testChanged: t('The change skips, removes or rewrites a test: {0}.', subject),
    testNotRun: t('The change adds a test that no check ran: {0}.', subject),
    configChanged: t('The change edits {0}, which decides how the checks run.', subject),
    notLoaded: t('No check loaded {0}, so nothing has tested that change.', subject),
    oldBuild: t('Some tests may have run an old build of {0}. Allow the build, or make it part of the tests.', subject),
    importsDeleted: t('{0} still imports a file that the change deletes or moves.', subject),
    tooRare: t('{0} failed too rarely for its passing to rule out luck.', subject),
    droppedOut: t('{0} now ends while it is still waiting, so it has not finished.', subject),
    turnedAway: t('{0} is now turned away with 404 or 405, so it may not reach the code.', subject),
    errorHidden: t('{0} now succeeds, but the server logs the same error as before.', subject),
    noGain: t('{0} has gained nothing beyond noise, so there is no proof.', subject),
    resultsDiffer: t('{0} prints other results with the change.', subject),
    neverFailed: t('{0} should have failed on the unfixed code, and did not.', subject),
    failedOtherwise: t('{0} failed on the unfixed code, but not in the reported way.', subject),
    noTest: t('No check shows the bug, though the project has tests ({0}).', subject),
    couldNotRun: t('{0} could not run.', subject),
    couldNotLoad: t('{0} could not load, with or without the change, so its tests were not seen.', subject),
    failsDifferently: t('{0} failed before too, but it now fails in another way.', subject),
    testEdited: t('The change edits existing tests in {0}.', subject),
    unexercised: t('The failing test ran no function in {0}, so the proof may not cover that change.', subject),
    oldFailures: t('{0} still has failures that were there before.', subject),
  }[kind];
}
