// How a hunk is drawn over the lines that it changes.
import { diffArrays } from 'diff';
import { differences } from '../../draft/hunks';

/** Columns `start` to `end` of a line give way to `text`. */
export interface Rewording {
  line: number;
  start: number;
  end: number;
  text: string;
}

/** Lines count from the hunk's first. */
export interface Marks {
  /** The lines that go as a whole. */
  going: number[];
  rewordings: Rewording[];
  /** These marks tell the whole change, so no new lines need showing under them. */
  isComplete: boolean;
}

/** Past these, a line is easier to read written out afresh. */
const MOST_EDITS_IN_A_LINE = 4;
const LONGEST_INSERTION = 60;

export function marksFor(before: string[], after: string[]): Marks {
  const pairs = differences(before, after).flatMap(({ start, removed, resultStart, added }) =>
    Array.from({ length: Math.max(removed, added) }, (_, at) => ({
      line: start + at,
      old: at < removed ? before[start + at] : undefined,
      fresh: at < added ? after[resultStart + at] : undefined,
    })),
  );
  const linesOf = (some: typeof pairs): number[] => some.flatMap(({ line, old }) => (old === undefined ? [] : line));
  const rewordings: Rewording[] = [];
  for (const { line, old, fresh } of pairs) {
    if (fresh === undefined) continue;
    const found = old === undefined ? undefined : reword(line, old, fresh);
    if (!found) return { going: linesOf(pairs), rewordings: [], isComplete: false };
    rewordings.push(...found);
  }
  return { going: linesOf(pairs.filter(({ fresh }) => fresh === undefined)), rewordings, isComplete: pairs.length > 0 };
}

const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{M}\p{N}_$]+|\s+|./gsu) ?? [];

function reword(line: number, old: string, fresh: string): Rewording[] | undefined {
  const parts = diffArrays(wordsOf(old), wordsOf(fresh), { maxEditLength: LONGEST_INSERTION });
  if (!parts) return undefined;
  const found: Rewording[] = [];
  let column = 0;
  for (const { added, removed, value } of parts) {
    const text = value.join('');
    if (added || removed) {
      // Two edits that only a space keeps apart read as one.
      const last = found.at(-1);
      const gap = last && old.slice(last.end, column);
      if (last && !gap!.trim()) Object.assign(last, { end: column, text: last.text + gap });
      else found.push({ line, start: column, end: column, text: '' });
      if (added) found.at(-1)!.text += text;
      else found.at(-1)!.end += text.length;
    }
    if (!added) column += text.length;
  }
  const inserted = found.reduce((length, { text }) => length + text.length, 0);
  return found.length <= MOST_EDITS_IN_A_LINE && inserted <= LONGEST_INSERTION ? found : undefined;
}
