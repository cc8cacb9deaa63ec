import { withoutEnding } from '../project/text-file';
import { follow } from './follow';
import { differences, endingNear, endingOf, type Difference, type Splice } from './hunks';
import { Scope } from './scope';

/**
 * Carries splices that were made for `expected` over to `current`, which the user may have changed meanwhile.
 * One whose place is changed or in doubt does not fit, and comes back with only a line at which to show it.
 */
export function carryOver(
  splices: Splice[],
  expected: string[],
  current: string[],
): { line: number; fitted?: Splice }[] {
  // An editor evens out mixed line endings, which is no change of the user's.
  const [before, after] = [new Scope(expected.map(withoutEnding)), new Scope(current.map(withoutEnding))];
  const placed = splices.map((ours) => {
    const line = follow({ start: ours.start, end: ours.start + ours.removed }, before, after);
    return line === undefined ? undefined : fitAt(line, ours, expected, current);
  });
  let theirs: Difference[] | undefined;
  return placed.map((fitted, index) => {
    if (fitted && !placed.some((other) => other && other !== fitted && overlap(fitted, other)))
      return { line: fitted.start, fitted };
    const { start } = splices[index]!;
    theirs ??= differences(before.lines, after.lines);
    const above = theirs.filter((change) => change.start + change.removed <= start);
    const line = above.reduce((at, { added, removed }) => at + added - removed, start);
    return { line: Math.max(0, Math.min(line, current.length - 1)) };
  });
}

const overlap = (one: Splice, other: Splice): boolean =>
  one.start < other.start + other.removed && other.start < one.start + one.removed;

/** A splice at its new line, with the line endings that are in use there. */
function fitAt(line: number, ours: Splice, expected: string[], current: string[]): Splice | undefined {
  // Nothing can be put after a last line whose ending the user has removed.
  if (!ours.removed && line && !endingOf(current[line - 1])) return undefined;
  const neighbour = ours.removed || !line ? 0 : -1;
  const endingsKept = endingOf(expected[ours.start + neighbour]) === endingOf(current[line + neighbour]);
  const ending = endingNear(current, line + neighbour);
  const isFollowed = line + ours.removed < current.length;
  const lines = ours.lines.map((text) =>
    (endingOf(text) ? !endingsKept : isFollowed) ? withoutEnding(text) + ending : text,
  );
  return { start: line, removed: ours.removed, lines };
}
