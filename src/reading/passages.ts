// Finds quoted words in a source. Typography may differ, and words may not.
import { asPattern } from '../text';
import { UNSPACED, WORD_CHARACTER } from './quotations';

/** White space, and what starts the next line of a wrapped comment or block quotation. */
const GAP = String.raw`\s*(?:(?<=\n[ \t]*)(?:>|#|//)+\s*)?`;
const WORD_BREAK = new RegExp(String.raw`\s+|(?<=${UNSPACED})|(?=${UNSPACED})`, 'u');
const ELLIPSIS = /[[(]?\.{3,}[\])]?/;
const OMITTED = '[^]{0,400}?';

/** Text without the differences that copying brings. It keeps its lines. */
export const fold = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/["‘’‚“”„«»‹›「」『』]/g, "'")
    .replace(/[‐-―−]/g, '-')
    .replace(/[*_`\\\u00ad\u200b]/g, '');

/** The line of a folded text on which the words start: at or after line `from`, if they occur there. */
export function lineOf(folded: string, words: string, from = 1): number | undefined {
  const pattern = patternFor(words);
  if (!pattern) return undefined;
  let first: number | undefined;
  let [line, counted] = [1, 0];
  for (const { index, 0: passage } of folded.matchAll(pattern)) {
    if (splitsWord(folded, index) || splitsWord(folded, index + passage.length)) continue;
    line += folded.slice(counted, index).split('\n').length - 1;
    counted = index;
    if (line >= from) return line;
    first ??= line;
  }
  return first;
}

function patternFor(words: string): RegExp | undefined {
  // The sentence that holds a quotation often puts its own stop inside the marks.
  const stretches = fold(words)
    .replace(/^[\s']+|[\s'.,;:。、]+$|(?<=\n) *>/g, '')
    .split(ELLIPSIS)
    .map((stretch) => stretch.split(WORD_BREAK).filter(Boolean).map(asPattern).join(GAP))
    .filter(Boolean);
  return stretches.length ? new RegExp(stretches.join(OMITTED), 'g') : undefined;
}

const INSIDE_WORD = new RegExp(
  String.raw`(?<=${WORD_CHARACTER})${WORD_CHARACTER}|(?<=\d)[.,]\d|(?<=\d[.,])\d|(?<=n)'t`,
  'uy',
);

/** "9 days" is not in "19 days", nor "can" in "can't". */
function splitsWord(text: string, index: number): boolean {
  INSIDE_WORD.lastIndex = index;
  return INSIDE_WORD.test(text);
}
