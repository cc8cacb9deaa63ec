import { EFFECTS } from '../../schemas/flag-effects';
import type { Verdict, CheckResult, Flag, Trial } from '../../schemas/proof';
import { hasFailed, formatSelected, type Result } from '../../schemas/results';
import { isTestEdit } from '../change/change';
import { compare, errorsAddedIn, type Finding, type Fate } from './compare';
import { isByExitStatus, statusIn, type Case, type CheckFacts, type CheckRun } from './facts';
import { flagsOfChange } from './flags';
import { nextStep } from './luck';
import { isNamed, failedOtherwise } from './reported';

const MAX_NAMED = 20;

export interface Judgement {
  verdict: Verdict;
  /** Each trial's `output` is the text itself. */
  checks: CheckResult[];
  flags: Flag[];
  /** The brain could do something about it. Failures that are the same on both sides never call for that. */
  needsBrain: boolean;
}

/** The one place where a verdict is given. */
export function verdictOf(about: Case, facts: CheckFacts[]): Judgement {
  const compared = facts.map((each) => ({ facts: each, findings: compare(about, each) }));
  const checks = compared.map(({ facts, findings }) => resultOf(about, facts, findings));
  const findings = compared.flatMap(({ findings }) => findings);
  const has = (verdict: Verdict): boolean => checks.some((check) => check.verdict === verdict);

  const ofChecks = compared.flatMap(({ facts, findings }) => flagsOfCheck(about, facts, findings, has('proven')));
  const flags = [
    ...new Map(
      [...ofChecks, ...flagsOfChange(about, facts)].map((flag) => [`${flag.kind} ${flag.subject}`, flag]),
    ).values(),
  ];
  const affects = (...effects: string[]): boolean => flags.some(({ kind }) => effects.includes(EFFECTS[kind]));
  const isWaiting = facts.some(({ unrun }) => unrun === 'waiting');

  // Old failures can be called unrelated only beside a check that shows the bug, or that passes outright.
  const judged = checks.filter(({ source, verdict }) => source !== 'gate' && verdict !== 'unchecked');
  const isAllRed =
    about.needsTest && !has('proven') && judged.length > 0 && judged.every(({ oldFailures }) => oldFailures.length);
  if (has('checksFail') || isAllRed) {
    const isMerelyLeft = ({ fate, failsDifferently }: Finding): boolean =>
      fate !== 'broken' && (fate !== 'unfixed' || !failsDifferently);
    const hasProgressed = findings.some(({ fate, isRequired }) => fate === 'fixed' && isRequired);
    const isLeftover =
      hasProgressed &&
      findings.every(isMerelyLeft) &&
      !findings.some(({ fate, subject }) => fate === 'unfixed' && isNamed(about, subject));
    return { verdict: 'checksFail', checks, flags, needsBrain: !isLeftover };
  }
  if (has('proven') && !affects('voids', 'doubts'))
    return { verdict: isWaiting ? 'checksPass' : 'proven', checks, flags, needsBrain: false };

  const suite = facts.find(({ check, unrun }) => check.source === 'project' && unrun !== 'notAllowed')?.check;
  const couldTest =
    about.needsTest && !has('proven') && !about.files.some(isTestEdit) && !affects('voids', 'doubts', 'asks');
  if (
    suite &&
    couldTest &&
    facts.some(({ after }) => after[0]?.started) &&
    !findings.some(({ fate }) => fate === 'fixed')
  )
    flags.push({ kind: 'noTest', subject: suite.command });
  return {
    verdict: judged.length ? 'checksPass' : 'unchecked',
    checks,
    flags,
    needsBrain: flags.some(({ kind }) => EFFECTS[kind] !== 'tells' && kind !== 'notLoaded' && kind !== 'oldBuild'),
  };
}

const isSure = (about: Case, { showsBug, tally }: Finding): boolean =>
  showsBug && nextStep(tally, about.failedAttempts) === 'sure';

function resultOf(about: Case, facts: CheckFacts, findings: Finding[]): CheckResult {
  const {
    check,
    unrun,
    original,
    after: [first],
  } = facts;
  const named = (...fates: Fate[]): Finding[] => findings.filter(({ fate }) => fates.includes(fate));
  const proof = findings.filter((finding) => isSure(about, finding));
  const failures = named('broken', 'unfixed');
  const passed = first?.results.filter(({ kind, status }) => kind === 'test' && status === 'passed').length ?? 0;
  const describe = ({ subject, fate }: Finding): string[] => {
    const errors =
      subject.kind === 'step' && fate === 'broken' && check.source === 'gate'
        ? errorsAddedIn(original!, first!, subject)
        : [];
    return errors.length ? errors : [formatSelected(subject)];
  };

  const verdict = ((): Verdict => {
    if (!first) return 'unchecked';
    if (!first.started) return original?.started ? 'checksFail' : 'unchecked';
    if (failures.length) return 'checksFail';
    if (proof.length) return 'proven';
    const isSeen = first.results.some(({ status }) => status === 'passed') || named('silenced', 'dropped').length > 0;
    const isOtherwise = check.source !== 'brain' && !!original && failedOtherwise(about.report, original);
    return isSeen || (check.source === 'project' && !isOtherwise && named('old').length) ? 'checksPass' : 'unchecked';
  })();

  const focus = (failures[0] ?? proof[0] ?? named('fixed')[0] ?? named('old')[0])?.subject;
  return {
    ...check,
    verdict,
    unrun,
    before: trialOf(facts.before.length ? facts.before : original ? [original] : [], focus, original),
    after: trialOf(facts.after, focus),
    byExitStatus: first?.started && check.source !== 'gate' && isByExitStatus(first),
    passed,
    fixed: findings.filter(({ showsBug }) => showsBug && proof.length).map(({ subject }) => formatSelected(subject)),
    newFailures: first?.started ? failures.flatMap(describe) : [],
    oldFailures: named('old').map(({ subject }) => formatSelected(subject)),
  };
}

/** One side's runs, as far as they bear on the test that matters most. */
function trialOf(all: CheckRun[], focus: Result | undefined, fallback?: CheckRun): Trial | undefined {
  const bearing = all.filter((run) => !focus || statusIn(run, focus));
  const runs = bearing.length ? bearing : fallback ? [fallback] : [];
  const failed = runs.filter((run) => (focus ? hasFailed(statusIn(run, focus)) : false));
  const shown = failed[0] ?? runs[0];
  return shown && { runs: runs.length, failures: failed.length, started: shown.started, output: shown.output };
}

function flagsOfCheck(about: Case, facts: CheckFacts, findings: Finding[], isProven: boolean): Flag[] {
  const {
    check,
    original,
    after: [first],
  } = facts;
  if (!first) return [];
  const flag = (kind: Flag['kind'], subject = check.command): Flag => ({ kind, subject });
  if (!first.started) return original?.started ? [] : [flag('couldNotRun')];

  const onlyConfig = about.files.filter(isTestEdit).every(({ role }) => role === 'config');
  const config = about.files.find(({ role }) => role === 'config')?.path;
  const flags = findings.flatMap((finding): Flag | Flag[] => {
    const { subject, fate, showsBug, isRequired, failsDifferently } = finding;
    const label = formatSelected(subject);
    if ((fate === 'silenced' || fate === 'dropped') && onlyConfig && config) return flag('configChanged', config);
    if (fate === 'silenced') return flag(isRequired || !isProven ? 'passesByTestEdit' : 'testChanged', label);
    if (fate === 'dropped') return flag('testChanged', label);
    if (fate === 'old' && subject.kind === 'file') return flag('couldNotLoad', label);
    if (fate === 'old' && failsDifferently) return flag('failsDifferently', label);
    return showsBug && !isSure(about, finding) && (isRequired || !isProven) ? flag('tooRare', label) : [];
  });

  const isOtherwise = check.source === 'user' && !!original && failedOtherwise(about.report, original);
  const isSpent = ({ subject }: Finding): boolean => about.provenEarlier.includes(formatSelected(subject));
  const fixed = findings.filter((finding) => finding.fate === 'fixed' && !isSpent(finding));
  const shouldFail =
    !!check.failsWith ||
    (check.source === 'project' &&
      about.needsTest &&
      about.files.some(({ role, testText }) => role === 'test' && testText));
  if (
    !isProven &&
    check.source !== 'gate' &&
    !flags.some(({ kind }) => EFFECTS[kind] !== 'tells') &&
    !findings.some(({ fate }) => fate === 'broken' || fate === 'unfixed')
  ) {
    const failedBefore = facts.before.some(({ results }) =>
      results.some((result) => hasFailed(result.status) && !hasFailed(original && statusIn(original, result))),
    );
    if (isOtherwise || fixed.length || failedBefore) flags.push(flag('failedOtherwise'));
    else if (shouldFail && !findings.some(isSpent)) flags.push(flag('neverFailed'));
  }
  return flags.slice(0, MAX_NAMED);
}
