import { lastName, type Section } from '../code/source';
import { countTermsOfEach, relevance, type Query } from '../code/terms';

/** How strongly, from 0 to about 1, one kind of clue points at a section. */
export type Signal = (section: Section) => number;

/** Keeps the best of a poor field from counting as a sure match. */
const WEAK_MATCH = 2;

/** How well some text of each section answers a query, as a share of the best contender's answer. */
export function matcher(
  sections: Section[],
  contenders: Section[],
  textOf: (section: Section) => string,
): (query: Query) => Signal {
  const terms = countTermsOfEach(sections.map(textOf));
  return (query) => shareOfBest(sections, relevance(query, terms), contenders);
}

function shareOfBest(sections: Section[], scores: number[], contenders: Section[]): Signal {
  const bySection = new Map(sections.map((section, at) => [section, scores[at]!]));
  const best = contenders.reduce((most, section) => Math.max(most, bySection.get(section)!), 0);
  return (section) => Math.min(1, bySection.get(section)! / (best + WEAK_MATCH));
}

/** A helper shares in the words of the file that it serves. */
export function bestInFile(sections: Section[], signal: Signal): Signal {
  const best = new Map<string, number>();
  for (const section of sections) best.set(section.file, Math.max(best.get(section.file) ?? 0, signal(section)));
  return ({ file }) => best.get(file)!;
}

/** A report names what the user called, and the fault is often one call further in. */
export function bestUser(users: Section[], signal: Signal): Signal {
  const best = new Map<string, number>();
  for (const user of users) {
    for (const word of new Set(user.text.match(/[\w$#]+/g))) {
      if (word !== lastName(user)) best.set(word, Math.max(best.get(word) ?? 0, signal(user)));
    }
  }
  return (section) => best.get(lastName(section)) ?? 0;
}
