// How often a test must fail without the change and pass with it, before luck is ruled out.

/** Whatever a test's rate of failure, three failures and three passes fall this way by chance once in 64 at most. */
const STEADY_RUNS = 3;
export const INTERMITTENT_RUNS = 20;
const MOST_RUNS = 100;
const LUCK = 0.02;

/** One test's runs on each side. It has passed in all those after. */
export interface Tally {
  before: number;
  failures: number;
  after: number;
}

/** Fisher's exact test: the chance that every failure would fall before the change if the change did nothing. */
function chanceOfLuck({ before, failures, after }: Tally): number {
  let chance = 1;
  for (let drawn = 0; drawn < failures; drawn++) chance *= (before - drawn) / (before + after - drawn);
  return chance;
}

/** The side on which the test must run next, if luck can still be ruled out and is not yet. */
export function nextStep(tally: Tally, failedAttempts: number): 'before' | 'after' | 'sure' | 'tooRare' {
  const { before, failures, after } = tally;
  if (failures === before) {
    const needed = STEADY_RUNS + Math.min(failedAttempts, 2);
    // The failure has to come back after a pass, which a cache that has become warm would not allow.
    if (after < 2) return 'after';
    return before < needed ? 'before' : after < needed ? 'after' : 'sure';
  }
  if (before < INTERMITTENT_RUNS) return after < before && failures > 1 ? 'after' : 'before';
  const luck = LUCK / (1 + failedAttempts);
  if (chanceOfLuck({ ...tally, after: MOST_RUNS }) > luck) return 'tooRare';
  return after < before || chanceOfLuck(tally) > luck ? 'after' : 'sure';
}
