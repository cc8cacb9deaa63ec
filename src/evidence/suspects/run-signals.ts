import type { Section, Source } from '../code/source';
import type { ExecutedFunction } from '../failure/coverage';
import { bestUser } from './word-signals';

/** The statements and branches that one run took, by section. */
type Steps = Map<Section, Set<string>>;

/** A list, a map, a pattern or a constant, being given its name. */
const TABLE =
  /^[ \t]*(?:(?:export|const|let|var|static|readonly|private) )*[\w$]+(?::[^=\n]+)? =\s+(?:[[{/'"`\d]|new |re\.)/m;

export function stepsOf(functions: ExecutedFunction[], sources: Map<string, Source>): Steps {
  const steps: Steps = new Map();
  for (const executed of functions) {
    const section = sources.get(executed.file)?.sectionAround(executed);
    if (!section) continue;
    if (!steps.has(section)) steps.set(section, new Set());
    for (const step of executed.steps) steps.get(section)!.add(step.join());
  }
  return steps;
}

/** 1 where the failing test took a step that no passing test took, and less the more of them took even its rarest. */
export function distinctness(section: Section, failing: Steps, passing: Steps[]): number {
  const sharers = (step: string): number => passing.filter((test) => test.get(section)?.has(step)).length;
  const steps = passing.length ? [...(failing.get(section) ?? [])] : [];
  return steps.reduce((best, step) => Math.max(best, 1 / (1 + sharers(step))), 0);
}

/** Whether passing tests came here too and went another way, as they do past a missing or mistaken condition. */
export function diverges(section: Section, failing: Steps, passing: Steps[]): boolean {
  const own = failing.get(section);
  const others = new Set(passing.flatMap((test) => [...(test.get(section) ?? [])]));
  return !!own && others.size > 0 && (own.size !== others.size || [...own].some((step) => !others.has(step)));
}

/** Data never runs, and may be read once and kept. So any function of a file that ran speaks for what it names. */
export function consultedTables(sources: Source[], failing: Steps): Section[] {
  const executed = sources.filter(({ sections }) => sections.some((section) => failing.has(section)));
  const functions = executed.flatMap(({ sections }) => sections).filter(({ isFunction }) => isFunction);
  const isUsed = bestUser(functions, () => 1);
  return sources.flatMap(({ sections }) => {
    const names = new Set(sections.filter(({ text }) => TABLE.test(text)).map(({ name }) => name));
    return sections.filter((section) => !section.isFunction && names.has(section.name) && isUsed(section));
  });
}
