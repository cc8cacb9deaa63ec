import { appendFileSync, existsSync, readFileSync, writeFileSync, type Stats } from 'node:fs';

/** A file's clock ticks coarsely, so one that changed this recently could change again and look the same. */
const SETTLING_MS = 20;
const BATCH = 2000;

/**
 * Which files of the copy still equal their originals: one number a file, made from the size, times and inode of both.
 * A change on either side gives another number, so an old or half-written manifest can cost time but never mislead.
 */
export class Manifest {
  private readonly known: Float64Array;
  private readonly current: number[] = [];
  private unsaved: number[] = [];
  private readonly settled = Date.now() - SETTLING_MS;

  constructor(private readonly file: string) {
    const bytes = existsSync(file) ? new Uint8Array(readFileSync(file)) : new Uint8Array();
    this.known = new Float64Array(bytes.buffer, 0, Math.floor(bytes.length / 8)).sort();
  }

  /** Whether the pair is as it was when recorded. If so it stays in the manifest. */
  confirms(original: Stats, copy: Stats): boolean {
    const print = fingerprint(original, copy);
    let [low, high] = [0, this.known.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.known[middle] ?? 0) < print) low = middle + 1;
      else high = middle;
    }
    if (this.known[low] !== print) return false;
    this.current.push(print);
    return true;
  }

  /** Saves as it goes, so that a copy that was stopped carries on from there. */
  record(original: Stats, copy: Stats): void {
    if (original.ctimeMs > this.settled) return;
    const print = fingerprint(original, copy);
    this.current.push(print);
    if (this.unsaved.push(print) < BATCH) return;
    appendFileSync(this.file, new Uint8Array(Float64Array.from(this.unsaved).buffer));
    this.unsaved = [];
  }

  /** Forgets the pairs that were neither confirmed nor recorded. */
  compact(): void {
    writeFileSync(this.file, Float64Array.from(this.current));
  }
}

/** Any write to a file, and any other file in its place, gives another number. */
export const stampOf = (file: Stats): number => fingerprint(file, file);

const facts = new Float64Array(8);
const words = new Uint32Array(facts.buffer);

/** A 53-bit hash. A digest from `node:crypto` would cost as much as reading both files' times. */
function fingerprint(a: Stats, b: Stats): number {
  facts.set([a.size, a.mtimeMs, a.ctimeMs, a.ino, b.size, b.mtimeMs, b.ctimeMs, b.ino]);
  let [low, high] = [1, 2];
  for (const word of words) {
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ word, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
