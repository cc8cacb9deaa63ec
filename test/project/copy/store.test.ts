import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { clearCopies, usualFolder } from '../../../src/project/copy/store';
import { onDisk, tempFolder } from '../../support/folders';
import { isRunning, uniqueTitle } from '../../support/processes';
import { copyOf, overlay, snapshot, syncedCopyOf } from './support';

const storeOf = (copy) => dirname(dirname(onDisk(copy)));

async function idleCopy(home, { days = 0, gigabytes = 0 }) {
  const { copy } = await syncedCopyOf(tempFolder({ a: '' }), home);
  await copy.release();
  const record = join(storeOf(copy), 'size.json');
  const used = new Date(Date.now() - days * 24 * 3600_000);
  writeFileSync(record, JSON.stringify({ files: 1, bytes: gigabytes * 2 ** 30 }));
  utimesSync(record, used, used);
  return storeOf(copy);
}

it('touches nothing until the first sync, then keeps an owner-only copy at a fixed path', async () => {
  const { copy, home, sync } = copyOf(tempFolder({ a: '' }));
  const roots = copy.roots;
  expect(readdirSync(home)).toEqual([]);
  await sync();
  await copy.release();
  expect(copy.roots).toEqual(roots);
  expect(readdirSync(roots[0].folder)).toEqual(['a']);
  expect(statSync(join(home, 'copies')).mode & 0o777).toBe(0o700);
});

it('gives a second user of the workspace a spare copy, and removes it afterwards', async () => {
  const project = tempFolder({ a: 'saved' });
  const first = await syncedCopyOf(project);
  await first.print('echo mine >built');
  const second = await syncedCopyOf(project, first.home);
  expect(await second.print('ls; cat a', overlay({ a: 'second' }))).toBe('a\nsecond');
  await second.copy.release();
  expect(existsSync(storeOf(second.copy))).toBe(false);
  expect(await first.print('cat built a')).toBe('mine\nsaved');
});

it('ends the command of a Fleet that was killed, and does not wait for its lock', async () => {
  const [project, home, title] = [tempFolder({ a: 'a' }), tempFolder(), uniqueTitle()];
  const script = `
    import { PrivateCopy } from './src/project/copy/private-copy.ts';
    const [folder, home, command] = process.argv.slice(1);
    const [copy, { signal }] = [new PrivateCopy([{ name: 'p', folder }], home), new AbortController()];
    await copy.sync({ unsaved: new Map(), signal });
    await copy.run(command, { signal, timeLimitSeconds: 600 });`;
  const command = `exec -a ${title} sleep 600 & wait`;
  const holder = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script, project, home, command]);
  onTestFinished(() => void holder.kill());
  await vi.waitFor(() => expect(isRunning(title)).toBe(true), { timeout: 30_000 });
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  await vi.waitFor(() => expect(isRunning(title)).toBe(false), { timeout: 10_000 });

  const { copy, sync, print } = copyOf(project, home, true);
  const usual = usualFolder(home, [{ folder: project }], process.platform === 'linux');
  const later = new Date(Date.now() + 3600_000);
  utimesSync(`${usual}.lock`, later, later);
  await sync();
  expect(storeOf(copy)).not.toBe(usual);
  expect(await print('cat a')).toBe('a');
  await copy.release();
  utimesSync(`${usual}.lock`, 1000, 1000);
  await sync();
  expect(storeOf(copy)).toBe(usual);
});

it('evicts copies that are old, or the oldest of too many', async () => {
  const home = tempFolder();
  const copies = [];
  for (const use of [{ days: 1, gigabytes: 6 }, { days: 2, gigabytes: 6 }, { days: 3 }, { days: 15 }])
    copies.push(await idleCopy(home, use));
  await syncedCopyOf(tempFolder(), home);
  expect(copies.map(existsSync)).toEqual([true, false, true, false]);
});

it('clears the copies that are not in use, without following their links', async () => {
  const outside = tempFolder({ 'deep/precious': '1' });
  const before = snapshot(outside);
  const idle = await syncedCopyOf(tempFolder({ a: 'abc' }));
  await idle.print(`ln -s '${outside}' link`);
  await idle.copy.release();
  const busy = await syncedCopyOf(tempFolder({ b: 'b' }), idle.home);
  expect(await clearCopies(idle.home)).toEqual({ removed: 1, bytes: 3, inUse: 1 });
  expect(existsSync(storeOf(idle.copy))).toBe(false);
  expect(snapshot(outside)).toEqual(before);
  expect(await busy.print('cat b')).toBe('b');
  expect(await clearCopies(join(outside, 'none'))).toEqual({ removed: 0, bytes: 0, inUse: 0 });
});
