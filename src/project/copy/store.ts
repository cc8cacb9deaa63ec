import { createHash } from 'node:crypto';
import { chmod, mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import lockfile from 'proper-lockfile';
import * as z from 'zod';
import { errorCode, Refusal } from '../../refusal';
import { realPath } from '../disk';
import type { Root } from '../roots';
import { treesAround } from '../trees';
import { DiskThread } from './disk-thread';
import type { Size } from './sources';

const MAX_IDLE_MS = 14 * 24 * 3600_000;
const MAX_IDLE_BYTES = 10 * 2 ** 30;
/** A holder renews its lock twice in this time, so an older lock belongs to one that was killed. */
const STALE_LOCK_MS = 10_000;

const COPY_NAME = /^[0-9a-f]{12}(-\d+)?$/;
const isSpare = (folder: string): boolean => /-\d+$/.test(folder);

/** What a copy's folder keeps from one sync to the next, beside the files. */
export const [SIZE, MANIFEST, CACHES] = ['size.json', 'manifest', 'caches'];

const sizeSchema = z.object({ files: z.number(), bytes: z.number() });

/** The right to use one copy's folder. */
export interface Lease {
  folder: string;
  /** Aborts when another process has taken the copy over, as it may while this one is suspended. */
  lost: AbortSignal;
  thread: DiskThread;
  release(): Promise<void>;
}

const copiesIn = (home: string): string => join(realPath(home), 'copies');

/** The usual copy, which a monorepo's packages share. Its path stays the same, so that tools' caches keep working. */
export function usualFolder(home: string, roots: Root[], isMounted = false): string {
  // A mounted copy has other paths in its files.
  const hash = createHash('sha256').update(JSON.stringify([isMounted, treesAround(roots.map((root) => root.folder))]));
  return join(copiesIn(home), hash.digest('hex').slice(0, 12));
}

/** Locks the workspace's copy or, while that is in use, a spare that is removed on release. */
export async function leaseCopy(home: string, roots: Root[], isMounted = false): Promise<Lease> {
  await mkdir(copiesIn(home), { recursive: true, mode: 0o700 });
  await chmod(copiesIn(home), 0o700);
  const usual = usualFolder(home, roots, isMounted);
  let lease = await tryLock(usual);
  for (let spare = 1; !lease; spare++) lease = await tryLock(`${usual}-${spare}`);
  await mkdir(lease.folder, { recursive: true, mode: 0o700 });
  const held = lease;
  return isSpare(held.folder) ? { ...held, release: () => discard(held) } : held;
}

/** The size of a copy when it was last complete. */
export async function recordedSize(folder: string): Promise<Size | undefined> {
  try {
    return sizeSchema.parse(JSON.parse(await readFile(join(folder, SIZE), 'utf8')));
  } catch {
    return undefined;
  }
}

export const recordSize = (folder: string, { files, bytes }: Size): Promise<void> =>
  writeFile(join(folder, SIZE), JSON.stringify({ files, bytes }));

/** Removes every copy that is not in use. */
export async function clearCopies(home: string): Promise<{ removed: number; bytes: number; inUse: number }> {
  const cleared = { removed: 0, bytes: 0, inUse: 0 };
  for (const { folder, bytes } of await listCopies(home)) {
    if (await removeIfIdle(folder)) {
      cleared.removed++;
      cleared.bytes += bytes;
    } else cleared.inUse++;
  }
  return cleared;
}

/** Removes abandoned spares, copies long unused, and the oldest of those that together take too much room. */
export async function evictCopies(home: string, current: string, signal: AbortSignal): Promise<void> {
  let keptBytes = 0;
  for (const { folder, bytes, usedMs } of await listCopies(home)) {
    if (folder === current) continue;
    const isStale = isSpare(folder) || Date.now() - usedMs > MAX_IDLE_MS;
    if (!isStale && keptBytes + bytes <= MAX_IDLE_BYTES) keptBytes += bytes;
    // One that cannot be removed, say for files that a container left, must not hold up another workspace.
    else await removeIfIdle(folder, signal).catch(() => signal.throwIfAborted());
  }
}

/** The most recently used first. */
async function listCopies(home: string): Promise<{ folder: string; bytes: number; usedMs: number }[]> {
  const names = await readdir(copiesIn(home)).catch(() => []);
  const copies = names
    .filter((name) => COPY_NAME.test(name))
    .map(async (name) => {
      const folder = join(copiesIn(home), name);
      const used = await stat(join(folder, SIZE)).catch(() => undefined);
      return { folder, bytes: (await recordedSize(folder))?.bytes ?? 0, usedMs: used?.mtimeMs ?? 0 };
    });
  return (await Promise.all(copies)).sort((a, b) => b.usedMs - a.usedMs);
}

async function removeIfIdle(folder: string, signal?: AbortSignal): Promise<boolean> {
  const lease = await tryLock(folder);
  if (lease) await discard(lease, signal);
  return lease !== undefined;
}

async function discard(lease: Lease, signal?: AbortSignal): Promise<void> {
  try {
    if (!lease.lost.aborted) await lease.thread.run('remove', lease.folder, signal);
  } finally {
    await lease.release();
  }
}

async function tryLock(folder: string): Promise<Lease | undefined> {
  const lost = new AbortController();
  try {
    const unlock = await lockfile.lock(folder, {
      realpath: false,
      stale: STALE_LOCK_MS,
      onCompromised: () => lost.abort(new Refusal(t('Another Fleet took over the private copy. Try again.'))),
    });
    const thread = new DiskThread();
    const release = async (): Promise<void> => {
      await thread.close();
      if (!lost.signal.aborted) await unlock();
    };
    return { folder, lost: lost.signal, thread, release };
  } catch (error) {
    if (errorCode(error) === 'ELOCKED') return undefined;
    throw error;
  }
}
