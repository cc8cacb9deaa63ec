import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { PrivateCopy } from '../../../src/project/copy/private-copy';
import { tempFolder } from '../../support/folders';
import { sh } from '../shell';

const never = new AbortController().signal;

/** A copy of one folder or several, with the options that most tests want filled in. */
export function copyOf(folders, home = tempFolder(), isSandboxed = false) {
  const roots = [folders].flat().map((folder) => ({ name: basename(folder), folder }));
  const copy = new PrivateCopy(roots, home, { wantsSandbox: isSandboxed });
  onTestFinished(() => copy.release());
  const usual = { unsaved: new Map(), signal: never, confirmLarge: async () => true };
  const sync = (options = {}) => copy.sync({ ...usual, ...options });
  const restore = (options = {}) => copy.restore({ ...usual, ...options });
  const run = (command, options = {}) => copy.run(command, { signal: never, timeLimitSeconds: 50, ...options });
  /** The output of a command that must succeed. */
  const print = async (command, options = {}) => {
    const result = await run(command, options);
    expect(result, result.output).toMatchObject({ ending: 'exited', exitCode: 0 });
    return result.output.trim();
  };
  return { copy, home, sync, restore, run, print };
}

export async function syncedCopyOf(folders, home?, isSandboxed?) {
  const made = copyOf(folders, home, isSandboxed);
  await made.sync();
  return made;
}

export const sandboxedCopyOf = (folders) => syncedCopyOf(folders, undefined, true);

export const overlay = (files) => ({
  files: new Map(Object.entries(files).map(([path, to]) => [path, typeof to === 'string' ? Buffer.from(to) : to])),
});

/** Every name, mode, link target and byte under a folder. */
export function snapshot(path) {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
  if (stats.isFile()) return `${stats.mode} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`;
  return Object.fromEntries(readdirSync(path).map((name) => [name, snapshot(join(path, name))]));
}

/** A process that has ended but that nobody has yet waited for counts as gone. */
export const expectGone = (pid) =>
  vi.waitFor(() => expect(sh('.', `ps -o stat= -p ${Number(pid)} || true`)).toMatch(/^(Z.*)?$/), { timeout: 10_000 });
