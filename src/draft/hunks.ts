import { diffArrays } from 'diff';
import { withoutEnding } from '../project/text-file';

/** `removed` lines at `start` of one text give way to `added` lines at `resultStart` of the other. Lines count from 0. */
export interface Difference {
  start: number;
  removed: number;
  resultStart: number;
  added: number;
}

export interface Splice {
  start: number;
  removed: number;
  lines: string[];
}

/** The time that a diff takes grows with the square of its size. Past this, the changed stretch is one difference. */
export const MAX_EDIT_LENGTH = 3000;

/** How many lines two texts share at their start, and how many more at their end. */
export function commonEnds(before: string[], after: string[]): { head: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { head, tail };
}

export function differences(before: string[], after: string[]): Difference[] {
  const { head, tail } = commonEnds(before, after);
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  if (!old.length && !fresh.length) return [];
  const parts = old.length && fresh.length && diffArrays(old, fresh, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ start: head, removed: old.length, resultStart: head, added: fresh.length }];

  const found: Difference[] = [];
  let [start, resultStart] = [head, head];
  for (const { added, removed, count } of parts) {
    if (added || removed) {
      const last = found.at(-1);
      if (!last || last.start + last.removed < start) found.push({ start, removed: 0, resultStart, added: 0 });
      found.at(-1)![added ? 'added' : 'removed'] += count;
    }
    if (!added) start += count;
    if (!removed) resultStart += count;
  }
  return found;
}

/** A blank line, or one of brackets only. */
export const isFiller = (line: string): boolean => /^[\s{}()[\];,]*$/.test(line);

/** Joins differences that only blank lines or brackets keep apart: the user judges those as one change. */
export function joinNeighbours(found: Difference[], before: string[]): Difference[] {
  const joined: Difference[] = [];
  for (const next of found) {
    const last = joined.at(-1);
    const between = last && before.slice(last.start + last.removed, next.start);
    if (last && between && between.length <= 3 && between.every(isFiller)) {
      last.removed = next.start + next.removed - last.start;
      last.added = next.resultStart + next.added - last.resultStart;
    } else {
      joined.push({ ...next });
    }
  }
  return joined;
}

/** Applies splices that do not overlap, each counted in the lines as given. */
export function splice(lines: string[], splices: Splice[]): string[] {
  const pieces: string[][] = [];
  let done = 0;
  const inOrder = splices.toSorted((a, b) => a.start - b.start || a.removed - b.removed);
  for (const { start, removed, lines: added } of inOrder) {
    pieces.push(lines.slice(done, start), added);
    done = start + removed;
  }
  return [...pieces, lines.slice(done)].flat();
}

export const endingOf = (line = ''): string => line.slice(withoutEnding(line).length);

/** The line ending in use around a line. */
export const endingNear = (lines: string[], index: number): string =>
  endingOf(lines[index]) || endingOf(lines[index - 1]) || endingOf(lines[0]) || '\n';
