import { isAside } from '../code/search';
import { lastName, withoutComments, type FileLine, type Section, type Source } from '../code/source';
import type { Query } from '../code/terms';
import type { Coverage } from '../failure/coverage';
import type { Pointer } from '../running/describe';
import { overlap, type Revision } from './history';
import { consultedTables, distinctness, diverges, stepsOf } from './run-signals';
import { bestInFile, bestUser, matcher, type Signal } from './word-signals';

export interface Clues {
  query: Query;
  headline: Query;
  /** The trace's places, innermost first. */
  places: FileLine[];
  coverage?: Coverage;
  changes: Revision[];
  /** The names called by a script that the report names. */
  called: Set<string>;
  /** The files that the user has pointed at with `@`. */
  mentioned: string[];
  /** Where the running program, or its history, has shown the trouble to be. */
  pointers: Pointer[];
}

export interface Suspect {
  section: Section;
  score: number;
  /** Whether the failure executed it or, if it is a table, code that uses it. */
  ran: boolean;
  /** A one-liner that merely ran: no frame, name, branch or change points at it. */
  isBystander: boolean;
  /** The newest change to it. */
  change?: Revision;
  /** The built file that ran in its place. */
  builtAs?: string;
}

type Weighted = [weight: number, Signal];

/** An export shim or a getter: it only hands on a name. */
const SHIM = /^[^\n]{0,200}\(\) ?(?:: [^=\n{]{1,80})?(?:=> |\{\s*return )[\w$.#]+[;,]?\s*[}); ,]*\n$/;
const BRANCH = /\b(?:if|elif|for|while|case|match)\b|&&|\|\|| \? /g;
/** "Please fix this" says nothing of what is wrong. */
const MIN_HEADLINE_TERMS = 3;
const MAX_TABLES = 3;
const DELIBERATE = /\b(?:throw|raise|assert)|Error\(|panic/;

/** The sections that any clue points at, likeliest first. docs/evidence.md says where the weights come from. */
export function rank(sources: Source[], clues: Clues): Suspect[] {
  const { query, headline, places, coverage, changes, called, mentioned, pointers } = clues;
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const failing = stepsOf(coverage?.failing ?? [], byFile);
  const passing = (coverage?.passing ?? []).map((functions) => stepsOf(functions, byFile));
  const traced = [...new Set(places.flatMap(({ file, line }) => byFile.get(file)?.sectionAt(line) ?? []))];
  const pointedAt = new Map(
    pointers
      .toSorted((a, b) => a.weight - b.weight)
      .map(({ file, line, weight }) => [byFile.get(file)?.sectionAt(line), weight]),
  );
  const sections = sources
    .flatMap((source) => source.sections)
    .filter(
      (section) => traced.includes(section) || pointedAt.has(section) || (section.name && !SHIM.test(section.text)),
    );
  const changed = newestChanges(sections, changes);
  const ran = (section: Section): boolean => failing.has(section) || traced.includes(section);

  const contenders = failing.size ? sections.filter(ran) : sections;
  // A run has narrowed the field already. Without one, the words of an example match too much.
  const focus = failing.size || headline.size < MIN_HEADLINE_TERMS ? query : headline;
  const byName = matcher(sections, contenders, (section) => (section.isFunction ? lastName(section) : ''));
  const byText = matcher(sections, contenders, (section) => section.text);
  const byPath = matcher(sections, contenders, (section) => section.file);
  const [name, text, path] = [byName(query), byText(query), byPath(focus)];
  const [focusName, focusText] = [byName(focus), byText(focus)];

  const calledByMatch = bestUser(contenders, (section) => (focusName(section) + focusText(section)) / 2);
  const isCalled = (section: Section): boolean => section.isFunction && called.has(lastName(section));

  const tables = consultedTables(sources, failing)
    .filter((table) => text(table) > 0)
    .sort((a, b) => text(b) - text(a))
    .slice(0, MAX_TABLES);
  const tookPart = (section: Section): boolean => ran(section) || tables.includes(section);

  const depth = (section: Section): number => (traced.includes(section) ? 1 / (1 + traced.indexOf(section)) : 0);
  const afterRun = (): Weighted[] => [
    [0.8, depth],
    [1.7, name],
    [1.2, calledByMatch],
    [-1, (section) => Number(section.isFunction && !ran(section))],
    [1.5, (section) => distinctness(section, failing, passing)],
    [0.5, (section) => Number(diverges(section, failing, passing))],
    [1.5, (section) => Math.log1p(failing.get(section)?.size ?? 0) / 4],
  ];
  const withoutRun = (): Weighted[] => [
    [5, depth],
    [1, roomForFault],
    [2, text],
    [3.4, matcher(sections, contenders, (section) => section.name)(query)],
    [1.9, calledByMatch],
  ];
  const signals: Weighted[] = [
    ...(failing.size ? afterRun() : withoutRun()),
    [2, (section) => Number(tookPart(section))],
    [3, (section) => Number(section === crashSite(places, byFile))],
    [20, (section) => pointedAt.get(section) ?? 0],
    [2, path],
    [2.8, focusText],
    [2.5, bestInFile(sections, text)],
    [5, (section) => Number(isCalled(section))],
    [4, (section) => Number(mentioned.includes(section.file))],
    [-2, (section) => Number(isAside(section.file) && !ran(section))],
    // A change that touches everything points at nothing.
    [2.5, (section) => (changed.has(section) ? 1 / Math.sqrt(changed.size) : 0)],
  ];
  const isSingledOut = (section: Section): boolean =>
    traced.includes(section) ||
    pointedAt.has(section) ||
    changed.has(section) ||
    isCalled(section) ||
    name(section) > 0 ||
    diverges(section, failing, passing);
  return sections
    .filter(
      (section) =>
        ran(section) ||
        pointedAt.has(section) ||
        changed.has(section) ||
        isCalled(section) ||
        text(section) + path(section) > 0,
    )
    .map((section) => ({
      section,
      score: signals.reduce((sum, [weight, signal]) => sum + weight * signal(section), 0),
      ran: failing.size > 0 && tookPart(section),
      isBystander: isOneLiner(section) && !isSingledOut(section),
      change: changed.get(section),
    }))
    .sort((a, b) => b.score - a.score);
}

/** An entry point's documentation has all the user's words, and its few lines seldom have the fault. */
function roomForFault({ text }: Section): number {
  const code = withoutComments(text);
  const branches = Math.log1p(code.match(BRANCH)?.length ?? 0) / 4;
  const size = Math.log1p(code.length) / 8;
  const shareOfCode = code.length / (text.length || 1);
  return 2.3 * branches + 1.9 * size + 1.3 * shareOfCode;
}

const isOneLiner = ({ isFunction, startLine, endLine }: Section): boolean => isFunction && endLine - startLine <= 2;

/** A line that throws on purpose mostly reports a fault that lies elsewhere. */
export const crashesByAccident = (source: Source, line: number): boolean =>
  !DELIBERATE.test(source.lines[line - 1] ?? '');

function crashSite([origin]: FileLine[], sources: Map<string, Source>): Section | undefined {
  const source = origin && sources.get(origin.file);
  return source && crashesByAccident(source, origin.line) ? source.sectionAt(origin.line) : undefined;
}

function newestChanges(sections: Section[], changes: Revision[]): Map<Section, Revision> {
  return new Map(
    sections.flatMap((section) => {
      const change = changes.find(({ hunks }) => hunks.some((hunk) => overlap(section, hunk)));
      return change ? [[section, change] as const] : [];
    }),
  );
}
