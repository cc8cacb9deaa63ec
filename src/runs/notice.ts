// How `fleet mcp` tells an editor window of a run. The editor loads this at activation, so it imports next to nothing.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, unwatchFile, watchFile, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const LOOK_MS = 1000;

const noticeFile = (home: string, folder: string): string =>
  join(home, 'notices', createHash('sha256').update(folder).digest('hex').slice(0, 32));

export function giveNotice(home: string, folder: string, run: string): void {
  const file = noticeFile(home, folder);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, run);
  } catch {
    // The run can do without a window, and its log reports a disk that takes nothing.
  }
}

/** Polls, as the file is not there until an agent first calls. Returns how to stop. */
export function watchNotices(home: string, folder: string, onRun: (id: string) => void): () => void {
  const file = noticeFile(home, folder);
  const read = ({ size }: { size: number }): void => void (size && onRun(readFileSync(file, 'utf8')));
  watchFile(file, { interval: LOOK_MS, persistent: false }, read);
  return () => unwatchFile(file, read);
}
