import { t } from '@vscode/l10n';
import * as z from 'zod';
import { Refusal } from '../refusal';
import { imageSchema } from './model';

export const modeSchema = z.enum(['fix', 'orchestrate', 'advise']);
export type Mode = z.infer<typeof modeSchema>;

export const commandSchema = z.object({
  command: z.string(),
  /** A project path; the first root when absent. */
  cwd: z.string().optional(),
});
export type Command = z.infer<typeof commandSchema>;

/** What the user asked for, from whichever entry point. */
export const taskSchema = z.object({
  mode: modeSchema,
  /** The user's own words. */
  problem: z.string(),
  /** A selection, or the output of a command that failed. */
  trace: z.string().optional(),
  /** The command that failed. It runs only once it is allowed. */
  check: commandSchema.optional(),
  /** Starts the server to which the check makes a request. It runs only once it is allowed. */
  serve: z.string().optional(),
  /** A revision in which the problem was not there yet. */
  good: z.string().optional(),
  /** The commands that its command line allowed, for when it is continued. */
  allowed: z.array(z.string()).optional(),
  /** Places the editor already knows, innermost first. */
  places: z.array(z.object({ file: z.string(), line: z.number() })).optional(),
  /** Further evidence: a debugger's values, what another run ruled out. */
  notes: z.array(z.object({ title: z.string(), text: z.string() })).optional(),
  images: z.array(imageSchema).optional(),
  /** The files and folders that an Orchestrator run is confined to. */
  paths: z.array(z.string()).optional(),
});
export type Task = z.infer<typeof taskSchema>;

export const MAX_INPUT_MB = 50;
/** What UTF-16 looks like when it is read as UTF-8. */
const UTF_16_AS_BYTES = /(?:[ -~]\0){8}/;

export function refuseIfUnfit({ problem, trace = '', check, images, places }: Omit<Task, 'mode'>): void {
  if (Buffer.byteLength(problem) + Buffer.byteLength(trace) > MAX_INPUT_MB * 2 ** 20) {
    throw new Refusal(t('The input is over the limit of {0} MB. Give the part around the error.', MAX_INPUT_MB));
  }
  const mixed = [trace, problem].find((text) => text.includes('\0') && UTF_16_AS_BYTES.test(text));
  if (mixed) {
    throw new Refusal(
      t(
        'From line {0}, this text is UTF-16, as PowerShell’s >> writes it. Save all of it as UTF-8, or give only the part around the error.',
        mixed.slice(0, mixed.search(UTF_16_AS_BYTES)).split('\n').length,
      ),
    );
  }
  if (!/\S/.test(problem) && !/\S/.test(trace) && !check && !images?.length && !places?.length) {
    throw new Refusal(t('Describe the problem, or give the error that you saw.'));
  }
}
