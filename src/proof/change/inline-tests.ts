// Tests that live in a file of source: Rust's test modules, Vitest's in-source tests, Python's test functions and
// self-checks, and examples in documentation.
import { indentOf } from '../../text';

const STARTS_TESTS = /^\s*(#\[cfg\((all\()?test\b|#\[(\w+::)?test\b|if \(import\.meta\.vitest\))/;
const TEST_MACRO = /^([ \t]*)macro_rules! (\w+)(?:(?!^\1\})[^])*?#\[(\w+::)?test\b/gm;
const STARTS_PYTHON_TESTS = /^((async )?def test_|class Test|class \w+\(.*TestCase\)|if __name__ ==)/;
const MARKED_FOR_PYTEST = /^@(pytest\.|fixture\b)/;
/** A list or table that no other module can be meant to use. */
const OWN_DATA =
  /^(?:const (\w+)\b[^=]*|(_\w+|\w*(?:case|test|expect|want|example|sample)\w*)(?::[^=]*| ))= *[[({](?!.*=>)/i;
const PYTHON_ASSERTION = /^\s+(self\.)?assert/;
const ENDS_ITEM = /^(?!\s*\/\/).*[;}]\s*(\/\/.*)?$/;
/** Rust's doc comments and Python's docstrings, and the examples within them. */
const DOCUMENTATION = /^(?:[ \t]*\/\/[/!].*\n)+|^[ \t]*[rRuU]?("""|''')[^]*?\1/gm;
const EXAMPLE = /```[^]*?```|>>> [^]*?(?=\n\s*\n|"""|''')/g;

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, offset) => first + offset);

/** Each item that is marked as a test, down to where it closes at its own depth. */
function testItems(lines: string[]): number[] {
  const macros = [...lines.join('\n').matchAll(TEST_MACRO)].map(([, , name]) => `${name}!`);
  return lines.flatMap((line, first) => {
    if (STARTS_PYTHON_TESTS.test(line)) return pythonTests(lines, first);
    if (!STARTS_TESTS.test(line) && !macros.some((call) => line.trimStart().startsWith(call))) return [];
    const last = lines.findIndex(
      (each, at) => at >= first && indentOf(each) === indentOf(line) && ENDS_ITEM.test(each),
    );
    return range(first, last < 0 ? lines.length - 1 : last);
  });
}

/** The last line of what begins at this one, at the top of the file. */
function endOfBlock(lines: string[], first: number): number {
  const next = lines.findIndex((line, at) => at > first && /^[^\s)\]}#]/.test(line));
  return (next < 0 ? lines.length : next) - 1;
}

/** Fixtures and tables of parameters. */
const pytestItems = (lines: string[]): number[] =>
  lines.flatMap((line, first) => {
    if (!MARKED_FOR_PYTEST.test(line)) return [];
    const definition = lines.findIndex((each, at) => at > first && /^(async def|def|class) /.test(each));
    return range(first, endOfBlock(lines, Math.max(first, definition)));
  });

/** The tests, and the data beside them that only they use. With no test beside it, a fixture may be a plugin's product. */
function testsWithData(lines: string[]): number[] {
  const items = testItems(lines);
  if (!items.length) return [];
  const tests = new Set([...items, ...pytestItems(lines)]);
  const data = lines.flatMap((line, first) => {
    const name = OWN_DATA.exec(line)?.slice(1).join('');
    if (!name) return [];
    const mention = new RegExp(String.raw`\b${name}\b`);
    const uses = lines.flatMap((each, at) => (at !== first && mention.test(each) ? at : []));
    return uses.length && uses.every((at) => tests.has(at)) ? range(first, endOfBlock(lines, first)) : [];
  });
  return [...tests, ...data];
}

/** A block with a test that asserts. A main block may also be the program itself, so only its assertions count. */
function pythonTests(lines: string[], first: number): number[] {
  const block = range(first, endOfBlock(lines, first));
  const assertions = block.filter((at) => PYTHON_ASSERTION.test(lines[at]!));
  if (lines[first]!.startsWith('if')) return assertions;
  return assertions.length && block.some((at) => /\bdef test_/.test(lines[at]!)) ? block : [];
}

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
    (lines, side) => new Set([...testsWithData(lines), ...(editsExamples ? docs[side]!.lines : [])]),
  );
}
