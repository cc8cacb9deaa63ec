import * as z from 'zod';
import { needSchema } from './access';

/** One thing that a command was seen to do. No two results of a run share their kind, file and name. */
export const resultSchema = z.object({
  /**
   * A `file` is a test file or package that could not load, or that failed outside any test.
   * A `step` is a part of the command that is judged by its exit status alone.
   */
  kind: z.enum(['test', 'file', 'step']),
  /** A project path. */
  file: z.string().optional(),
  /** A test's suites and title, joined by ` > `, or a step's text. The same from run to run. */
  name: z.string(),
  /** A test that passed only on a retry has failed. One that is expected to fail is skipped. */
  status: z.enum(['passed', 'failed', 'skipped', 'unfinished']),
  /** The error and its first frames in the project, or the end of a step's output. Bounded, with secrets masked. */
  message: z.string().optional(),
  /** How many errors a test had, if more than one, as when its teardown fails too. */
  errors: z.number().optional(),
  /** It failed because the sandbox refused it these. */
  needs: z.array(needSchema).optional(),
  /** It failed or was skipped for no stated reason, and the sandbox may have refused it these. */
  mayNeed: z.array(needSchema).optional(),
  /** Where a plain Node script called `process.exit(0)`, or threw an error that was swallowed. Innermost first. */
  endedBy: z.array(z.object({ file: z.string(), line: z.number() })).optional(),
});
export type Result = z.infer<typeof resultSchema>;

/** A whole test file, or one test as its result names it. */
export const selectedSchema = resultSchema.pick({ file: true, name: true }).partial();
export type Selected = z.infer<typeof selectedSchema>;

export const formatSelected = ({ file, name }: Selected): string =>
  [...new Set([file, name])].filter(Boolean).join(' > ');

/** What Fleet saw of one command besides its output. It is stored as a blob, as a suite has many results. */
export const observationSchema = z.object({
  results: z.array(resultSchema),
  /** A step that failed and could not be split, so that commands within it may not have run. */
  stoppedIn: z.string().optional(),
  /** Which of the changed files it read, and which it overwrote. Absent where the disk cannot tell. */
  usage: z.object({ read: z.array(z.string()), rewritten: z.array(z.string()) }).optional(),
});
export type Observation = z.infer<typeof observationSchema>;

export const hasFailed = (status?: string): boolean => status === 'failed' || status === 'unfinished';
