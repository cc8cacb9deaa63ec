// What one check says by itself.
import type { Verdict, CheckResult, Trial } from '../../schemas/proof';
import { hasFailed, formatSelected, type Result } from '../../schemas/results';
import type { Finding } from './compare';
import { httpStatusOf, isByExitStatus, resultIn, statusIn, type Case, type CheckFacts, type CheckRun } from './facts';
import type { Fate } from './fate';
import { gainOf, isProvenGain } from './gain';
import { nextStep } from './luck';
import { failedOtherwise } from './reported';
import { errorsAddedIn, whyUnseen } from './step-output';

export interface ComparedCheck extends CheckFacts {
  findings: Finding[];
}

export const withFate = (findings: Finding[], ...fates: Fate[]): Finding[] =>
  findings.filter(({ fate }) => fates.includes(fate));

export const failuresIn = (findings: Finding[]): Finding[] => withFate(findings, 'broken', 'unfixed');

/** It shows the bug, and luck is ruled out. */
export const isProof = (about: Case, { showsBug, tally }: Finding): boolean =>
  showsBug && nextStep(tally, about.failedAttempts) === 'sure';

export function resultOf(about: Case, compared: ComparedCheck): CheckResult {
  const { check, unrun, original, before, after, findings } = compared;
  const [first] = after;
  const proof = findings.find((finding) => isProof(about, finding));
  const [failures, old] = [failuresIn(findings), withFate(findings, 'undecided', 'old')];
  // A test that failed says more than one that is gone.
  const failed = failures.find(({ subject }) => hasFailed(statusIn(first!, subject))) ?? failures[0];
  const focus = (failed ?? proof ?? withFate(findings, 'fixed')[0] ?? old[0])?.subject;
  const gain = gainOf(about.measure, compared);
  const label = ({ subject }: Finding): string => formatSelected(subject);
  const describe = (finding: Finding): string[] => {
    const isGateStep = check.source === 'gate' && finding.subject.kind === 'step';
    const errors = isGateStep ? errorsAddedIn(check, original!, first!, finding.subject) : [];
    return errors.length ? errors : [label(finding)];
  };
  return {
    ...check,
    verdict: verdictOfCheck(about, compared),
    unrun,
    before: trialOf(before, focus) ?? (original && trialOf([original], focus)),
    after: trialOf(after, focus),
    gain,
    isBlocked: withFate(findings, 'blocked').length > 0 || undefined,
    byExitStatus: first?.started && check.source !== 'gate' && isByExitStatus(first),
    passed: first?.results.filter(({ kind, status }) => kind === 'test' && status === 'passed').length ?? 0,
    hasPassingStep: first?.results.some(({ kind, status }) => kind === 'step' && status === 'passed'),
    fixed: proof ? findings.filter(({ showsBug }) => showsBug).map(label) : isProvenGain(gain) ? [check.command] : [],
    newFailures: first?.started ? failures.flatMap(describe) : [],
    oldFailures: old.map(label),
  };
}

function verdictOfCheck(about: Case, compared: ComparedCheck): Verdict {
  const { check, original, findings } = compared;
  const [first] = compared.after;
  if (!first) return 'unchecked';
  if (!first.started) return original?.started ? 'checksFail' : 'unchecked';
  if (failuresIn(findings).length) return 'checksFail';
  if (withFate(findings, 'undecided').length) return 'unchecked';
  if (findings.some((finding) => isProof(about, finding)) || isProvenGain(gainOf(about.measure, compared)))
    return 'proven';
  const mayBeBlocked = withFate(findings, 'old').some(({ subject }) => resultIn(first, subject)?.mayNeed);
  if (mayBeBlocked || withFate(findings, 'blocked').length) return 'unchecked';
  const hasRun = ({ subject }: Finding): boolean =>
    subject.kind !== 'step' || whyUnseen(check, first, subject) !== 'couldNotRun';
  const saysSomething =
    first.results.some(({ status }) => status === 'passed') ||
    withFate(findings, 'silenced', 'dropped').length > 0 ||
    (check.source === 'project' && withFate(findings, 'old').some(hasRun) && !failedOtherwise(about, compared));
  return saysSomething ? 'checksPass' : 'unchecked';
}

/** One side's runs, as far as they bear on the test that matters most. */
function trialOf(all: CheckRun[], focus?: Result): Trial | undefined {
  const runs = all.filter((run) => !focus || statusIn(run, focus));
  const failed = runs.filter((run) => focus && hasFailed(statusIn(run, focus)));
  const shown = failed[0] ?? runs[0];
  if (!shown) return undefined;
  const isUnfinished = (focus && statusIn(shown, focus) === 'unfinished') || undefined;
  const { started, output } = shown;
  return { runs: runs.length, failures: failed.length, started, output, isUnfinished, status: httpStatusOf(shown) };
}
