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

/** Joins differences that only blank lines or brackets keep apart: the user judges those as one change. */
export function joinNeighbours(found: Difference[], before: string[]): Difference[] {
  const joined: Difference[] = [];
  for (const next of found) {
    const last = joined.at(-1);
    const between = last && before.slice(last.start + last.removed, next.start);
    if (last && between && between.length <= 3 && between.every((line) => /^[\s{}()[\];,]*$/.test(line))) {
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

/**
 * Carries splices that were made for `expected` over to `current`, which the user may have changed meanwhile.
 * One that touches the user's changes does not fit, and comes back with only the line where it would have gone.
 */
export function carryOver(
  splices: Splice[],
  expected: string[],
  current: string[],
): { line: number; fitted?: Splice }[] {
  // An editor evens out mixed line endings, which is no change of the user's.
  const theirs = differences(expected.map(withoutEnding), current.map(withoutEnding));
  return splices.map((ours) => {
    const end = ours.start + ours.removed;
    const clashes = ({ start, removed }: Difference): boolean =>
      ours.removed ? start < end && start + removed > ours.start : start <= end && start + removed >= ours.start;
    const above = theirs.filter((change) => change.start + change.removed <= ours.start && !clashes(change));
    const line = above.reduce((at, change) => at + change.added - change.removed, ours.start);
    if (theirs.some(clashes)) return { line: Math.min(line, current.length) };

    const neighbour = ours.removed || !line ? 0 : -1;
    const endingsKept = endingOf(expected[ours.start + neighbour]) === endingOf(current[line + neighbour]);
    const ending = endingNear(current, line + neighbour);
    const isFollowed = line + ours.removed < current.length;
    const lines = ours.lines.map((text) =>
      (endingOf(text) ? !endingsKept : isFollowed) ? withoutEnding(text) + ending : text,
    );
    // Nothing can be put after a last line whose ending the user has removed.
    if (!ours.removed && line && !endingOf(current[line - 1])) return { line };
    return { line, fitted: { start: line, removed: ours.removed, lines } };
  });
}
