// Whether a change has made a check quicker or smaller, from runs in pairs, without changing what it gives.
import type { Gain } from '../../schemas/proof';
import type { Measure } from '../../schemas/sights';
import { anyOf } from '../../text';
import { isByExitStatus, type CheckFacts, type Pair } from './facts';

/** A pair counts as a gain from this ratio on. */
const LEAST_RATIO = 1.1;
/** If the change did nothing, 6 gains in 6 pairs, or 8 in 9, would come less than once in 50. By the pairs that show none. */
const PAIRS_NEEDED = [6, 9];
/** Noise does not double a figure three times in a row. */
const PLAIN = { pairs: 3, ratio: 2 };

const withUnit = (units: string): RegExp => new RegExp(String.raw`\d[\d.,]*(?:e[+-]?\d+)? ?(?:${units})(?![a-z])`);
const TIMINGS = [
  /\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d/,
  withUnit(String.raw`[nuµm]?s|sec(?:ond)?s?|m|min|ops|\S*/s(?:ec)?`),
  /\b(?:time|elapsed|took|duration|seconds|ms|rss|heap|mem(?:ory)?|peak)\w*\W{1,3}\d[\d.,]*/,
];
/** What a gain is meant to change. Where that is time, a size may well be the result. */
const FIGURES = { time: anyOf(TIMINGS, 'gi'), memory: anyOf([...TIMINGS, withUnit('[kmg]i?b|bytes')], 'gi') };

/** Punctuation parts words, so that one that varies does not take a line of JSON or CSV with it. */
const WORD = /-?[\p{L}\d#][\p{L}\d#.]*/gu;

const ratioOf = ({ before, after }: Pair): number => (after.amount ? before.amount / after.amount : 0);

/** `more` while further pairs could still tell. */
export function standingOf(pairs: Pair[]): 'gain' | 'noise' | 'more' {
  const ratios = pairs.map(ratioOf);
  const needed = PAIRS_NEEDED[ratios.filter((ratio) => ratio < LEAST_RATIO).length];
  if (!needed) return 'noise';
  const isPlain = ratios.length >= PLAIN.pairs && ratios.every((ratio) => ratio >= PLAIN.ratio);
  return isPlain || ratios.length >= needed ? 'gain' : 'more';
}

const median = (figures: number[]): number => figures.toSorted((a, b) => a - b)[figures.length >> 1]!;

export function gainOf(measure: Measure | undefined, { pairs, after: [first] }: CheckFacts): Gain | undefined {
  if (!measure || !pairs?.length) return undefined;
  const ratios = pairs.map(ratioOf);
  return {
    measure,
    pairs: pairs.length,
    before: median(pairs.map(({ before }) => before.amount)),
    after: median(pairs.map(({ after }) => after.amount)),
    ratio: median(ratios),
    low: Math.min(...ratios),
    high: Math.max(...ratios),
    isBeyondNoise: standingOf(pairs) === 'gain',
    results: isByExitStatus(first!) ? compareResults(measure, pairs) : 'tests',
  };
}

export const isProvenGain = (gain?: Gain): boolean => !!gain?.isBeyondNoise && gain.results !== 'different';

/** Timings are no results, and nor is a word that differs between runs of the unfixed code. */
function compareResults(measure: Measure, pairs: Pair[]): Gain['results'] {
  const wordsOf = (output: string): string[] => output.replace(FIGURES[measure], '#').match(WORD) ?? [];
  const [usual, ...repeats] = pairs.map(({ before }) => wordsOf(before.output)) as [string[], ...string[][]];
  const isSteady = (at: number): boolean => repeats.every((words) => words[at] === usual[at]);
  const lengths = [usual, ...repeats].map(({ length }) => length);
  const agrees = (words: string[]): boolean =>
    lengths.includes(words.length) && words.every((word, at) => word === usual[at] || !isSteady(at));
  if (!pairs.every(({ after }) => agrees(wordsOf(after.output)))) return 'different';
  // Of a long output, only the ends are kept. Its digest stands for the rest, if that holds nothing that varies.
  const [digest, another] = new Set(pairs.map(({ before }) => before.digest));
  if (another) return 'ends';
  if (pairs.some(({ after }) => after.digest !== digest)) return 'different';
  return usual.some((word, at) => !word.includes('#') && isSteady(at)) ? 'same' : 'none';
}
