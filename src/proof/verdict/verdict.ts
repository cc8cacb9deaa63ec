import { EFFECTS } from '../../schemas/flag-effects';
import { canShowTests, type Verdict, type CheckResult, type Flag } from '../../schemas/proof';
import { formatSelected, type Result } from '../../schemas/results';
import { isTestEdit } from '../change/change';
import { flagsOfCheck } from './check-flags';
import { failuresIn, resultOf, withFate, type ComparedCheck } from './check-result';
import { compare, type Finding } from './compare';
import type { Case, CheckFacts } from './facts';
import { flagsOfChange } from './flags';
import { isNamed } from './reported';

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
  const compared = facts.map((each) => ({ ...each, findings: compare(about, each) }));
  const findings = compared.flatMap((each) => each.findings);
  const checks = compared.map((each) => resultOf(about, each));
  const hasProof = checks.some(({ verdict }) => verdict === 'proven');
  const flags = distinct([
    ...compared.flatMap((each) => flagsOfCheck(about, each, hasProof)),
    ...flagsOfChange(about, facts),
  ]);
  const effects = new Set(flags.map(({ kind }) => EFFECTS[kind]));
  const isInDoubt = effects.has('voids') || effects.has('doubts');
  const lacksProof = about.needsTest && !hasProof;

  // Old failures can be called unrelated only beside a check that shows the bug, or that passes outright.
  const judged = checks.filter(({ source, verdict }) => source !== 'gate' && verdict !== 'unchecked');
  const isAllRed =
    lacksProof && !about.restsOnNewTests && judged.length > 0 && judged.every(({ oldFailures }) => oldFailures.length);
  if (isAllRed || checks.some(({ verdict }) => verdict === 'checksFail'))
    return { verdict: 'checksFail', checks, flags, needsBrain: !isPartlyFixed(about, findings) };

  if (hasProof && !isInDoubt) {
    const isWaiting = facts.some(({ unrun }) => unrun === 'waiting');
    return { verdict: isWaiting ? 'checksPass' : 'proven', checks, flags, needsBrain: false };
  }

  if (lacksProof && !isInDoubt && !effects.has('asks')) flags.push(...askForTest(about, compared, checks));
  const needsBrain = flags.some((flag) => isForBrain(flag) && !isRuledOn(about, facts, flag));
  return { verdict: judged.length ? 'checksPass' : 'unchecked', checks, flags, needsBrain };
}

const distinct = (flags: Flag[]): Flag[] => [
  ...new Map(flags.map((flag) => [`${flag.kind} ${flag.subject}`, flag])).values(),
];

/** What the checks did not load or reach is a gap in the project's tests, and no fault of the change. */
const isForBrain = ({ kind }: Flag): boolean =>
  EFFECTS[kind] !== 'tells' && !['notLoaded', 'oldBuild', 'stoppedEarly', 'blocked'].includes(kind);

/** The brain has itself given this test another expected result, so it has already ruled that the old one was wrong. */
function isRuledOn({ editedByBrain, files }: Case, facts: CheckFacts[], { kind, subject }: Flag): boolean {
  // The result may be in a snapshot or in other data, and then all such edits must be the brain's.
  const rewritten = files.filter(({ rewritesTests }) => rewritesTests);
  const areAllOwn = rewritten.length > 0 && rewritten.every(({ path }) => editedByBrain.includes(path));
  const isOwn = (test: Result): boolean => areAllOwn || editedByBrain.includes(test.file!);
  return (
    kind === 'testChanged' &&
    facts
      .flatMap(({ after }) => after[0]?.results ?? [])
      .some((test) => test.status === 'passed' && isOwn(test) && formatSelected(test) === subject)
  );
}

/** Some of the user's failures are fixed, and the others, which the brain never claimed, are as they were. */
function isPartlyFixed(about: Case, findings: Finding[]): boolean {
  const isUntouched = ({ fate, failsDifferently, subject }: Finding): boolean =>
    fate === 'unfixed' && !failsDifferently && !isNamed(about, subject);
  return withFate(findings, 'fixed').some(({ isRequired }) => isRequired) && failuresIn(findings).every(isUntouched);
}

/** Only where the change has no test yet, and one could be run. */
function askForTest(about: Case, compared: ComparedCheck[], checks: CheckResult[]): Flag[] {
  const suite = compared.find(({ check, unrun }) => check.source === 'project' && unrun !== 'notAllowed');
  const canRun = checks.some((check) => check.source !== 'gate' && canShowTests(check));
  const hasTest = about.files.some(isTestEdit) || compared.some(({ findings }) => withFate(findings, 'fixed').length);
  return suite && canRun && !hasTest ? [{ kind: 'noTest', subject: suite.check.command }] : [];
}
