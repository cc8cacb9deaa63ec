import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runCommand } from '../../src/project/commands/run-command';
import { observe } from '../../src/runners/observe';
import { CACHE } from '../editor/harness/tools';

// The Maven extension is compiled into Fleet's data folder, and the user's own is left alone.
process.env.FLEET_HOME = join(CACHE, 'home');

/** Observes a command in a folder that keeps its builds from run to run. With `killAt`, that file ends it. */
export function observeInPlace(folder, command, { only, killAt } = {}) {
  const limits = {
    signal: new AbortController().signal,
    timeLimitSeconds: killAt ? 0.2 : 100,
    extend: async () => killAt && !existsSync(join(folder, killAt)),
  };
  const same = (text) => text;
  const run = (command, env) =>
    runCommand(command, { cwd: folder, env: { ...process.env, NO_COLOR: '1', ...env } }, limits, same);
  return observe({ command, copyRoots: [{ name: 'project', folder }], only }, run, same);
}

/** Each result's status, by its name. */
export const statuses = ({ results }, kind = 'test') =>
  Object.fromEntries(results.filter((result) => result.kind === kind).map(({ name, status }) => [name, status]));

export const named = ({ results }, name) => results.find((result) => result.name === name);
