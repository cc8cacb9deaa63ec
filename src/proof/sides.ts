import * as z from 'zod';
import { overlayOf } from '../draft/overlay-of';
import { runWatched } from '../evidence/running/watch';
import type { Patience } from '../project/commands/patience';
import type { Overlay } from '../project/copy/private-copy';
import { readObservation, type Ended } from '../round/commands';
import type { Job } from '../round/job';
import { digest } from '../runs/log';
import type { RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import { succeeded, type CommandResult } from '../schemas/command-result';
import type { Check } from '../schemas/proof';
import { hasFailed } from '../schemas/results';
import { sightOf, type Measure } from '../schemas/sights';
import type { Command } from '../schemas/task';
import { SIDES, type Change, type ChangedFile, type Side } from './change/change';
import { tripwiresFor, tripwiresSchema } from './change/failing-assertions';
import type { CheckRunner } from './examine';
import { sameCommand } from './stages/stage';
import type { CheckRun, Measured } from './verdict/facts';

/** How a check's runs are made and shown. */
export interface RunManner {
  signal: AbortSignal;
  purpose?: 'gate' | 'suite';
  /** Runs first in the same copy, for a check that would otherwise test an old build. */
  build?: Command;
}

const HANG = { times: 4, leastSeconds: 2, silentSeconds: 20 };

const measuredSchema = z.object({ amount: z.number(), output: z.string() });

const purposeOf = (side: Side): 'before' | 'after' => (side === 'original' || side === 'before' ? 'before' : 'after');

/** What the problem is too much of, where the user's check shows it and yet passes. A follow-up cannot borrow that proof. */
export function measureOf({ evidence, provenEarlier }: RunState): Measure | undefined {
  const isOpen = evidence?.check && succeeded(evidence.check.result) && !provenEarlier.includes(evidence.check.command);
  return isOpen ? sightOf('profile', evidence.evidence.sights)?.measure : undefined;
}

/** Runs checks on the sides of a change. A run is a step named by what it runs, so none is made twice. */
export class Sides {
  private readonly runs = new Map<string, CheckRun>();

  constructor(
    private readonly thread: Thread,
    private readonly job: Pick<Job, 'commands' | 'draft'>,
  ) {}

  /** `attempt` tells one try at a change from the next. */
  runnerFor(change: Change, attempt: number, check: Check, manner: RunManner): CheckRunner {
    const entriesOf = (side: Side): (ChangedFile & { blob: string | null })[] =>
      change.files.map((file) => ({ ...file, blob: file[SIDES[side]] }));
    const run: CheckRunner['run'] = async (side, scope, nth, over = []) => {
      const entries = entriesOf(side);
      const edits = [...entries.filter(({ blob, base }) => blob !== base), ...over].map(({ path, blob }) => [
        path,
        blob,
      ]);
      const only = scope ?? check.only;
      // A first run on the unfixed code holds for every attempt. Its repeats must stand between those of this change.
      const repeat = nth ? [nth, side, attempt, change.files] : undefined;
      const key = digest(JSON.stringify([check.command, check.cwd, only, edits, change.tree, repeat, manner.build]));
      if (!this.runs.has(key)) {
        const { evidence, baseline, round } = this.thread.state;
        const isPlain = !repeat && !edits.length && !only && !manner.build;
        const known =
          isPlain &&
          round === 1 &&
          [evidence?.check, baseline].find((run) => sameCommand(check, run) && run?.tree === change.tree);
        const execution = {
          files: overlayOf(this.thread.log, [...entries, ...over]),
          purpose: manner.purpose ?? purposeOf(side),
          patience: known ? undefined : await this.patienceFor(side, check, () => run('after', undefined, 0)),
        } as const;
        const own = this.thread.branch(key, manner.signal);
        const built =
          manner.build && this.read(await this.job.commands.observe(own, { ...manner.build, ...execution }));
        const { command, cwd } = check;
        const seen = this.read(
          known || (await this.job.commands.observe(own, { command, cwd, only, ...execution, isClean: !built })),
        );
        this.runs.set(key, built ? { ...seen, usage: built.usage } : seen);
      }
      return { ...this.runs.get(key)!, scope };
    };
    const time: CheckRunner['measure'] = async (side, nth) => {
      const { results, seconds, output } = await run(side, undefined, -nth);
      return { amount: results.some(({ status }) => hasFailed(status)) ? 0 : seconds, output };
    };
    const memory: CheckRunner['measure'] = (side, nth) =>
      this.peakOf(
        check,
        { files: overlayOf(this.thread.log, entriesOf(side)), purpose: purposeOf(side) },
        this.thread.branch(`peak-${side}-${nth}`, manner.signal),
      );
    const measure =
      !check.only && sameCommand(check, this.thread.state.evidence?.check) && measureOf(this.thread.state);
    return {
      run,
      measure: measure ? { time, memory }[measure] : undefined,
      emptied: (paths) => paths.map((path) => ({ path, blob: this.thread.log.store(Buffer.from('\n')) })),
      tripwiresFor: (failures) =>
        this.thread.remember('tripwires', tripwiresSchema, () =>
          tripwiresFor(failures, change.files, this.job.draft.project, this.thread.log),
        ),
    };
  }

  /**
   * Where the problem is a hang, nobody should sit through it again. The unfixed code gets several times as long as the
   * changed code took, so that a check which is merely slow on both sides is no proof.
   */
  private async patienceFor(
    side: Side,
    check: Check,
    after: () => Promise<CheckRun>,
  ): Promise<Partial<Patience> | undefined> {
    const { evidence } = this.thread.state;
    const hang = sightOf('hang', evidence?.evidence.sights);
    if (!hang || check.source === 'gate') return undefined;
    if (purposeOf(side) === 'after') {
      const silence = {
        seconds: Math.max(HANG.silentSeconds, HANG.times * hang.seconds),
        isStuck: () => Promise.resolve(true),
      };
      return sameCommand(check, evidence?.check) ? { silence } : undefined;
    }
    const { seconds, results } = await after();
    const hangsStill = results.some(({ status }) => status === 'unfinished');
    return {
      timeLimitSeconds: hangsStill ? hang.seconds : Math.max(HANG.leastSeconds, HANG.times * seconds),
      extend: undefined,
    };
  }

  /** The most that any one of its processes held. */
  private peakOf(
    check: Check,
    execution: { files: Overlay; purpose: 'before' | 'after' },
    thread: Thread,
  ): Promise<Measured> {
    const { commands } = this.job;
    const { serve } = thread.state.evidence!;
    return thread.remember('peak', measuredSchema, async (inner) => {
      const run = (command: string, env: Record<string, string>): Promise<CommandResult> =>
        commands.run(inner, { ...execution, command, cwd: check.cwd, env, serve, isClean: true });
      const { result, samples } = await runWatched({ ...check, copyRoots: await commands.copyRoots(), run }, 'peak');
      const amount = succeeded(result) ? Math.max(0, ...samples.map(({ weight }) => weight)) : 0;
      return { amount, output: result.output };
    });
  }

  private read({ result: { ending, seconds, output }, seen }: Ended): CheckRun {
    const started = ending !== 'unstartable';
    return {
      ...(started && seen ? readObservation(this.thread.log, seen) : { results: [] }),
      started,
      seconds,
      output,
    };
  }
}
