import { isAside } from '../code/search';
import { lastName, type FileLine, type Section, type Source } from '../code/source';
import { countTermsOfEach, relevance, type Query } from '../code/terms';
import type { Coverage, ExecutedFunction } from '../failure/coverage';
import { overlap, type Revision } from './history';

export interface Clues {
  query: Query;
  /** The trace's places, innermost first. */
  places: FileLine[];
  coverage?: Coverage;
  changes: Revision[];
  /** The names called by a script that the report names. */
  called: Set<string>;
  /** The files that the user has pointed at with `@`. */
  mentioned: string[];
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

/** How strongly, from 0 to about 1, one kind of clue points at a section. */
type Signal = (section: Section) => number;
/** The statements and branches that one run took, by section. */
type Steps = Map<Section, Set<string>>;

/** An export shim or a getter: it only hands on a name. */
const SHIM = /^[^\n]{0,200}\(\) ?(?:: [^=\n{]{1,80})?(?:=> |\{\s*return )[\w$.#]+[;,]?\s*[}); ,]*\n$/;
/** Keeps the best of a poor field from counting as a sure match. */
const WEAK_MATCH = 2;
/** A list, a map, a pattern or a constant, being given its name. */
const TABLE =
  /^[ \t]*(?:(?:export|const|let|var|static|readonly|private) )*[\w$]+(?::[^=\n]+)? =\s+(?:[[{/'"`\d]|new |re\.)/m;
const MAX_TABLES = 3;
const DELIBERATE = /\b(?:throw|raise|assert)|Error\(|panic/;

/** The sections that any clue points at, likeliest first. docs/evidence.md says where the weights come from. */
export function rank(sources: Source[], { query, places, coverage, changes, called, mentioned }: Clues): Suspect[] {
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const failing = stepsOf(coverage?.failing ?? [], byFile);
  const passing = (coverage?.passing ?? []).map((functions) => stepsOf(functions, byFile));
  const traced = [...new Set(places.flatMap(({ file, line }) => byFile.get(file)?.sectionAt(line) ?? []))];
  const sections = sources
    .flatMap((source) => source.sections)
    .filter((section) => traced.includes(section) || (section.name && !SHIM.test(section.text)));
  const changed = newestChanges(sections, changes);
  const ran = (section: Section): boolean => failing.has(section) || traced.includes(section);

  const contenders = failing.size ? sections.filter(ran) : sections;
  const matchOf = (textOf: (section: Section) => string): Signal => matching(query, sections, contenders, textOf);
  const name = matchOf((section) => (section.isFunction ? lastName(section) : ''));
  const text = matchOf((section) => section.text);
  const path = matchOf((section) => section.file);

  const isCalled = (section: Section): boolean => section.isFunction && called.has(lastName(section));

  const tables = consultedTables(sources, failing)
    .filter((table) => text(table) > 0)
    .sort((a, b) => text(b) - text(a))
    .slice(0, MAX_TABLES);
  const tookPart = (section: Section): boolean => ran(section) || tables.includes(section);

  const signals: [weight: number, Signal][] = [
    [2, (section) => Number(tookPart(section))],
    [-1, (section) => Number(failing.size > 0 && section.isFunction && !ran(section))],
    [failing.size ? 0.8 : 5, (section) => (traced.includes(section) ? 1 / (1 + traced.indexOf(section)) : 0)],
    [3, (section) => Number(section === crashSite(places, byFile))],
    [1.5, (section) => distinctness(section, failing, passing)],
    [0.5, (section) => Number(diverges(section, failing, passing))],
    [1.5, (section) => Math.log1p(failing.size ? (failing.get(section)?.size ?? 0) : section.text.length / 80) / 4],
    [1.7, name],
    [2, path],
    [2.8, text],
    [2.5, bestInFile(sections, text)],
    [1.2, bestUser(contenders, (section) => (name(section) + text(section)) / 2)],
    [5, (section) => Number(isCalled(section))],
    [4, (section) => Number(mentioned.includes(section.file))],
    [-2, (section) => Number(isAside(section.file) && !ran(section))],
    // A change that touches everything points at nothing.
    [2.5, (section) => (changed.has(section) ? 1 / Math.sqrt(changed.size) : 0)],
  ];
  const isSingledOut = (section: Section): boolean =>
    traced.includes(section) ||
    changed.has(section) ||
    isCalled(section) ||
    name(section) > 0 ||
    diverges(section, failing, passing);
  return sections
    .filter((section) => ran(section) || changed.has(section) || isCalled(section) || text(section) + path(section) > 0)
    .map((section) => ({
      section,
      score: signals.reduce((sum, [weight, signal]) => sum + weight * signal(section), 0),
      ran: failing.size > 0 && tookPart(section),
      isBystander: isOneLiner(section) && !isSingledOut(section),
      change: changed.get(section),
    }))
    .sort((a, b) => b.score - a.score);
}

const isOneLiner = ({ isFunction, startLine, endLine }: Section): boolean => isFunction && endLine - startLine <= 2;

function stepsOf(functions: ExecutedFunction[], sources: Map<string, Source>): Steps {
  const steps: Steps = new Map();
  for (const executed of functions) {
    const section = sources.get(executed.file)?.sectionAround(executed);
    if (!section) continue;
    if (!steps.has(section)) steps.set(section, new Set());
    for (const step of executed.steps) steps.get(section)!.add(step.join());
  }
  return steps;
}

/** A line that throws on purpose mostly reports a fault that lies elsewhere. */
export const crashesByAccident = (source: Source, line: number): boolean =>
  !DELIBERATE.test(source.lines[line - 1] ?? '');

function crashSite([origin]: FileLine[], sources: Map<string, Source>): Section | undefined {
  const source = origin && sources.get(origin.file);
  return source && crashesByAccident(source, origin.line) ? source.sectionAt(origin.line) : undefined;
}

/** 1 where the failing test took a step that no passing test took, and less the more of them took even its rarest. */
function distinctness(section: Section, failing: Steps, passing: Steps[]): number {
  const sharers = (step: string): number => passing.filter((test) => test.get(section)?.has(step)).length;
  const steps = passing.length ? [...(failing.get(section) ?? [])] : [];
  return steps.reduce((best, step) => Math.max(best, 1 / (1 + sharers(step))), 0);
}

/** Whether passing tests came here too and went another way, as they do past a missing or mistaken condition. */
function diverges(section: Section, failing: Steps, passing: Steps[]): boolean {
  const own = failing.get(section);
  const others = new Set(passing.flatMap((test) => [...(test.get(section) ?? [])]));
  return !!own && others.size > 0 && (own.size !== others.size || [...own].some((step) => !others.has(step)));
}

/** How well some text of each section answers the query, as a share of the best contender's answer. */
function matching(
  query: Query,
  sections: Section[],
  contenders: Section[],
  textOf: (section: Section) => string,
): Signal {
  const scores = relevance(query, countTermsOfEach(sections.map(textOf)));
  const bySection = new Map(sections.map((section, at) => [section, scores[at]!]));
  const best = contenders.reduce((most, section) => Math.max(most, bySection.get(section)!), 0);
  return (section) => Math.min(1, bySection.get(section)! / (best + WEAK_MATCH));
}

/** A helper shares in the words of the file that it serves. */
function bestInFile(sections: Section[], signal: Signal): Signal {
  const best = new Map<string, number>();
  for (const section of sections) best.set(section.file, Math.max(best.get(section.file) ?? 0, signal(section)));
  return ({ file }) => best.get(file)!;
}

/** A report names what the user called, and the fault is often one call further in. */
function bestUser(users: Section[], signal: Signal): Signal {
  const best = new Map<string, number>();
  for (const user of users) {
    for (const word of new Set(user.text.match(/[\w$#]+/g))) {
      if (word !== lastName(user)) best.set(word, Math.max(best.get(word) ?? 0, signal(user)));
    }
  }
  return (section) => best.get(lastName(section)) ?? 0;
}

/** Data never runs, and may be read once and kept. So any function of a file that ran speaks for what it names. */
function consultedTables(sources: Source[], failing: Steps): Section[] {
  const executed = sources.filter(({ sections }) => sections.some((section) => failing.has(section)));
  const functions = executed.flatMap(({ sections }) => sections).filter(({ isFunction }) => isFunction);
  const isUsed = bestUser(functions, () => 1);
  return sources.flatMap(({ sections }) => {
    const names = new Set(sections.filter(({ text }) => TABLE.test(text)).map(({ name }) => name));
    return sections.filter((section) => !section.isFunction && names.has(section.name) && isUsed(section));
  });
}

function newestChanges(sections: Section[], changes: Revision[]): Map<Section, Revision> {
  return new Map(
    sections.flatMap((section) => {
      const change = changes.find(({ hunks }) => hunks.some((hunk) => overlap(section, hunk)));
      return change ? [[section, change] as const] : [];
    }),
  );
}
