import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export const FLEET = join(import.meta.dirname, '../../dist/fleet.js');

/** Starts the built command line with only the API settings that `env` gives. `done` has how it ended. */
export function startFleet(args, { cwd, env, input = '', nodeArgs = [] }) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(ANTHROPIC|OPENAI|AWS|CLOUDSDK|CLOUD_ML)_|_proxy$/i.test(name),
  );
  const child = spawn(process.execPath, [...nodeArgs, FLEET, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  child.stdin.on('error', () => {}).end(input);
  const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { child, done: done.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
}

export const runFleet = (args, options) => startFleet(args, options).done;
