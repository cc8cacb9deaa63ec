import type { Stats } from 'node:fs';
import { lstat, lutimes, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** What a command did with the overlay's files and others that were watched, by project path. No file is in both lists. */
export interface Usage {
  /** With the time of the first read. */
  read: Map<string, number>;
  /** Deleted, brought back, or left with other bytes. */
  rewritten: string[];
}

/** A file that has been laid over the copy. With no bytes, it has been deleted. */
export interface LaidFile {
  path: string;
  file: string;
  bytes?: Buffer;
}

/** Most disks record a read only when the access time is older than the last change. */
const LONG_AGO = new Date('2000-01-01');

/** Call it last before a command, and what it returns first afterwards, or Fleet's own reads would count. */
export async function watchUsage(files: LaidFile[], others: LaidFile[] = []): Promise<() => Promise<Usage>> {
  for (const { file, bytes } of files) if (bytes) await forgetReads(file);
  const states = await Promise.all(others.map(({ file }) => forgetReads(file).catch(() => undefined)));
  return async () => {
    const usage: Usage = { read: new Map(), rewritten: [] };
    for (const [at, { path, file }] of others.entries()) {
      const stats = await lstat(file).catch(() => undefined);
      if (stats?.ctimeMs !== states[at]?.ctimeMs) usage.rewritten.push(path);
      else if (stats && stats.atime > LONG_AGO) usage.read.set(path, stats.atimeMs);
    }
    for (const { path, file, bytes } of files) {
      const stats = await lstat(file).catch(() => undefined);
      // A deleted file may have given way to a folder of the overlay.
      if (!bytes) usage.rewritten.push(...(stats && !stats.isDirectory() ? [path] : []));
      else if (!stats?.isFile() || !(await holds(file, stats.size, bytes))) usage.rewritten.push(path);
      else if (stats.atime > LONG_AGO) usage.read.set(path, stats.atimeMs);
    }
    return usage;
  };
}

async function forgetReads(file: string): Promise<Stats> {
  await lutimes(file, LONG_AGO, (await lstat(file)).mtimeMs / 1000);
  return lstat(file);
}

const holds = async (file: string, size: number, bytes: Buffer): Promise<boolean> =>
  size === bytes.length && !!(await readFile(file).catch(() => undefined))?.equals(bytes);

export async function keepsAccessTimes(folder: string): Promise<boolean> {
  const canary = { path: 'canary', file: join(folder, 'canary'), bytes: Buffer.from('canary') };
  await writeFile(canary.file, canary.bytes);
  const usage = await watchUsage([canary]);
  await readFile(canary.file);
  const { read } = await usage();
  await rm(canary.file);
  return read.size > 0;
}
