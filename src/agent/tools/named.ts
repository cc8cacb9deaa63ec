// What `file#name` means.
import { declarationsOf, type Definition } from '../../evidence/code/outline';
import { holds, lastName, type LineRange } from '../../evidence/code/source';

const MAX_SUGGESTED = 8;

/** Every function, class, type and constant of that name, in the file's order. Failing those, a member of that name. */
export async function findNamed(path: string, text: string, defined: Definition[], name: string): Promise<LineRange[]> {
  const exact = defined.filter((each) => each.name === name);
  const members = defined.filter((each) => each.name.endsWith(`.${name}`) || each.name.startsWith(`${name}.`));
  const declared = (await declarationsOf(path, text, name)).filter(
    (range) => !exact.some((each) => holds(each, range.startLine) || holds(range, each.startLine)),
  );
  const functions = exact.length
    ? exact
    : members.filter((each) => !declared.some((range) => holds(range, each.startLine)));
  return [...functions, ...declared].sort((a, b) => a.startLine - b.startLine);
}

/** The lines that have the word, and the few names that are most like it. */
export function suggestNames(lines: string[], defined: Definition[], name: string): string {
  const word = lastName({ name });
  const used = lines.flatMap((line, row) => (line.includes(word) ? row + 1 : [])).slice(0, MAX_SUGGESTED);
  const wanted = pairsIn(word);
  const likeness = (each: Definition): number => {
    const own = pairsIn(lastName(each));
    return own.filter((pair) => wanted.includes(pair)).length / (own.length + wanted.length);
  };
  const alike = defined.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, MAX_SUGGESTED);
  return [
    used.length ? ` The word is at line ${used.join(', ')}.` : '',
    alike.length ? ` Nearest: ${alike.map((each) => each.name).join(', ')}` : '',
  ].join('');
}

const pairsIn = (word: string): string[] => [...word].map((_, at) => word.toLowerCase().slice(at, at + 2));
