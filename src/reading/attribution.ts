// Which sources a text names for each of its quotations.
import { posix } from 'node:path';
import { append } from '../lists';
import { asPattern } from '../text';
import type { Quotation } from './quotations';

/** A source as a text names it, perhaps with a line. */
export interface Mention {
  source: string;
  line?: number;
}

const HEADING = /^\s*#/;
/** Besides its source, a line that only introduces or signs quotations has at most this many letters. */
const LABEL_LETTERS = 12;

/** The sources that a name can stand for: itself, or else each whose path ends in it. */
export function sourcesCalled(name: string, sources: string[]): string[] {
  const path = name.replaceAll('\\', '/').replace(/^\.\//, '');
  return sources.includes(path) ? [path] : sources.filter((source) => source.endsWith(`/${path}`));
}

/** For each quotation, the sources named on its own lines, nearest first, or else by a label below or above it. */
export function attribute(text: string, quotations: Quotation[], sources: string[]): Mention[][] {
  // A name inside a quotation is part of what is quoted.
  const around = quotations.reduce(
    (rest, { start, end }) => rest.slice(0, start) + '\0'.repeat(end - start) + rest.slice(end),
    text,
  );
  const mentions = mentionsIn(around, sources);
  const lines = [...around.matchAll(/^.*\S.*$/gm)].map(({ 0: line, index: start }) => {
    const named = mentions.filter(({ at }) => at >= start && at < start + line.length);
    const letters = named.reduce((rest, { name }) => rest.replace(name, ''), line).match(/\p{L}/gu)?.length ?? 0;
    const introduces = HEADING.test(line) || /[:：][\s*_]*$/.test(line);
    const isLabel = named.length > 0 && !line.includes('\0') && (introduces || letters <= LABEL_LETTERS);
    return { start, named, isLabel, introduces, isHeading: HEADING.test(line) };
  });
  return quotations.map(({ start, end }) => {
    const row = lines.findLastIndex((line) => line.start <= start);
    const distance = ({ at, name }: (typeof mentions)[number]): number => Math.max(at - end, start - at - name.length);
    if (lines[row]!.named.length) return lines[row]!.named.toSorted((a, b) => distance(a) - distance(b));
    const above = lines.slice(0, row).findLast(({ isLabel, isHeading }) => isLabel || isHeading);
    const below = lines[row + 1];
    return [...(above?.named ?? []), ...(below?.isLabel && !below.introduces ? below.named : [])];
  });
}

function mentionsIn(text: string, sources: string[]): (Mention & { at: number; name: string })[] {
  const called = new Map<string, string[]>();
  for (const source of sources.filter((each) => text.includes(posix.basename(each)))) {
    // Without its folder, a name with no extension could be any word.
    const endings = /\.\w+$/.test(source)
      ? [...source.matchAll(/\//g)].map(({ index }) => source.slice(index + 1))
      : [];
    for (const name of [source, ...endings]) if (text.includes(name)) append(called, name, source);
  }
  if (!called.size) return [];
  const names = [...called.keys()].sort((a, b) => b.length - a.length).map(asPattern);
  const pattern = new RegExp(String.raw`(?<![\w-]|\w[./])(${names.join('|')})(?![./-]?\w)(?:(?::|#L)(\d+))?`, 'g');
  return [...text.matchAll(pattern)].flatMap(({ 1: name = '', 2: line, index: at }) =>
    sourcesCalled(name, called.get(name)!).map((source) => ({ source, line: Number(line) || undefined, at, name })),
  );
}
