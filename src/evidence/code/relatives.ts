import { posix } from 'node:path';
import { isAside, isProductCode } from './search';
import { holds, lastName, withoutComments, type LineRange, type Section, type Source, type Sources } from './source';

export interface Relatives {
  /** Empty where there are many, since a few of them would pass for all. */
  callers: Section[];
  /** Likeliest first. */
  twins: Section[];
}

const MAX_CALLERS = 5;
const MAX_TWINS = 3;
const MAX_FILES = 8;
const SOUGHT_LINES = 4;
/** How much of their code two functions must share to be twins. */
const LIKENESS = { rareName: 0.1, commonName: 0.4, otherName: 0.55 };
/** With fewer runs of tokens than this, bodies are alike by chance. */
const MIN_SHINGLES = 25;
const CONSTRUCTOR = /\.(constructor|__init__|initialize)$/;
const IDENTIFIER = /^#?[\w$]+$/;
/** A name of several words is seldom also that of a library's method. */
const COMPOUND = /[a-z\d][A-Z]|[a-z\d]_[a-z]/;

/** The product's functions that call this one, and those that may share its fault. Precise rather than complete. */
export async function relativesOf(
  sources: Sources,
  file: string,
  definition: LineRange & { name: string },
): Promise<Relatives> {
  const home = await sources.open(file);
  const own = home?.sections.find(
    ({ isFunction, name, startLine }) => isFunction && name === definition.name && startLine === definition.startLine,
  );
  if (!home || !own || !IDENTIFIER.test(lastName(own))) return { callers: [], twins: [] };

  const called = lastName({ name: own.name.replace(CONSTRUCTOR, '') });
  const [naming, quoting] = await Promise.all([
    filesHolding(sources, file, [called], '--word-regexp'),
    filesHolding(sources, file, longestLines(own)),
  ]);
  const isEverywhere = naming.length > MAX_FILES;
  const files = new Set([...(isEverywhere ? [] : naming), ...quoting.slice(0, MAX_FILES / 2)]);
  const others = (await Promise.all([...files].map((path) => sources.open(path)))).filter((source) => !!source);
  const functions = [home, ...others]
    .flatMap(({ sections }) => sections)
    .filter((section) => section.isFunction && section !== own);

  const namesakes = functions.filter((section) => lastName(section) === lastName(own));
  const isRare = !isEverywhere && namesakes.length <= MAX_TWINS && !CONSTRUCTOR.test(own.name);
  const twins = twinsOf(own, functions, isRare);
  // A name that other files use in great numbers can still be told in its own.
  const callers = [home, ...(isEverywhere ? [] : others)].flatMap((source) => callersIn(source, own, called));
  return { callers: callers.length > MAX_CALLERS ? [] : callers, twins };
}

/** Other files of the product, those with the most matches first. */
async function filesHolding({ project }: Sources, own: string, texts: string[], ...flags: string[]): Promise<string[]> {
  if (!texts.length) return [];
  const patterns = texts.map((text) => `--regexp=${text}`);
  const lines = await project.find([
    '--count',
    '--null',
    '--fixed-strings',
    '--max-filesize=1M',
    ...flags,
    ...patterns,
  ]);
  return lines
    .map((line) => line.split('\0') as [file: string, count: string])
    .filter(([file]) => file !== own && isProductCode(file) && !isAside(file))
    .sort(([, a], [, b]) => Number(b) - Number(a))
    .map(([file]) => file);
}

/** A copy under another name most likely keeps one of these. */
const longestLines = ({ text }: Section): string[] =>
  withoutComments(text)
    .split('\n')
    .map((line) => line.trim().slice(0, 200))
    .filter((line) => line.length > 25 && !line.includes('\0'))
    .sort((a, b) => b.length - a.length)
    .slice(0, SOUGHT_LINES);

function twinsOf(own: Section, functions: Section[], isRare: boolean): Section[] {
  const ownShingles = shinglesOf(own);
  const margin = (other: Section): number => {
    const isNamesake = plainName(other) === plainName(own);
    if (!(isNamesake && isRare) && ownShingles.size < MIN_SHINGLES) return -1;
    const shingles = shinglesOf(other);
    const shared = [...shingles].filter((shingle) => ownShingles.has(shingle)).length;
    const needed = LIKENESS[isNamesake ? (isRare ? 'rareName' : 'commonName') : 'otherName'];
    return shared / (shingles.size + ownShingles.size - shared) - needed;
  };
  return functions
    .map((section) => ({ section, margin: margin(section) }))
    .filter(({ margin }) => margin >= 0)
    .sort((a, b) => b.margin - a.margin)
    .slice(0, MAX_TWINS)
    .map(({ section }) => section);
}

/** `parseAsync`, `_parse_sync` and `Parse` are all `parse`. */
const plainName = (section: Section): string =>
  lastName(section)
    .toLowerCase()
    .replace(/a?sync|[_#$]/g, '');

/** Every run of three tokens in its code. */
function shinglesOf({ text }: Section): Set<string> {
  const tokens = withoutComments(text).match(/[\w$]+|[^\s\w;]/g) ?? [];
  const kept = tokens.filter((token) => token !== 'async' && token !== 'await');
  return new Set(kept.slice(2).map((token, at) => `${kept[at]} ${kept[at + 1]} ${token}`));
}

function callersIn(source: Source, own: Section, name: string): Section[] {
  const isHome = source.file === own.file;
  const ownerOf = (section: Section): string => section.name.slice(0, -lastName(section).length - 1);
  const namesakes = source.sections.filter((other) => other.isFunction && other !== own && lastName(other) === name);
  // A file with a function of that name calls its own.
  if (!isHome && namesakes.length) return [];
  const isMethod = !!ownerOf(own) && !CONSTRUCTOR.test(own.name);
  const isTold = COMPOUND.test(name) || (isHome && /^[_#]/.test(name));
  // A plain word counts only on the object itself (Go's has one letter), or else bare or on its module.
  const receiver = isMethod ? `\\b(?:this|self${isHome ? '|[a-z]{1,2}' : ''})\\.` : `[^.]|\\b${moduleOf(own.file)}\\.`;
  if (isMethod && !isTold && !isHome && !source.lines.some((line) => line.includes(ownerOf(own)))) return [];
  const escaped = name.replaceAll('$', '\\$');
  const call = new RegExp(`(?:${isTold ? '' : receiver})(?<![\\w$])${escaped}(?:\\.call|\\.apply)?\\(`);
  return source.sections.filter(
    (section) =>
      section.isFunction &&
      !(isHome && holds(own, section.startLine)) &&
      !namesakes.includes(section) &&
      (!namesakes.length || ownerOf(section) === ownerOf(own)) &&
      call.test(withoutComments(section.text)),
  );
}

const moduleOf = (file: string): string => posix.parse(file).name.replace(/\W/g, '.');
