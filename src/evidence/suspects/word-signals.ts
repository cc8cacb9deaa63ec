import { lastName, withoutComments, type Section } from '../code/source';
import { countTermsOfEach, relevance, type Query } from '../code/terms';

/** How strongly, from 0 to about 1, one kind of clue points at a section. */
export type Signal = (section: Section) => number;

/** Keeps the best of a poor field from counting as a sure match. */
const WEAK_MATCH = 2;
const STRING = /(['"`])([^'"`\n]{1,40})\1/g;
const CALL = /(?<![\w$#])[\w$#]+(?=\()/g;
const MAX_CALL_DEPTH = 4;
const TRIVIAL = /^(?:\w{1,2}|\s+)$/;

/** How well some text of each section answers a query, as a share of the best contender's answer. */
export function matcher(
  sections: Section[],
  contenders: Section[],
  textOf: (section: Section) => string,
): (query: Query) => Signal {
  const terms = countTermsOfEach(sections.map(textOf));
  return (query) => shareOfBest(sections, relevance(query, terms), contenders);
}

/** Messages, option names and the marks of a syntax are strings in the code, which a report repeats to the letter. */
export function quotedIn(report: string, sections: Section[]): Signal {
  const quoted = sections.map(({ text }) => {
    const strings = [...withoutComments(text).matchAll(STRING)].map((match) => match[2]!);
    return new Map(strings.filter((string) => !TRIVIAL.test(string) && report.includes(string)).map((key) => [key, 1]));
  });
  const lengths = sections.map(({ text }) => text.length);
  return shareOfBest(sections, relevance(new Map(quoted.flatMap((own) => [...own])), quoted, lengths), sections);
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

/** What the report's example calls, and what that calls in turn. A name that several functions share says less of each. */
export function reachedFrom(report: string, sections: Section[]): Signal {
  const functions = new Map<string, Section[]>();
  for (const section of sections.filter(({ isFunction }) => isFunction)) {
    const name = lastName(section);
    if (!functions.has(name)) functions.set(name, []);
    functions.get(name)!.push(section);
  }
  const reached = new Map<Section, number>();
  let callers = [{ code: report, share: 1 }];
  for (let depth = 0; depth < MAX_CALL_DEPTH; depth++) {
    callers = callers.flatMap(({ code, share }) =>
      [...new Set(withoutComments(code).match(CALL))].flatMap((name) => {
        const namesakes = functions.get(name) ?? [];
        const each = share / Math.sqrt(namesakes.length);
        const gaining = namesakes.filter((section) => each > (reached.get(section) ?? 0));
        for (const section of gaining) reached.set(section, each);
        return gaining.map(({ text }) => ({ code: text, share: each }));
      }),
    );
  }
  return (section) => reached.get(section) ?? 0;
}
