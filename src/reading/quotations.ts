// Finds what a model's text presents as quoted, whatever its language or layout.
import { asPattern } from '../text';

export interface Quotation {
  /** Where it stands in the text, with its marks. */
  start: number;
  end: number;
  words: string;
  /** Only code or italics set it off, so it is a quotation only where a source is named for it. */
  isDoubtful?: boolean;
}

/** Scripts that leave no space before a quotation mark, or between words. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
export const WORD_CHARACTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}])`;

/** Each opening mark, followed by those that can close it. */
const PAIRS = `""” “”" ”” „“”" «» »«» ‹› ›‹ 「」 ｢｣ 『』 ＂＂ 〝〞〟 '' ‘’' ‚‘’`.split(' ');
const CLOSERS = new Map(PAIRS.map((pair) => [pair[0]!, pair.slice(1)]));
const MARK = `[${PAIRS.join('')}]`;
const OPENING = new RegExp(String.raw`[“„«‹「｢『〝‘‚]|(?<!${WORD_CHARACTER})["”»›＂'](?=\S)`, 'uy');
const CLOSING = new RegExp(String.raw`[」｣』〞〟]|(?:[”»›]|(?<=\S)${MARK}|${MARK}(?!\S))(?!${WORD_CHARACTER})`, 'uy');
const APOSTROPHES = `'‘‚`;
const LONGEST = 3000;

const FENCE = /(?<=^ *)(`{3,}|~{3,}).*\n([^]*?)\n *\1/gm;
const CODE_OR_ADDRESS = /(`+).+?\1|\]\([^)\n]*\)/g;
const CODE_OR_ITALICS = /(`+)(.+?)\1|(?<![*\w])([*_])(?![\s*_])(.+?)(?<![\s*_])\3(?![*\w])/g;
const PHRASE = new RegExp(String.raw`\S\s+\S+\s+\S|${UNSPACED}{6}|^${MARK}.+${MARK}$`, 'u');
/** A line of a block quotation, without the source that may end it. */
const BLOCK_LINE =
  /(?<=^ *(?:[-*] +)?(?:> *)+)(?![\s>—–―([]|--|(?:source|来源|出处) ?[:：])(.+?)(?=(?: *(?:\[.*:.*\](?:\(.*\))?|[(（][^()]*\.\w[^()]*[)）]|[—–―]+[^—–―\n]*\.\w.*))?[. ]*$)/gim;
const INTRODUCES_QUOTATION = new RegExp(String.raw`^(?:.*[:：])?[\s*_-]*${MARK}`, 'u');
const TABLE = /^.*\|.*\n[ |:-]*-[ |:-]*(?:\n.*\|.*)+/gm;
const CELL = /(?:\\\||[^|])+/g;
const QUOTATION_COLUMN = /\bquot(?:e|ation)s?\b|excerpt|verbatim|zitat|引文|引用|原文|摘录/i;

/** In the order of the text. `known` are words to count as quoted even where nothing sets them off. */
export function quotationsIn(text: string, known: string[] = []): Quotation[] {
  const matching = (pattern: RegExp, wordsOf: (match: RegExpExecArray) => string): Quotation[] =>
    [...text.matchAll(pattern)].map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      words: wordsOf(match),
    }));
  const byPrecedence = [
    ...matching(FENCE, (match) => match[2]!),
    ...matching(BLOCK_LINE, ([line]) => line).filter(({ words }) => !INTRODUCES_QUOTATION.test(words)),
    ...betweenMarks(text),
    ...inQuotationColumns(text),
    ...matching(CODE_OR_ITALICS, (match) => match[2] ?? match[4]!)
      .filter(({ words }) => PHRASE.test(words))
      .map((quotation) => ({ ...quotation, isDoubtful: !known.includes(quotation.words) })),
    ...known
      .filter((words) => PHRASE.test(words))
      .flatMap((words) => matching(new RegExp(asPattern(words.replace(/[.。]$/, '')), 'gi'), ([found]) => found)),
  ];
  const kept: Quotation[] = [];
  for (const each of byPrecedence) {
    const overlaps = kept.some(({ start, end }) => start < each.end && each.start < end);
    if (!overlaps && /[\p{L}\p{N}]/u.test(each.words)) kept.push(each);
  }
  return kept.sort((a, b) => a.start - b.start);
}

function betweenMarks(text: string): Quotation[] {
  const hide = (code: string): string => code.replace(new RegExp(MARK, 'gu'), '.');
  const prose = text.replace(FENCE, hide).replace(CODE_OR_ADDRESS, hide);
  const found: Quotation[] = [];
  for (const { index: start } of prose.matchAll(new RegExp(MARK, 'gu'))) {
    if (start < (found.at(-1)?.end ?? 0) || !isAt(OPENING, prose, start)) continue;
    const mayBeApostrophe = APOSTROPHES.includes(prose[start]!);
    const lineEnd = start + prose.slice(start).search(/(?<!\\)\| *$| \| |$/m);
    const closer = closerOf(prose, start, mayBeApostrophe ? start + prose.slice(start).search(/$/m) : start + LONGEST);
    if (closer) found.push({ start, end: closer + 1, words: text.slice(start + 1, closer) });
    else if (!mayBeApostrophe) found.push({ start, end: lineEnd, words: text.slice(start + 1, lineEnd) });
  }
  return found;
}

/** A quotation can hold others between the same marks. */
function closerOf(text: string, start: number, limit: number): number | undefined {
  const closers = CLOSERS.get(text[start]!)!;
  for (let at = start + 1, depth = 1; at < Math.min(limit, text.length); at++) {
    if (closers.includes(text[at]!) && isAt(CLOSING, text, at)) depth--;
    else if (text[at] === text[start] && isAt(OPENING, text, at)) depth++;
    if (!depth) return at;
  }
  return undefined;
}

function isAt(sticky: RegExp, text: string, index: number): boolean {
  sticky.lastIndex = index;
  return sticky.test(text);
}

/** The cells below a heading such as "Quotation". */
function inQuotationColumns(text: string): Quotation[] {
  return [...text.matchAll(TABLE)].flatMap((table) => {
    const [headings = [], , ...rows] = [...table[0].matchAll(/.+/g)].map((row) =>
      [...row[0].matchAll(CELL)].map(({ 0: cell, index }) => {
        const start = table.index + row.index + index;
        const words = cell.replace(/\[[^\]]*:\d[^\]]*\]\s*$/, '').trimEnd();
        return { start, end: start + words.length, words };
      }),
    );
    return rows.flatMap((cells) => cells.filter((_, column) => QUOTATION_COLUMN.test(headings[column]?.words ?? '')));
  });
}
