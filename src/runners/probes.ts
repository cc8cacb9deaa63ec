import { mkdtemp, readdir, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type * as z from 'zod';
import { asset, requireShipped } from '../assets';
import type { Variables } from './adapters/reporter';

/** The probes rewrite the scripts that a command starts, so Fleet rewrites the command itself with their code. */
export const shellProbe = (): {
  keepingVariables(command: string, separators: Record<string, string>): string;
  planSteps(command: string, records: string): { command: string; step: string };
} => requireShipped(asset('media/probes/shell.cjs')) as ReturnType<typeof shellProbe>;

/** Lends a folder for the probes to write in. */
export async function withRecords<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'fleet-probes-')));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The command and the environment that load these probes. */
export function withProbes(
  command: string,
  records: string,
  probes: Variables[],
): [command: string, env: Record<string, string>] {
  // The sandbox lets the command write there.
  const env: Record<string, string> = { FLEET_RECORDS: records };
  const separators: Record<string, string> = {};
  for (const [name, value] of probes.flatMap((variables) => Object.entries(variables))) {
    const held = env[name] ?? process.env[name];
    if (typeof value === 'string') env[name] = value;
    else {
      separators[name] = value.separator;
      env[name] = held?.includes(value.add) ? held : [value.add, held].filter(Boolean).join(value.separator);
    }
  }
  return [shellProbe().keepingVariables(command, separators), { ...env, FLEET_KEPT: JSON.stringify(separators) }];
}

/** The lines of the folder's `*.jsonl` files. A process that was killed may have left half of one. */
export async function readRecords<T>(folder: string, schema: z.ZodType<T>): Promise<T[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith('.jsonl')).sort();
  const texts = await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')));
  return texts
    .flatMap((text) => text.split(/\n+/))
    .flatMap((line) => {
      try {
        return [schema.parse(JSON.parse(line))];
      } catch {
        return [];
      }
    });
}
