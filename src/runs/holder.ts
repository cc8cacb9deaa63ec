// Which process is at work on a run, so that no other window resumes or deletes it.
import { t } from '@vscode/l10n';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { errorCode, Refusal } from '../refusal';

/** A holder renews its lock twice in this time, so an older lock belongs to one that was killed. */
const STALE_MS = 5000;

const optionsFor = (folder: string): lockfile.LockOptions => ({
  lockfilePath: join(folder, 'lock'),
  realpath: false,
  stale: STALE_MS,
  // The default throws, which would end the editor's extension host.
  onCompromised: () => heldHere.delete(folder),
});

const heldHere = new Set<string>();

/** Returns how to let go. */
export function hold(folder: string): () => void {
  withoutFailing(() => {
    lockfile.lockSync(folder, optionsFor(folder));
    heldHere.add(folder);
  });
  refuseIfHeld(folder);
  return () => void withoutFailing(() => heldHere.delete(folder) && lockfile.unlockSync(folder, optionsFor(folder)));
}

export function isHeldElsewhere(folder: string): boolean {
  return !heldHere.has(folder) && !!withoutFailing(() => lockfile.checkSync(folder, optionsFor(folder)));
}

export function refuseIfHeld(folder: string): void {
  if (isHeldElsewhere(folder)) throw new Refusal(t('This run is at work in another window.'));
}

/** For files that a run can do without. A disk that cannot take them is reported when the log itself fails. */
export function withoutFailing<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if (!errorCode(error)) throw error;
    return undefined;
  }
}
