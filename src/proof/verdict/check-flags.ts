// The flags that one check's results raise.
import { distinctNeeds } from '../../schemas/access';
import { EFFECTS } from '../../schemas/flag-effects';
import type { Flag } from '../../schemas/proof';
import { hasFailed, formatSelected } from '../../schemas/results';
import { isTestEdit } from '../change/change';
import { failuresIn, isProof, withFate, type ComparedCheck } from './check-result';
import type { Finding } from './compare';
import { httpStatusOf, resultIn, statusIn, type Case, type CheckRun } from './facts';
import { gainOf } from './gain';
import { didNotLoad } from './loading';
import { failedOtherwise, matchesReport } from './reported';
import { whyUnseen } from './step-output';

const MAX_FLAGS = 20;
/** As media/probes/serve.cjs heads it. */
const SERVER_LOG = "The server's log:";
const NOT_THERE = /\b40[45]\b|not.?(?:found|allowed)/i;

/** `hasProof`: this check or another has shown the bug. */
export function flagsOfCheck(about: Case, compared: ComparedCheck, hasProof: boolean): Flag[] {
  const { check, original, findings } = compared;
  const [first] = compared.after;
  if (!first) return [];
  if (!first.started) return original?.started ? [] : [{ kind: 'couldNotRun', subject: check.command }];

  const fails = failuresIn(findings).length > 0;
  // A check that fails is not repeated, so its luck was never tried.
  const flags = findings
    .flatMap((finding) => flagOfFinding(about, finding, first, hasProof) ?? [])
    .filter(({ kind }) => !fails || kind !== 'tooRare');
  flags.push(...flagOfBlocked(compared, hasProof));
  if (compared.dropsOut) flags.push({ kind: 'droppedOut', subject: check.command });
  if (isTurnedAway(about, compared)) flags.push({ kind: 'turnedAway', subject: check.command });
  if (hidesError(compared)) flags.push({ kind: 'errorHidden', subject: check.command });
  const mayNeed = first.results.find((result) => result.mayNeed)?.mayNeed;
  const suspicion = withFate(findings, 'undecided').length ? 'undecided' : 'mayBeBlocked';
  if (mayNeed) flags.push({ kind: suspicion, subject: check.command, needs: mayNeed });
  // The user's own command, where it is all that there is to go by, is told to have failed otherwise.
  if (!fails) flags.push(...flagsOfUnseen(compared, hasProof || check.source !== 'user'));
  const isExplained = fails || flags.some(({ kind }) => EFFECTS[kind] !== 'tells');
  const lack = hasProof || isExplained || check.source === 'gate' ? undefined : whyNoProof(about, compared);
  if (lack) flags.push({ kind: lack, subject: check.command });
  return flags.slice(0, MAX_FLAGS);
}

/** A request whose route is gone gets no error from the server either. The report or the fix has to mean that. */
function isTurnedAway({ report, files }: Case, { original, after }: ComparedCheck): boolean {
  const [was, is] = [original, after[0]].map((run) => NOT_THERE.test((run && httpStatusOf(run)) ?? ''));
  if (was || !is) return false;
  return !NOT_THERE.test(report) && !files.some(({ fixLines }) => fixLines.some(({ text }) => NOT_THERE.test(text)));
}

/** The server answers that all is well, and logs the error that it had before. */
function hidesError({ original, after: [first] }: ComparedCheck): boolean {
  const [was, is] = [original, first].map((run) => run?.output.split(SERVER_LOG)[1] ?? '');
  const [before, now] = [original, first].map((run) => (run && httpStatusOf(run)) ?? '');
  return before!.startsWith('5') && now!.startsWith('2') && !!matchesReport(was!, is!);
}

/** What an old failure kept from being checked. */
function flagsOfUnseen({ check, after, findings }: ComparedCheck, readsSteps: boolean): Flag[] {
  const first = after[0]!;
  const old = withFate(findings, 'old').flatMap(({ subject }) => resultIn(first, subject) ?? []);
  const unloaded = old.filter((result) => didNotLoad(first, result));
  const flags = unloaded.map((file): Flag => ({ kind: 'couldNotLoad', subject: formatSelected(file) }));
  if (unloaded.length && !check.only && !first.results.some(({ kind }) => kind === 'test'))
    flags.push({ kind: 'couldNotRun', subject: check.command });
  if (first.stoppedIn) return [...flags, { kind: 'stoppedEarly', subject: first.stoppedIn }];
  for (const step of old.filter(({ kind }) => readsSteps && kind === 'step')) {
    const kind = whyUnseen(check, first, step);
    if (kind) flags.push({ kind, subject: step.name });
  }
  return flags;
}

/** Tests that were blocked before the change too are only not seen, so long as others prove it. */
function flagOfBlocked({ check, original, after, findings }: ComparedCheck, hasProof: boolean): Flag[] {
  const blocked = withFate(findings, 'blocked').map(({ subject }) => resultIn(after[0]!, subject)!);
  const isAside = hasProof && blocked.every((each) => each.kind !== 'step' && resultIn(original!, each)?.needs);
  const needs = distinctNeeds(blocked.flatMap((each) => each.needs!));
  return blocked.length ? [{ kind: isAside ? 'partlyBlocked' : 'blocked', subject: check.command, needs }] : [];
}

function flagOfFinding(about: Case, finding: Finding, first: CheckRun, hasProof: boolean): Flag | undefined {
  const { subject, fate } = finding;
  const flag = (kind: Flag['kind']): Flag => ({ kind, subject: formatSelected(subject) });
  const matters = finding.isRequired || !hasProof;
  if (fate === 'silenced' || fate === 'dropped') {
    const edits = about.files.filter(isTestEdit);
    if (edits[0] && edits.every(({ role }) => role === 'config'))
      return { kind: 'configChanged', subject: edits[0].path };
    // Tests that are added elsewhere have no hand in it, and an old failure that has come right by chance is no loss.
    const isApart = edits.every(
      ({ path, addedTests, rewritesTests }) => path !== subject.file && addedTests.length && !rewritesTests,
    );
    if (fate === 'silenced' && !matters && isApart && statusIn(first, subject) === 'passed') return undefined;
    return flag(fate === 'silenced' && matters ? 'passesByTestEdit' : 'testChanged');
  }
  if (finding.skipsAssertion && matters) return flag('assertionSkipped');
  if (fate === 'old' && subject.kind !== 'file' && finding.failsDifferently) return flag('failsDifferently');
  return finding.showsBug && matters && !isProof(about, finding) ? flag('tooRare') : undefined;
}

/** Why a check that might have shown the bug did not. */
function whyNoProof(about: Case, compared: ComparedCheck): Flag['kind'] | undefined {
  const gain = gainOf(about.measure, compared);
  if (gain) return gain.results === 'different' ? 'resultsDiffer' : 'noGain';
  const { check, original, before, findings } = compared;
  const failsWithNewTests = before.some(({ results }) =>
    results.some((result) => hasFailed(result.status) && !hasFailed(original && statusIn(original, result))),
  );
  const hasOtherFailure =
    failsWithNewTests ||
    withFate(findings, 'fixed').some(({ isSpent }) => !isSpent) ||
    (check.source === 'user' && failedOtherwise(about, compared));
  if (hasOtherFailure) return 'failedOtherwise';

  const addsTests = about.files.some(({ role, testText }) => role === 'test' && testText);
  const shouldFail = !!check.failsWith || (check.source === 'project' && about.needsTest && addsTests);
  return shouldFail && !findings.some(({ isSpent }) => isSpent) ? 'neverFailed' : undefined;
}
