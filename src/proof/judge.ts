import * as z from 'zod';
import { failedTests } from '../runners/failed-tests';
import type { RunLog } from '../runs/log';
import {
  proofSchema,
  type Check,
  type CheckResult,
  type Concern,
  type Proof,
  type Trial,
  type Verdict,
} from '../schemas/documents';
import { isIntermittent, rulesOutLuck } from './trial';

/** What is known of a check from before any change. */
export interface Expectation {
  /** It is the command that reproduced the problem, so its failure is the reported one. */
  reproduced: boolean;
  failingTest?: string;
  /** The user named it or its failing test, so it has to get better. */
  required: boolean;
  /** It was meant to reproduce the problem, and failed with another error. */
  failedOtherwise?: boolean;
  isNewTestsFailure?(output: string): boolean;
}

export const findingSchema = z.object({
  result: proofSchema.shape.checks.element,
  concerns: proofSchema.shape.concerns,
});
export type Finding = z.infer<typeof findingSchema>;

export const notRun = (check: Check): Finding => ({
  result: { ...check, verdict: 'unchecked', newFailures: [], oldFailures: [] },
  concerns: [],
});

/** What two trials of a check show. */
export function judge(log: RunLog, check: Check, before: Trial, after: Trial, expected: Expectation): Finding {
  const [outputBefore, outputAfter] = [before, after].map(({ output }) => log.blob(output).toString()) as [
    string,
    string,
  ];
  const failedBefore = before.started && before.failures ? failedTests(outputBefore) : [];
  const failedAfter = after.failures ? failedTests(outputAfter) : [];
  const newFailures = failedAfter.filter((name) => !failedBefore.includes(name));
  const oldFailures = failedAfter.filter((name) => failedBefore.includes(name));
  const find = (verdict: Verdict, ...kinds: Concern['kind'][]): Finding => ({
    result: { ...check, verdict, before, after, newFailures, oldFailures },
    concerns: kinds.map((kind) => ({ kind, subject: check.command })),
  });

  if (!after.started) return find(before.started ? 'checksFail' : 'unchecked');
  const didFail = before.started && before.failures > 0;
  const shows = (output: string): boolean => !!check.failsWith && squeeze(output).includes(squeeze(check.failsWith));
  const isPredicted = check.failsWith ? shows(outputBefore) : !!expected.isNewTestsFailure?.(outputBefore);
  const showedBug = didFail && (expected.reproduced || isPredicted);

  if (after.failures) {
    if (expected.failedOtherwise && !showedBug && !newFailures.length) return find('unchecked', 'failedOtherwise');
    if (newFailures.length || !oldFailures.length) return find('checksFail');
    const someMended = oldFailures.length < new Set(failedBefore).size;
    const isShownGone = !oldFailures.some(shows) && (failedBefore.some(shows) || !shows(outputAfter));
    const isReportedGone = !oldFailures.includes(expected.failingTest ?? '');
    // The brain's own test cannot stand in for the failure that the user pointed at.
    const bugIsGone = shows(outputBefore) ? isShownGone && (isReportedGone || !expected.required) : isReportedGone;
    if (showedBug && someMended && bugIsGone && !isIntermittent(before)) return find('proven', 'oldFailures');
    return expected.required || shows(outputBefore) ? find('checksFail') : find('checksPass', 'oldFailures');
  }
  if (showedBug) return rulesOutLuck(before, after.runs) ? find('proven') : find('checksPass', 'tooRare');
  if (didFail) return find('checksPass', 'failedOtherwise');
  return check.failsWith ? find('checksPass', 'neverFailed') : find('checksPass');
}

export function conclude(findings: Finding[], flags: Concern[], covers: Proof['covers']): Proof {
  // What passes under a changed configuration is not the check that failed.
  const isSameCheck = !flags.some(({ kind }) => kind === 'configChanged');
  const checks = findings.map(({ result }): CheckResult =>
    result.verdict === 'proven' && !isSameCheck ? { ...result, verdict: 'checksPass' } : result,
  );
  return {
    verdict: overallVerdict(checks),
    checks,
    concerns: [...flags, ...findings.flatMap(({ concerns }) => concerns)],
    covers,
  };
}

function overallVerdict(results: CheckResult[]): Verdict {
  const has = (verdict: Verdict): boolean => results.some((result) => result.verdict === verdict);
  if (has('checksFail')) return 'checksFail';
  if (has('proven')) return 'proven';
  // Old failures can be called unrelated only beside a check that passes outright.
  const passes = results.filter(({ verdict }) => verdict === 'checksPass');
  if (passes.length) return passes.some(({ after }) => !after?.failures) ? 'checksPass' : 'checksFail';
  return 'unchecked';
}

const squeeze = (text: string): string => text.replace(/\s+/g, '').toLowerCase();
