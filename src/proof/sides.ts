import { overlayOf } from '../draft/overlay-of';
import { readObservation, type Ended } from '../round/commands';
import type { Job } from '../round/job';
import { digest } from '../runs/log';
import type { Thread } from '../runs/thread';
import type { Check } from '../schemas/proof';
import { formatSelected } from '../schemas/results';
import type { Command } from '../schemas/task';
import { blobOn, type Change, type ChangedFile, type Side } from './change/change';
import { tripwiresFor, tripwiresSchema } from './change/failing-assertions';
import type { CheckRunner } from './examine';
import { extraRuns, patienceFor, watchInCopy, type SideWatcher } from './running';
import { sameCommand } from './stages/stage';
import { afterBuilds } from './verdict/builds';
import type { CheckRun } from './verdict/facts';

/** How a check's runs are made and shown. */
export interface RunManner {
  signal: AbortSignal;
  purpose?: 'gate' | 'suite';
  /** They run first in the same copy, for a check that would otherwise test an old build. */
  builds?: Command[];
}

const purposeOf = (side: Side): 'before' | 'after' => (side === 'original' || side === 'before' ? 'before' : 'after');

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
      change.files.map((file) => ({ ...file, blob: blobOn(side, file) }));
    // A change that edits a build too has brought it up to date by hand.
    const builtFiles = change.files.flatMap(({ builtInto }) =>
      change.files.some(({ path }) => builtInto.includes(path)) ? [] : builtInto,
    );
    const run: CheckRunner['run'] = async (side, scope, nth, over = []) => {
      const entries = entriesOf(side);
      const edits = [...entries.filter(({ blob, base }) => blob !== base), ...over].map(({ path, blob }) => [
        path,
        blob,
      ]);
      const only = scope ?? check.only;
      // A first run on the unfixed code holds for every attempt. Its repeats must stand between those of this change.
      const repeat = nth ? [nth, side, attempt, change.files] : undefined;
      // The first runs have said all that a linter will.
      const skipsLinters = !!scope && (nth > 0 || over.length > 0);
      // To choose a new test file as well changes nothing on a side that lacks it.
      const chosen = only
        ?.filter(({ file }) => !entries.some(({ path, blob }) => path === file && !blob))
        .map(formatSelected)
        .sort();
      const key = digest(JSON.stringify([check.command, check.cwd, chosen, edits, change.tree, repeat, manner.builds]));
      if (!this.runs.has(key)) {
        const { evidence, baseline, round } = this.thread.state;
        const isPlain = !repeat && !edits.length && !only && !manner.builds;
        const known =
          isPlain &&
          round === 1 &&
          [evidence?.check, baseline].find((run) => sameCommand(check, run) && run?.tree === change.tree);
        const code = side === 'before' && !edits.length ? 'original' : side;
        const execution = {
          files: overlayOf(this.thread.log, [...entries, ...over]),
          watched: check.source === 'gate' ? [] : builtFiles,
          purpose: manner.purpose ?? purposeOf(side),
          patience: known
            ? undefined
            : await patienceFor(this.thread.state, check, code, () => run('after', undefined, 0)),
        } as const;
        const own = this.thread.branch(key, manner.signal);
        const built: CheckRun[] = [];
        for (const build of manner.builds ?? [])
          built.push(
            this.read(await this.job.commands.observe(own, { ...build, ...execution, isClean: !built.length })),
          );
        const { command, cwd } = check;
        const seen = this.read(
          known ||
            (await this.job.commands.observe(own, {
              command,
              cwd,
              only,
              skipsLinters,
              ...execution,
              isClean: !built.length,
            })),
        );
        this.runs.set(key, afterBuilds(seen, built));
      }
      return { ...this.runs.get(key)!, scope };
    };
    const watch: SideWatcher = (side, wants, nth) => {
      const execution = { ...check, files: overlayOf(this.thread.log, entriesOf(side)), purpose: purposeOf(side) };
      return watchInCopy(
        this.job.commands,
        this.thread.branch(`${wants}-${side}-${nth}`, manner.signal),
        execution,
        wants,
      );
    };
    return {
      run,
      ...extraRuns(this.thread.state, check, run, watch),
      emptied: (paths) => paths.map((path) => ({ path, blob: this.thread.log.store(Buffer.from('\n')) })),
      tripwiresFor: (failures) =>
        this.thread.remember('tripwires', tripwiresSchema, () =>
          tripwiresFor(failures, change.files, this.job.draft.project, this.thread.log),
        ),
    };
  }

  private read({ result: { ending, seconds, output, digest }, seen }: Ended): CheckRun {
    const started = ending !== 'unstartable';
    return {
      ...(started && seen ? readObservation(this.thread.log, seen) : { results: [] }),
      started,
      seconds,
      output,
      digest,
    };
  }
}
