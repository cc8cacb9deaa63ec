import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from '../refusal';

export const lstat = (path: string): fs.Stats | undefined => fs.lstatSync(path, { throwIfNoEntry: false });

/** Deletes whatever is there, read-only folders too. A link or junction is removed and never followed. */
export function remove(path: string): void {
  const stats = lstat(path);
  if (!stats) return;
  if (!stats.isDirectory()) return fs.unlinkSync(path);
  makeWritable(path, stats);
  for (const name of fs.readdirSync(path)) remove(join(path, name));
  fs.rmSync(path, { recursive: true, maxRetries: 3 });
}

export function makeWritable(folder: string, { mode }: fs.Stats): void {
  if ((mode & 0o700) !== 0o700) fs.chmodSync(folder, mode | 0o700);
}

export function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Gives undefined for a file that has just gone or that the user may not read, as no command could read it either. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|EACCES|EPERM|EBUSY|ELOOP)$/.test(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** The path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  const real = ifReadable(() => fs.realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}

const buffer = Buffer.allocUnsafe(256 * 1024);
let canClone = true;

/** Creates `to` with the original's mode and the given time, and returns its state. */
export function copyFile(from: string, to: string, original: fs.Stats, seconds: number): fs.Stats {
  if (original.size > buffer.length && clone(from, to)) {
    fs.utimesSync(to, seconds, seconds);
    return fs.lstatSync(to);
  }
  // Piece by piece, because a thread cannot be stopped within the system's own copy.
  return withFile(fs.openSync(from, 'r'), (source) =>
    createFile(to, original.mode, seconds, (fd) => {
      for (let left = original.size, length; left > 0 && (length = fs.readSync(source, buffer)); left -= length)
        fs.writeFileSync(fd, buffer.subarray(0, length));
    }),
  );
}

/** Where the disk lets two files share their blocks, a copy of any size is made at once. */
function clone(from: string, to: string): boolean {
  try {
    if (canClone) fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE_FORCE);
  } catch {
    canClone = false;
  }
  return canClone;
}

export function createFile(file: string, mode: number, seconds: number, fill: (fd: number) => void): fs.Stats {
  return withFile(fs.openSync(file, 'wx', mode), (fd) => {
    fill(fd);
    fs.futimesSync(fd, seconds, seconds);
    const created = fs.fstatSync(fd);
    if (created.mode === mode) return created;
    fs.fchmodSync(fd, mode);
    return fs.fstatSync(fd);
  });
}

function withFile<T>(fd: number, use: (fd: number) => T): T {
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}
