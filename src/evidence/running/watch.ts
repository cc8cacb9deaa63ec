// Runs a check under the probes that sample it from within. Whatever they watch for, what they write is stacks.
import { delimiter, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { asset } from '../../assets';
import type { Patience } from '../../project/commands/patience';
import { probeCommand } from '../../project/commands/probe-command';
import { isWindows } from '../../project/commands/shell';
import { toProjectPath, type Root } from '../../project/roots';
import { preloading } from '../../runners/adapters/node-probes';
import type { Variables } from '../../runners/adapters/reporter';
import { isOnPath } from '../../runners/adapters/shim';
import { readRecords, withProbes, withRecords } from '../../runners/probes';
import type { RunnableCheck } from '../../runners/runnable-check';
import type { CommandResult } from '../../schemas/command-result';

export const sampleSchema = z.object({
  /** Samples of one thread have the same. */
  thread: z.string().optional(),
  /** The error, or what the thread waits for. */
  note: z.string().optional(),
  /** Seconds or bytes. */
  weight: z.number().default(0),
  /** Innermost first. */
  frames: z.array(
    z.object({ file: z.string(), line: z.number(), values: z.record(z.string(), z.string()).optional() }),
  ),
});
export type Sample = z.infer<typeof sampleSchema>;

/**
 * `hang` samples while a file named `look` is among the records. `peak` gives each process's most memory, and `unsettled`
 * the promises that Node left open when it had nothing more to do.
 */
export type Watch = 'hang' | 'crash' | 'time' | 'memory' | 'peak' | 'unsettled';

const LIBRARY = /(^|\/)(node_modules|vendor|site-packages)\//;

export const watchers = (wants: Watch, records: string, roots: Root[]): Variables[] => [
  preloading('watch.cjs'),
  { PYTHONPATH: { add: asset('media/probes/python'), separator: delimiter } },
  wants === 'crash' ? { PYTEST_PLUGINS: { add: 'fleet_watch', separator: ',' } } : {},
  { FLEET_WATCH: JSON.stringify({ wants, records, roots: roots.map(({ folder }) => folder) }) },
];

/** Go's probe is built into the program. Any -count keeps Go from replaying a test's cached result. */
function goWatcher(records: string): Variables {
  if (isWindows() || !isOnPath('go')) return {};
  const flags = `-count=1 -overlay=${join(records, 'watched.json')}`;
  return { FLEET_PRELUDE: probeCommand('go/watch.cjs'), GOFLAGS: { add: flags, separator: ' ' } };
}

/** With only the project's own frames, by their project paths. */
export const inProject = (sample: Sample, roots: Root[]): Sample => ({
  ...sample,
  frames: sample.frames.flatMap((frame) => {
    const file = isAbsolute(frame.file) && toProjectPath(roots, frame.file);
    return file && !LIBRARY.test(file) ? { ...frame, file } : [];
  }),
});

export const readSamples = async (records: string, roots: Root[]): Promise<Sample[]> =>
  (await readRecords(records, sampleSchema)).map((sample) => inProject(sample, roots));

export function runWatched(
  check: Pick<RunnableCheck, 'command' | 'copyRoots' | 'run'>,
  wants: Watch,
  patienceFor?: (records: string) => Partial<Patience>,
): Promise<{ result: CommandResult; samples: Sample[] }> {
  return withRecords(async (records) => {
    const probes = [...watchers(wants, records, check.copyRoots), goWatcher(records)];
    const result = await check.run(...withProbes(check.command, records, probes), patienceFor?.(records));
    return { result, samples: await readSamples(records, check.copyRoots) };
  });
}
