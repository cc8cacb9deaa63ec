import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Obstacle } from '../../schemas/access';
import { ISOLATION } from './bubblewrap';
import { SANDBOX_EXEC } from './seatbelt';

/** `canOverlay`: it can show a folder as writable and throw the writes away. */
export type SandboxTool = { name: 'bubblewrap'; program: string; canOverlay: boolean } | { name: 'seatbelt' };

const run = (program: string, ...args: string[]): Promise<unknown> =>
  promisify(execFile)(program, args, { timeout: 10_000 });

let found: SandboxTool | Obstacle | undefined;

/** Starts a sandbox to see that it works. Only success is remembered, as the user may install one at any time. */
export async function findSandbox(): Promise<SandboxTool | Obstacle> {
  if (process.platform !== 'linux' && process.platform !== 'darwin') return 'unsupported';
  if (typeof found !== 'object')
    found = await (process.platform === 'linux' ? tryBubblewrap() : trySeatbelt()).catch(() => 'restricted' as const);
  return found;
}

async function tryBubblewrap(): Promise<SandboxTool | Obstacle> {
  // Found once, and never in a project's own folders, which come first on a command's PATH.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((each) => isAbsolute(each) && !each.includes('node_modules'));
  const program = folders.map((folder) => join(folder, 'bwrap')).find(existsSync) ?? '';
  if (!program) return 'notInstalled';
  const start = (...more: string[]): Promise<unknown> => run(program, ...ISOLATION, ...more, '/bin/sh', '-c', '');
  const canOverlay = await start('--overlay-src', import.meta.dirname, '--tmp-overlay', '/tmp').then(
    () => true,
    () => start().then(() => false),
  );
  return { name: 'bubblewrap', program, canOverlay };
}

async function trySeatbelt(): Promise<SandboxTool> {
  await run(SANDBOX_EXEC, '-p', '(version 1)(allow default)', '/usr/bin/true');
  return { name: 'seatbelt' };
}
