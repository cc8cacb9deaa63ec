// What a new test says: its own lines, and those added around it that it draws on.
import type { Result } from '../../schemas/results';
import { asPattern, indentOf } from '../../text';

const DECORATOR = /^\s*(@|#\[|\/\/go:embed)(?!.*\b(void|fn) \w+\()/;
const CLOSER = /^\s*[)\]}]/;
const DECLARES =
  /^\s*(?:(?:pub|export|async|private|static|final) )*(?:(?:const|let|var|static|def|func|function|fn) +|(?:module\.)?exports\.)?([\w$]+)(?: *:?=|: | *\(.*[:{]$| [\w[*])/m;
/** It acts on every test, though none names it. */
const ACTS_ON_ALL =
  /^\s*((vi|jest|mock)\.\w*([mM]ock|module)\w*\(|before(Each|All)?\(|def set[uU]p|@.*\b(patch|autouse|Before))/m;

export const wordsIn = (text: string): Set<string> =>
  new Set([...(text.match(/[\w$]+/g) ?? []), ...(text.match(/--\w[\w-]*/g) ?? [])]);

const titleOf = ({ name }: Result): string =>
  name
    .split(' > ')
    .at(-1)!
    .replace(/(?!^)\[.*/, '');

/** Not where it is merely a word of the line. */
const declares = (line: string, title: string): boolean =>
  line.includes(title) &&
  new RegExp(
    String.raw`(['"\x60]) ?${asPattern(title)} ?\1|\b(def|func|fn|void) (\(.*?\) )?${asPattern(title)}\(`,
  ).test(line);

/** `added` is the text that the change adds to the tests of a file, and `results` are those of the same file. */
export function textOfTest(added: string, subject: Result, results: Result[]): string {
  const statements = statementsOf(added.split('\n'));
  const testsOf = (some: Result[]): Statement[] =>
    some.flatMap((result) => statements.find(({ head }) => declares(head, titleOf(result))) ?? []);
  const isAround = ({ name }: Result): boolean => subject.name.startsWith(`${name} > `);
  const [own] = testsOf([subject]);
  const [around, tests] = [testsOf(results.filter(isAround)), testsOf(results.filter((result) => !isAround(result)))];
  const shared = statements.filter((statement) => !tests.some((test) => holds(test, statement)));
  const textOf = (statement: Statement): string =>
    tests.some((test) => holds(statement, test)) ? statement.decorators : statement.text;
  // A title that is worked out is on no line. All that belongs to no other test then stands for it.
  const applies = (statement: Statement): boolean =>
    !own ||
    around.some((test) => holds(test, statement)) ||
    ACTS_ON_ALL.test(`${statement.decorators}\n${statement.head}`);

  // The quote that closes a title would open a string.
  const start = own?.text.replace(new RegExp(`['"\`]?${asPattern(titleOf(subject))}['"\`]?`), '') ?? '';
  const parts = new Set([start, ...shared.filter(applies).map(textOf)]);
  for (const part of parts) {
    const words = wordsIn(part);
    for (const each of shared) if (words.has(DECLARES.exec(each.head)?.[1] ?? '')) parts.add(textOf(each));
  }
  return [...parts].join('\n');
}

/** A line with its decorators and all that is further in below it. `from` and `to` bound those lines. */
interface Statement {
  head: string;
  decorators: string;
  text: string;
  from: number;
  to: number;
}

const holds = (outer: Statement, inner: Statement): boolean => outer.from <= inner.from && inner.to <= outer.to;

function statementsOf(lines: string[]): Statement[] {
  const endOf = (start: number): number => {
    const indent = indentOf(lines[start]!);
    let end = start + 1;
    const goesOn = (line: string): boolean =>
      !line.trim() || indentOf(line) > indent || (indentOf(line) === indent && CLOSER.test(line));
    while (end < lines.length && goesOn(lines[end]!)) end++;
    return end;
  };
  /** By the line that they lead to, where the decorators start. */
  const starts = new Map<number, number>();
  return lines.flatMap((head, at) => {
    if (!head.trim() || CLOSER.test(head)) return [];
    const [from, to] = [starts.get(at) ?? at, endOf(at)];
    if (DECORATOR.test(head)) {
      starts.set(to, from);
      return [];
    }
    return { head, from, to, decorators: lines.slice(from, at).join('\n'), text: lines.slice(from, to).join('\n') };
  });
}
