import type { RunLog } from '../runs/log';
import { succeeded, type CommandResult } from '../schemas/command-result';
import type { Trial } from '../schemas/documents';

/** A check this quick is repeated, within the time allowed for repeats. */
const QUICK_SECONDS = 5;
const REPEAT_SECONDS = 30;
const STEADY_RUNS = 3;
const INTERMITTENT_RUNS = 20;
const MOST_RUNS = 100;
/** A clean run after the change counts as proof only if luck would give one less often than this. */
const LUCK = 0.02;

export const isIntermittent = ({ runs, failures }: Trial): boolean => failures > 0 && failures < runs;

/** Fisher's exact test: the chance that every failure would fall before the change if the change did nothing. */
function chanceOfLuck({ runs, failures }: Trial, cleanRuns: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < failures; drawn++) chance *= (runs - drawn) / (runs + cleanRuns - drawn);
  return chance;
}

export const rulesOutLuck = (before: Trial, cleanRuns: number): boolean =>
  !isIntermittent(before) || chanceOfLuck(before, cleanRuns) <= LUCK;

/** On the unfixed code: a failure must show itself steady, and one that was expected gets every chance to appear. */
export const wantsMoreBefore =
  (shouldFail: boolean) =>
  (trial: Trial): boolean => {
    if (isIntermittent(trial) || (shouldFail && !trial.failures)) return trial.runs < INTERMITTENT_RUNS;
    return trial.failures > 0 && trial.runs < STEADY_RUNS;
  };

/** On the changed code: as often as before, and on until luck is ruled out. */
export const wantsMoreAfter =
  (before: Trial) =>
  (trial: Trial): boolean => {
    if (!before.failures) return false;
    if (!isIntermittent(before)) return !trial.failures && trial.runs < before.runs;
    const canStillProve = !trial.failures && rulesOutLuck(before, MOST_RUNS);
    return trial.runs < before.runs || (canStillProve && !rulesOutLuck(before, trial.runs));
  };

/** Runs a check as often as is wanted and affordable. `first` is a run that has already been made. */
export async function runTrial(
  log: RunLog,
  run: () => Promise<CommandResult>,
  wantsMore: (trial: Trial) => boolean,
  first?: CommandResult,
): Promise<Trial> {
  const results = [first ?? (await run())];
  for (;;) {
    const failed = results.filter((result) => !succeeded(result));
    const seconds = results.reduce((sum, result) => sum + result.seconds, 0);
    const started = results[0]!.ending !== 'unstartable';
    const trial = { runs: results.length, failures: failed.length, started, seconds, output: '' };
    const isAffordable = seconds / results.length < QUICK_SECONDS && seconds < REPEAT_SECONDS;
    const next = started && isAffordable && wantsMore(trial) ? await run() : undefined;
    if (!next || next.ending === 'unstartable')
      return { ...trial, output: log.store(Buffer.from((failed[0] ?? results[0]!).output || '\n')) };
    results.push(next);
  }
}
