// What a proof does otherwise where the problem is a hang, or too much time or memory.
import * as z from 'zod';
import { hangIn, MAX_WORDS } from '../evidence/running/complaints';
import { runWatched, sampleSchema, type Watch } from '../evidence/running/watch';
import type { Patience } from '../project/commands/patience';
import type { Overlay } from '../project/copy/private-copy';
import type { Commands } from '../round/commands';
import { pathsIn } from '../runners/command-line';
import type { RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import { commandResultSchema, succeeded, type CommandResult } from '../schemas/command-result';
import type { Check } from '../schemas/proof';
import { hasFailed } from '../schemas/results';
import { sightOf, type Measure } from '../schemas/sights';
import type { Command } from '../schemas/task';
import { shorten } from '../text';
import type { Side } from './change/change';
import type { CheckRunner } from './examine';
import { sameCommand } from './stages/stage';
import type { CheckRun } from './verdict/facts';

const HANG = { times: 4, leastSeconds: 2, unseenSeconds: 5, silentSeconds: 20 };

const watchedSchema = z.object({ result: commandResultSchema, samples: z.array(sampleSchema) });
type Watched = z.infer<typeof watchedSchema>;
export type SideWatcher = (side: Side, wants: Watch, nth: number) => Promise<Watched>;

/** What the problem is too much of, where the user's check shows it and yet passes. A follow-up cannot borrow that proof. */
export function measureOf({ evidence, provenEarlier }: RunState): Measure | undefined {
  const isOpen = evidence?.check && succeeded(evidence.check.result) && !provenEarlier.includes(evidence.check.command);
  return isOpen ? sightOf('profile', evidence.evidence.sights)?.measure : undefined;
}

/**
 * Nobody should sit through a hang again. The unfixed code gets several times as long as the changed code took, so that a
 * check which is merely slow on both sides is no proof.
 */
export async function patienceFor(
  { evidence, task }: RunState,
  check: Check,
  side: Side,
  after: () => Promise<CheckRun>,
): Promise<Partial<Patience> | undefined> {
  const hang = sightOf('hang', evidence?.evidence.sights);
  if (check.source === 'gate') return undefined;
  if (!hang) {
    // From a report alone, the new tests are the first to meet it.
    if (side !== 'before' || hangIn(shorten(task.problem, MAX_WORDS)) === 'unmentioned') return undefined;
    return { timeLimitSeconds: Math.max(HANG.unseenSeconds, HANG.times * (await after()).seconds), extend: undefined };
  }
  if (side === 'after' || side === 'fixOnly') {
    const seconds = Math.max(HANG.silentSeconds, HANG.times * hang.seconds);
    return sameCommand(check, evidence?.check)
      ? { silence: { seconds, isStuck: () => Promise.resolve(true) } }
      : undefined;
  }
  const { seconds, results } = await after();
  const hangsStill = results.some(({ status }) => status === 'unfinished');
  return {
    timeLimitSeconds: hangsStill ? hang.seconds : Math.max(HANG.leastSeconds, HANG.times * seconds),
    extend: undefined,
  };
}

/** Only the command that showed the problem has any. */
export function extraRuns(
  state: RunState,
  check: Check,
  run: CheckRunner['run'],
  watch: SideWatcher,
): Pick<CheckRunner, 'measure' | 'dropsOut'> {
  if (check.only || !sameCommand(check, state.evidence?.check)) return {};
  const time: CheckRunner['measure'] = async (side, nth) => {
    const { results, seconds, output, digest } = await run(side, undefined, -nth);
    return { amount: results.some(({ status }) => hasFailed(status)) ? 0 : seconds, output, digest };
  };
  const memory: CheckRunner['measure'] = async (side, nth) => {
    const { result, samples } = await watch(side, 'peak', nth);
    return {
      amount: succeeded(result) ? Math.max(0, ...samples.map(({ weight }) => weight)) : 0,
      output: result.output,
      digest: result.digest,
    };
  };
  const scripts = pathsIn(check);
  const dropsOut = async (): Promise<boolean> =>
    (await watch('after', 'unsettled', 0)).samples.some(({ frames }) => scripts.includes(frames[0]?.file ?? ''));
  const measure = measureOf(state);
  return {
    measure: measure && { time, memory }[measure],
    dropsOut: sightOf('hang', state.evidence!.evidence.sights) && dropsOut,
  };
}

export function watchInCopy(
  commands: Commands,
  thread: Thread,
  { command, cwd, files, purpose }: Command & { files: Overlay; purpose: 'before' | 'after' },
  wants: Watch,
): Promise<Watched> {
  return thread.remember('watched', watchedSchema, async (inner) => {
    const { serve } = thread.state.evidence!;
    const run = (command: string, env: Record<string, string>): Promise<CommandResult> =>
      commands.run(inner, { command, cwd, files, purpose, env, serve, isClean: true });
    return runWatched({ command, copyRoots: await commands.copyRoots(), run }, wants);
  });
}
