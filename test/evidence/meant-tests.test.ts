import { describe, expect, test } from 'vitest';
import { meantTests } from '../../src/evidence/failure/meant-tests';
import { readFailedTests } from '../../src/runners/failed-tests';
import { tempFolder } from '../support/folders';
import { gather, ranked } from './gathering';

const PYTEST = `____ test_due ____
E   KeyError: 'no such day'
due.py:3: KeyError
____ test_due_late ____
E   ValueError: 罚款不能为负
fine.py:8: ValueError
FAILED t.py::test_due - KeyError
FAILED t.py::test_due_late - ValueError`;

test.each([
  ['a frame in another format', ['  File "/srv/fine.py", line 8, in fine'], ['test_due_late']],
  ['a message', ['It says no such day'], ['test_due']],
  ['a Chinese message', ['报错：罚款不能为负'], ['test_due_late']],
  ['a selection before the words', ['due.py:3: KeyError', 'since test_due_late was added'], ['test_due']],
  ['a name that begins with another', ['Fix test_due_late'], ['test_due_late']],
  ['the whole report', [PYTEST], ['test_due', 'test_due_late']],
  ['nothing', ['', 'Loans are broken'], ['test_due', 'test_due_late']],
])('failures are chosen by %s', (_kind, pointers, titles) => {
  expect(meantTests(readFailedTests(PYTEST), PYTEST, pointers).map(({ title }) => title)).toEqual(titles);
});

describe('of two failing tests, the evidence follows the one that the user points at', () => {
  const LIBRARY = `exports.first = (a) => {
  return a.b.c;
};
function prepare(a) {
  return a.items;
}
exports.second = (a) => {
  return prepare(a).length;
};
`;
  const header = "const { test } = require('node:test');\nconst lib = require('./lib');\n";
  const [one, other] = ["test('opens', () => lib.first({}));\n", "test('counts', () => lib.second({}));\n"];
  const apart = { 'a.test.js': header + one, 'b.test.js': header + other };
  const together = { 'a.test.js': header + one + other };

  test.each([
    ['its frames', apart, 'tap', { trace: 'TypeError\n    at exports.second (/srv/lib.js:8:20)' }],
    ['its message', together, 'tap', { problem: "Cannot read properties of undefined (reading 'length')" }],
    ['its name', together, 'spec', { problem: 'Why does counts fail?' }],
    ["the editor's place", apart, 'spec', { places: [{ file: 'lib.js', line: 8 }] }],
  ])('by %s', async (_kind, tests, reporter, account) => {
    const command = `node --test --test-reporter=${reporter}`;
    const evidence = await gather(tempFolder({ 'lib.js': LIBRARY, ...tests }), { command, ...account });
    expect(evidence.meant[0]).toBe('counts');
    expect(evidence.origin).toEqual({ file: 'lib.js', line: 8 });
    expect(ranked(evidence).slice(0, 2)).toEqual(['lib.js:7-9', 'lib.js:4-6']);
    expect(evidence.text).toMatch(/fails:[^]*counts[^]*opens/);
  });
});
