import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { asset } from '../../assets';
import { quoteArgument } from '../../project/commands/shell';
import type { Plan, Variables } from './reporter';
import { ON_WINDOWS } from './runner';

export const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => folder && existsSync(join(folder, program)));

/** Writes a program that starts a script of media/probes with Fleet's own Node, after the shell lines in `first`. */
export async function writeLauncher(
  { records }: Plan,
  name: string,
  script: string,
  first: string[] = [],
): Promise<void> {
  const command = [process.execPath, asset(`media/probes/${script}`), join(records, 'plan.json')].map(quoteArgument);
  const start = `FLEET_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 exec ${command.join(' ')} "$@"`;
  await mkdir(join(records, name));
  await writeFile(join(records, name, name), ['#!/bin/sh', ...first, start, ''].join('\n'), { mode: 0o755 });
}

/** Puts a script on the PATH in the place of a program that has no hook, for the calls that may run its tests. */
export async function standIn(plan: Plan, program: string, script: string): Promise<Variables> {
  if (ON_WINDOWS || !isOnPath(program)) return {};
  const folder = join(plan.records, program);
  await writeLauncher(plan, program, script, [
    // The real program is the next on the PATH, which may hold this folder more than once.
    `own=${quoteArgument(folder + delimiter)}`,
    'while [ "${PATH#*"$own"}" != "$PATH" ]; do PATH=${PATH%%"$own"*}${PATH#*"$own"}; done',
    `case "\${FLEET_RESULTS:+on}\${FLEET_PROBE:+on} $* " in on*" test "* | on*" t "*) ;; *) exec ${program} "$@" ;; esac`,
  ]);
  return { PATH: { add: folder, separator: delimiter } };
}
