import { createHash } from 'node:crypto';
import { lstat, mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { CACHES, type Lease } from './store';

const uid = process.getuid?.();
const JEST_CACHE = uid === undefined ? 'jest' : `jest_${uid.toString(36)}`;
export const GO_CACHE = 'go-build';
/** Caches of compiled code that check each entry against its source. */
const SAFE_CACHES = [JEST_CACHE, GO_CACHE, 'node-compile-cache', ...(uid === undefined ? [] : [`tsx-${uid}`])];

export const cachesOf = ({ folder }: Lease): string[] => SAFE_CACHES.map((name) => join(folder, CACHES, name));

/** Lends a temporary folder that holds nothing but links to the copy's safe caches. */
export async function withTempFolder<T>(lease: Lease, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await createTempFolder(lease);
  try {
    for (const cache of cachesOf(lease)) {
      await mkdir(cache, { recursive: true });
      await symlink(cache, join(folder, basename(cache)), 'junction');
    }
    await forgetTestOrder(join(folder, JEST_CACHE));
    return await work(folder);
  } finally {
    await discard(folder, lease);
  }
}

/** In the system's own, since a socket's path must be short. A steady name keeps output and cache keys steady. */
async function createTempFolder(lease: Lease): Promise<string> {
  const usual = join(tmpdir(), `fleet-${createHash('sha256').update(lease.folder).digest('hex').slice(0, 8)}`);
  // One that a killed Fleet left is cleared. Another user's is never entered.
  const left = await lstat(usual).catch(() => undefined);
  if (left && left.uid === (uid ?? left.uid)) await discard(usual, lease);
  return mkdir(usual, { mode: 0o700 }).then(
    () => usual,
    () => mkdtemp(join(tmpdir(), 'fleet-')),
  );
}

/** Files that cannot be removed, as a container may leave, must not cost the command its result. */
const discard = (folder: string, lease: Lease): Promise<void> =>
  lease.thread.run('remove', folder).catch(() => undefined);

/** Jest starts with the files that failed last time. */
async function forgetTestOrder(cache: string): Promise<void> {
  for (const name of await readdir(cache)) if (name.startsWith('perf-cache-')) await rm(join(cache, name));
}
