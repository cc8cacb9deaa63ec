import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { probeCommand } from '../../project/commands/probe-command';
import { quoteArgument } from '../../project/commands/shell';
import type { Plan, Variables } from './reporter';
import { ON_WINDOWS } from './runner';

export const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => folder && existsSync(join(folder, program)));

/** Writes a program, in a folder of its name, that starts a script of media/probes after the shell lines in `first`. */
export async function writeLauncher(
  { records }: Plan,
  name: string,
  script: string,
  { first = [], args = [join(records, 'plan.json')] }: { first?: string[]; args?: string[] } = {},
): Promise<void> {
  const start = `${probeCommand(script, args, 'exec ')} "$@"`;
  await mkdir(join(records, name));
  await writeFile(join(records, name, name), ['#!/bin/sh', ...first, start, ''].join('\n'), { mode: 0o755 });
}

/** Puts a script on the PATH in the place of a program that has no hook, for the calls that may run its tests. */
export async function standIn(plan: Plan, program: string, script: string): Promise<Variables> {
  if (ON_WINDOWS || !isOnPath(program)) return {};
  const folder = join(plan.records, program);
  const first = [
    // The real program is the next on the PATH, which may hold this folder more than once.
    `own=${quoteArgument(folder + delimiter)}`,
    'while [ "${PATH#*"$own"}" != "$PATH" ]; do PATH=${PATH%%"$own"*}${PATH#*"$own"}; done',
    `case "\${FLEET_RESULTS:+on}\${FLEET_PROBE:+on} $* " in on*" test "* | on*" t "*) ;; *) exec ${program} "$@" ;; esac`,
  ];
  await writeLauncher(plan, program, script, { first });
  return { PATH: { add: folder, separator: delimiter } };
}
