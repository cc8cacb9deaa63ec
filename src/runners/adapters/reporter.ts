import * as z from 'zod';
import { resultSchema, type Selected } from '../../schemas/results';

/**
 * How a runner is made to report test by test. Every reporter is set up for every command, as a script may start any
 * runner. Its probe in media/probes finds the plan's JSON at `$FLEET_RESULTS`, and does nothing where that is not set.
 * A runner that begins unsets it, so that the runners which its tests start are left alone.
 */
export interface Reporter {
  prepare(plan: Plan): Variables | Promise<Variables>;
  /** For a runner whose reports need translating. Other probes append events to a `*.jsonl` file in `records`. */
  read?(plan: Plan): Promise<RunEvent[]>;
}

export interface Plan {
  /** An empty folder outside the copy, removed after the run. */
  records: string;
  /** The folders of the copy. */
  roots: string[];
  /** What to run, with absolute paths. More may run, but nothing that the command itself would leave out. */
  only?: Selected[];
  /** Only the tests' results are wanted. */
  skipsLinters?: boolean;
}

export type Narrowing = Pick<Plan, 'only' | 'skipsLinters'>;

/** `add` goes before what the variable holds, even where the command or one of its scripts sets it. */
export type Variables = Record<string, string | { add: string; separator: string }>;

/** Any text that tells one start of a runner from the others. */
const run = z.string();
/** What `$FLEET_STEP` held: the part of the command that the process belongs to. */
const step = z.string();

export const runEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('begin'), run, step, runner: z.string() }),
  z.object({ type: z.literal('end'), run }),
  /**
   * Written as `unfinished` when a test starts, and again when it ends. A later event replaces an earlier one with the
   * same run, file and `id` (by default the name), unless that one had failed with as many errors. `file` is absolute.
   * A file's result may leave its name empty. The message is raw: Fleet masks and bounds it. `at` is the disk's time, in
   * milliseconds, from a probe that reports as the tests run.
   */
  resultSchema
    .omit({ endedBy: true, needs: true })
    .extend({ type: z.literal('result'), run, id: z.string().optional(), at: z.number().optional() }),
  z.object({ type: z.literal('withdraw'), run, file: z.string().optional(), id: z.string() }),
  /** Source files that the runner looked into and did not build. */
  z.object({ type: z.literal('leftOut'), run, files: z.array(z.string()) }),
  /** A failure was hidden from its caller so that the rest would run. The command must not exit with 0. */
  z.object({ type: z.literal('deferred'), code: z.number() }),
  z.object({ type: z.literal('step'), step, parent: step.optional(), name: z.string() }),
  /** The step is several commands that could not be split. */
  z.object({ type: z.literal('holdsChain'), step }),
  z.object({ type: z.literal('start'), step }),
  z.object({ type: z.literal('exit'), step, code: z.number() }),
  /** The raw output of the one script that these steps make up. */
  z.object({ type: z.literal('printed'), steps: z.array(step), text: z.string() }),
  z.object({ type: z.literal('endedBy'), step, stack: z.string() }),
]);
export type RunEvent = z.infer<typeof runEventSchema>;
