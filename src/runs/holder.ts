// Which process is at work on a run, so that no other window resumes or deletes it.
import { t } from '@vscode/l10n';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { errorCode, Refusal } from '../refusal';

/** A holder renews its lock twice in this time, so an older lock belongs to one that was killed. */
const STALE_MS = 5000;
const LOOK_MS = 250;
/** Enough for a holder to end its commands, or for a dead one's lock to go stale. */
const PATIENCE_MS = 4 * STALE_MS;

/** Another window makes this file to ask for the run. */
const requestIn = (folder: string): string => join(folder, 'wanted');
const dropRequest = (folder: string): void => withoutFailing(() => rmSync(requestIn(folder), { force: true }));

const optionsFor = (folder: string): lockfile.LockOptions => ({
  lockfilePath: join(folder, 'lock'),
  realpath: false,
  stale: STALE_MS,
  // The default throws, which would end the editor's extension host.
  onCompromised: () => heldHere.delete(folder),
});

const heldHere = new Set<string>();

/** Returns how to let go, which `onWanted` should soon lead to. */
export function hold(folder: string, onWanted: () => void): () => void {
  withoutFailing(() => {
    lockfile.lockSync(folder, optionsFor(folder));
    heldHere.add(folder);
  });
  refuseIfHeld(folder);
  dropRequest(folder);
  const watch = setInterval(() => existsSync(requestIn(folder)) && onWanted(), LOOK_MS).unref();
  return () => {
    clearInterval(watch);
    withoutFailing(() => heldHere.delete(folder) && lockfile.unlockSync(folder, optionsFor(folder)));
  };
}

/** Resolves once no other process holds the run. That of a remote window can outlive the window by hours. */
export async function askHolderToLeave(folder: string): Promise<void> {
  for (const until = Date.now() + PATIENCE_MS; isHeldElsewhere(folder) && Date.now() < until; await sleep(LOOK_MS))
    writeFileSync(requestIn(folder), '');
  dropRequest(folder);
  refuseIfHeld(folder);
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
