import type { CheckResult } from '../schemas/proof';
import { sameCommand } from './stages/stage';

/** A command that has run more than once is shown as it ran last, with the proof that narrow runs gave. */
export function onePerCommand(checks: CheckResult[]): CheckResult[] {
  const isSuperseded = (check: CheckResult): boolean =>
    checks.slice(checks.indexOf(check) + 1).some((whole) => !whole.only && whole.after && sameCommand(whole, check));
  // It stood in for a package's own command, and came to no test either.
  const saysNothingNew = (check: CheckResult): boolean =>
    !!check.only &&
    check.verdict === 'unchecked' &&
    checks.some((other) => other.passed > 0 && sameCommand(other, check));
  return checks.flatMap((check) => {
    const narrow = checks.find((other) => other !== check && other.only && sameCommand(other, check));
    const endedNarrow = !check.after && (narrow?.unrun === 'notAllowed' || narrow?.verdict === 'checksFail');
    if (isSuperseded(check) || saysNothingNew(check) || (endedNarrow && !check.only)) return [];
    if (narrow?.verdict !== 'proven' || !check.after || check.verdict === 'checksFail') return check;
    return { ...check, verdict: narrow.verdict, fixed: narrow.fixed, before: narrow.before, after: narrow.after };
  });
}
