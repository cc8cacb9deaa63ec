import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { trimFailure } from '../../src/evidence/failure/test-report';
import { failedTests } from '../../src/runners/failed-tests';
import { isTestFile } from '../../src/runners/test-files';
import { openProject, tempFolder } from '../support/folders';

const tapFailure = (name, message) => `    # Subtest: ${name}
    not ok 2 - ${name}
      ---
      duration_ms: 1.4
      location: '/app/a.test.js:4:3'
      failureType: 'testCodeFailure'
      error: |-
        ${message}
      code: 'ERR_ASSERTION'
      name: 'AssertionError'
      expected: 3
      actual: 2
      operator: 'strictEqual'
      stack: |-
        TestContext.<anonymous> (/app/a.test.js:1:12)
        Test.run (node:internal/test_runner/test:796:25)
      ...
`;
const tap = (failures) => `
> shop@1.0.0 test
> node --test

TAP version 13
# Subtest: cart
    # Subtest: sums
    ok 1 - sums
      ---
      duration_ms: 0.4
      ...
${failures}    1..2
not ok 1 - cart
  ---
  duration_ms: 2.6
  type: 'suite'
  location: '/app/a.test.js:2:1'
  failureType: 'subtestsFailed'
  error: '1 subtest failed'
  code: 'ERR_TEST_FAILURE'
  ...
1..1
# tests 2
# duration_ms 71.3
`;
const PYTEST = `============ test session starts ============
platform linux -- Python 3.11.2, pytest-7.2.1, pluggy-1.0.0
collected 2 items

test_a.py F.                           [100%]

================= FAILURES ==================
________________ test_halves ________________

    def test_halves():
        cart = Cart()
>       assert half(6) == 3
E       assert 2 == 3

test_a.py:1: AssertionError
========== short test summary info ==========
FAILED test_a.py::test_halves - assert 2 == 3
======== 1 failed, 1 passed in 0.01s ========
`;

const REPORTS = [
  ['TAP', `${tap(tapFailure('halves \\#1', '2 !== 3'))}not ok 2 - later # TODO`, ['halves #1']],
  [
    'spec',
    '▶ cart\n  ✖ halves (1.4ms)\n    Error: no\n\n✖ cart (2.7ms)\n\ntest at a.js:4:3\n✖ halves (1.4ms)\n  Error: no',
    ['halves'],
  ],
  [
    'Vitest',
    '   × halves 4ms\n FAIL  a.test.ts > cart > halves\n FAIL  |web| b.test.ts [ b.test.ts ]',
    ['a.test.ts > cart > halves', 'b.test.ts'],
  ],
  [
    'Jest',
    'FAIL ./a.test.js\n  ● Console\n  ● cart › halves\n\nSummary of all failing tests\n  ● cart › halves',
    ['cart › halves'],
  ],
  ['Jest, with colour forced on', ' FAIL  ./a.test.js\n  ● cart › halves\n FAIL  web  b.test.js', ['cart › halves']],
  ['Mocha', '  cart\n    1) halves\n\n  1 failing\n\n  1) cart\n       halves:\n     Error: not:', ['cart halves']],
  [
    'pytest',
    `${PYTEST}FAILED a.py::T::test_b[x - y] - no\nERROR b.py`,
    ['test_a.py::test_halves', 'a.py::T::test_b[x - y]', 'b.py'],
  ],
  [
    'unittest',
    'FAIL: test_a (m.T.test_a)\nERROR: test_b (m.T) (n=1)\nFAILED (failures=1)',
    ['test_a (m.T.test_a)', 'test_b (m.T)'],
  ],
  ['Go', '--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/b (0.00s)\nFAIL\tshop\t0.1s', ['TestA', 'TestA/b']],
  ['Cargo', 'test a::b ... ok\ntest a::c ... FAILED\n---- a::c stdout ----\ntest result: FAILED. 1 passed', ['a::c']],
  [
    'Maven',
    '[ERROR] Tests run: 2, Time elapsed: 1 s <<< FAILURE! -- in a.T\n[ERROR] a.T.b -- Time elapsed: 0.1 s <<< FAILURE!\n[ERROR] c(a.T)  Time elapsed: 0 s  <<< ERROR!',
    ['a.T.b', 'c(a.T)'],
  ],
  ['Gradle', '> Task :test FAILED\nCartTest > halves() FAILED\nBUILD FAILED in 2s', ['CartTest > halves()']],
  ['RSpec', '  1) Cart halves\n     Failure/Error: no\n\nrspec ./spec/a_spec.rb:4 # Cart halves', ['Cart halves']],
  ['PHPUnit', 'There was 1 failure:\n\n1) App\\CartTest::testHalves\nFailed asserting', ['App\\CartTest::testHalves']],
  ['dotnet', '  Failed Shop.CartTests.Halves(n: 1) [12 ms]\nFailed!  - Failed: 1', ['Shop.CartTests.Halves(n: 1)']],
  ['a plain log', 'ERROR: disk full\nFAILED to connect\n1) try again', []],
];

describe('failedTests', () => {
  test.each(REPORTS)('reads %s, also coloured and with CRLF', (_runner, output, names) => {
    expect(failedTests(output)).toEqual(names);
    expect(failedTests(output.replace(/.+/g, '\x1b[31m$&\x1b[0m').replaceAll('\n', '\r\n'))).toEqual(names);
  });
});

test.each(['  Failed ', '[ERROR] ', 'FAILED ', ' FAIL  ', ''])(
  'a near miss that begins with %j stalls no pattern',
  (start) => {
    expect(failedTests(`${start}${'a.b > c '.repeat(60)}${' [1'.repeat(150)}\n`.repeat(30))).toEqual([]);
  },
);

describe('trimFailure', () => {
  const trim = async (output) =>
    trimFailure(output, await openProject(tempFolder({ 'a.test.js': '\n', 'test_a.py': '\n' })));
  const linesOf = (text) => text.split('\n').map((line) => line.trim());

  test('leaves of TAP the name, the message and the place', async () => {
    expect(
      linesOf(await trim(tap(tapFailure('halves', 'Expected values to be strictly equal:\n\n        2 !== 3')))),
    ).toEqual(['halves', '2 !== 3', 'at a.test.js:1:12']);
  });

  test("keeps an assertion's values where its own message hides them", async () => {
    expect(await trim(tap(tapFailure('halves', 'should be half')))).toMatch(/expected: 3\s+actual: 2/);
  });

  test('leaves of pytest the name, the failing line, the message and the place', async () => {
    expect(linesOf(await trim(PYTEST))).toEqual([
      expect.stringContaining('test_halves'),
      '>       assert half(6) == 3',
      'E       assert 2 == 3',
      'test_a.py:1: AssertionError',
    ]);
  });

  test('describes the first failures and counts the rest', async () => {
    const text = await trim(tap(Array.from({ length: 50 }, (_, n) => tapFailure(`case ${n}.`, `${n} !== 3`)).join('')));
    expect(text).toMatch(/^case 0\.[^]*\n\d\d more failed: case/);
    expect(text.length).toBeLessThan(1200);
  });

  test('puts first the test that it is given, though another title begins alike', async () => {
    const output = ' FAIL  a.test.js > adds two\nError: one\n FAIL  a.test.js > adds\nError: other';
    expect(await trimFailure(output, await openProject(tempFolder()), 'a.test.js > adds')).toMatch(/other[^]*one/);
  });

  test.for([
    '-----|-----\nFile      | % Stmts | % Branch\n-----|-----\n a.js |     100 |      90\n-----|-----',
    'Name    Stmts   Miss  Cover\n-----\na.py       10      1    90%\n-----\nTOTAL      10      1    90%',
    `${`  ${'.'.repeat(50)}\n`.repeat(9)}  ..,.`,
  ])('leaves out the table %j', async (table) => {
    const failure = ' FAIL  a.test.js > adds\nError: 1 | 2';
    expect(await trim(`${failure}\n\n${table}\n`)).toBe(await trim(failure));
  });

  test('knows a failed subtest of pytest', () => {
    expect(failedTests("SUBFAILED[p='[z-a]'] test_a.py::A::test_b\nSUBFAILED(n=1) test_a.py::test_c - no")).toEqual([
      'test_a.py::A::test_b',
      'test_a.py::test_c',
    ]);
  });

  test('keeps what a program printed', async () => {
    expect(await trim(tap(`# total is 4\n${tapFailure('halves', '2 !== 3')}`))).toContain('total is 4');
    expect(await trim('[INFO] total is 4\n...')).toBe('[INFO] total is 4\n...');
  });

  test('any mixture of reports comes out bounded', async () => {
    const project = await openProject(tempFolder());
    const line = fc.oneof(fc.constantFrom(...REPORTS.flatMap(([, output]) => output.split('\n'))), fc.string());
    const isBounded = async (lines) => (await trimFailure(lines.join('\n'), project)).length < 4500;
    await fc.assert(fc.asyncProperty(fc.array(line, { maxLength: 400, size: 'max' }), isBounded), {
      seed: 1,
      numRuns: 40,
    });
  });
});

test('isTestFile knows the usual names, and no look-alikes', () => {
  const tests = [
    'a.test.ts',
    'a/b.spec.js',
    'test/a.js',
    'a/__tests__/b.js',
    'test_a.py',
    'a_test.go',
    'CartTest.java',
    'a_spec.rb',
  ];
  expect(tests.filter((path) => !isTestFile(path))).toEqual([]);
  expect(['latest.js', 'src/contest/a.js', 'test-report.ts', 'testing.py', 'Latest.java'].filter(isTestFile)).toEqual(
    [],
  );
});
