// What became of one test, file or step, from what it did on each side.
import { hasFailed } from '../../schemas/results';
import type { Status } from './facts';

export type Fate =
  | 'unchanged'
  /** It failed before, and has passed in every run since. */
  | 'fixed'
  /** It passed before, or is new, and was not seen to pass. */
  | 'broken'
  /** It was to be fixed, and is not. */
  | 'unfixed'
  | 'old'
  /** The sandbox keeps it from running, so it says nothing. */
  | 'blocked'
  /** It has to pass and does not, but nor did it without the fix, and the sandbox may be the cause. */
  | 'undecided'
  /** It failed before, and passes or is no longer heard of only because the tests or their settings were edited. */
  | 'silenced'
  /** The change removes it, skips it, or rewrites it to fit what the change broke. */
  | 'dropped';

/** Its status on each side of `CheckFacts`, and what else its fate depends on. */
export interface History {
  original: Status;
  before: Status[];
  fixOnly?: Status;
  after: Status[];
  isTest: boolean;
  isBlocked: boolean;
  mayBeBlocked: boolean;
  hasTestEdits: boolean;
  /** The user or the brain points at it. */
  isRequired: boolean;
  /** It failed before, and on this side it hangs or has errors that it did not have. */
  isWorse: Record<'fixOnly' | 'after', boolean>;
}

export const hasPassed = (status?: Status): boolean => status === 'passed';

export function fateOf(history: History): Fate {
  if (history.isBlocked) return 'blocked';
  if (history.after.every(hasPassed)) return fateOfPassing(history);
  if (!history.after.some(hasFailed)) return fateOfUnrun(history);
  const fate = fateOfFailing(history);
  return (fate === 'unfixed' || fate === 'broken') && mayBeTheSandbox(history) ? 'undecided' : fate;
}

/** What has ever passed in the sandbox, or has got worse, fails for the change. */
const mayBeTheSandbox = ({ mayBeBlocked, original, before, after, isWorse }: History): boolean =>
  mayBeBlocked && !isWorse.after && before.some(hasFailed) && ![original, ...before, ...after].some(hasPassed);

function fateOfPassing({ original, before, fixOnly }: History): Fate {
  const needsTestEdits = !!fixOnly && !hasPassed(fixOnly);
  if (needsTestEdits && hasFailed(original)) return 'silenced';
  if (needsTestEdits && hasPassed(original)) return 'dropped';
  return before.some(hasFailed) ? 'fixed' : 'unchanged';
}

function fateOfFailing({ original, before, after, isRequired, isWorse }: History): Fate {
  if (isRequired) return 'unfixed';
  if (hasFailed(original)) return isWorse.after ? 'broken' : isWorse.fixOnly ? 'dropped' : 'old';
  const isFlaky = hasPassed(original) && before.some(hasFailed) && before.some(hasPassed) && after.some(hasPassed);
  return isFlaky ? 'old' : 'broken';
}

/** It is skipped or gone. If it still passes with the user's own tests, that is the doing of the edits to them. */
function fateOfUnrun({ original, fixOnly, isTest, hasTestEdits, isRequired }: History): Fate {
  if (isRequired) return hasPassed(fixOnly) ? 'dropped' : 'unfixed';
  if (hasPassed(original)) return hasPassed(fixOnly) ? 'dropped' : 'broken';
  if (!isTest) return 'unchanged';
  if (hasFailed(original)) return hasTestEdits ? 'silenced' : 'broken';
  // A test that the change adds has to pass. One that the user's own tests make up from the code is not the change's.
  return original === 'missing' && hasTestEdits && fixOnly !== 'skipped' ? 'dropped' : 'unchanged';
}
