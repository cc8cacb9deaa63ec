import { countTermsOfEach, queryOf, relevance } from '../evidence/code/terms';
import type { Place } from '../schemas/place';

const WHOLE_LINES = 250;
const PART_LINES = 60;

/**
 * What a tester needs of a test file. Of a long one, that is its imports, the tests that are nearest to the bug in their
 * words, and its end, where a test can always be added.
 */
export function partsOfTests(file: string, lines: string[], bug: string): Place[] {
  if (lines.length <= WHOLE_LINES) return [{ file }];
  const end = lines.length - PART_LINES;
  const starts: number[] = [];
  for (let start = PART_LINES; start + PART_LINES <= end; start += PART_LINES / 3) starts.push(start);
  const scores = relevance(
    queryOf([{ text: bug, weight: 1 }]),
    countTermsOfEach(starts.map((start) => lines.slice(start, start + PART_LINES).join('\n'))),
  );
  const nearest = starts[scores.indexOf(Math.max(...scores))]!;
  return [0, nearest, end].map((start) => ({ file, from: start + 1, to: start + PART_LINES }));
}
