// Tests that live in a file of source: Rust's test modules, Vitest's in-source tests, and examples in documentation.
import { indentOf } from '../../text';

const STARTS_TESTS = /^\s*(#\[cfg\((all\()?test\b|#\[(\w+::)?test\b|if \(import\.meta\.vitest\))/;
const ENDS_ITEM = /^(?!\s*\/\/).*[;}]\s*(\/\/.*)?$/;
/** Rust's doc comments and Python's docstrings, and the examples within them. */
const DOCUMENTATION = /^(?:[ \t]*\/\/[/!].*\n)+|^[ \t]*[rRuU]?("""|''')[^]*?\1/gm;
const EXAMPLE = /```[^]*?```|>>> [^]*?(?=\n\s*\n|"""|''')/g;

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, offset) => first + offset);

/** Each item that is marked as a test, down to where it closes at its own depth. */
const testItems = (lines: string[]): number[] =>
  lines.flatMap((line, first) => {
    if (!STARTS_TESTS.test(line)) return [];
    const last = lines.findIndex(
      (each, at) => at >= first && indentOf(each) === indentOf(line) && ENDS_ITEM.test(each),
    );
    return range(first, last < 0 ? lines.length - 1 : last);
  });

function documentationWithExamples(lines: string[]): { examples: string; lines: number[] } {
  const text = lines.join('\n');
  const found = [...text.matchAll(DOCUMENTATION)].filter(([doc]) => doc.match(EXAMPLE));
  const lineAt = (index: number): number => text.slice(0, index).split('\n').length - 1;
  return {
    examples: found.flatMap(([doc]) => doc.match(EXAMPLE)).join(),
    lines: found.flatMap(({ 0: doc, index }) => range(lineAt(index), lineAt(index + doc.trimEnd().length))),
  };
}

/** For a file without a change and with it, the lines, from 0, that are tests. */
export function inlineTestLines(base: string[], result: string[]): Set<number>[] {
  const docs = [base, result].map(documentationWithExamples);
  // An edit to the prose around the examples is no edit to a test.
  const editsExamples = docs[0]!.examples !== docs[1]!.examples;
  return [base, result].map(
    (lines, side) => new Set([...testItems(lines), ...(editsExamples ? docs[side]!.lines : [])]),
  );
}
