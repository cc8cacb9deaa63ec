// The truth table of the verdict. Each test is a row of what it did on each side.
import { expect, test } from 'vitest';
import { verdictOf } from '../../src/proof/verdict/verdict';

const STATUS = { P: 'passed', F: 'failed', S: 'skipped', U: 'unfinished' };
const FIX = { path: 'cart.js', role: 'code', base: 'a', testsOnly: 'a', result: 'b', mustLoad: true };
const TESTS = { path: 'cart.test.js', role: 'test', base: 'c', testsOnly: 'd', result: 'd' };

/**
 * A row is `original before fixOnly after`: a letter for each run, with `-` where the test was not there. Without
 * edits to tests it is `before after`. A side that has fewer runs than another row's repeats its last.
 */
function judge(
  rows,
  { source = 'user', about = {}, read = ['cart.js'], more = [], message = 'expected 10', tests = {} } = {},
) {
  const table = Object.entries(rows).map(([name, row]) => [name, row.split(' ')]);
  const hasTests = table[0][1].length === 4;
  const runsOf = (side) =>
    Array.from({ length: Math.max(...table.map(([, sides]) => sides[side].length)) }, (_, nth) => ({
      results: table.flatMap(([name, sides]) => {
        const status = STATUS[sides[side][nth] ?? sides[side].at(-1)];
        return status
          ? { kind: 'test', file: 'cart.test.js', name, status, message: status === 'failed' ? message : undefined }
          : [];
      }),
      usage: { read, rewritten: [] },
      started: true,
      seconds: 1,
      output: message,
    }));
  const sides = table[0][1].map((_, side) => runsOf(side));
  const facts = hasTests
    ? { original: sides[0][0], before: sides[1], fixOnly: sides[2][0], after: sides[3] }
    : { original: sides[0][0], before: sides[0], after: sides[1] };
  const files = (hasTests ? [FIX, { ...TESTS, ...tests }] : [FIX]).map((file) => ({
    fixLines: [],
    removedText: '',
    newNames: [],
    newFields: [],
    widened: [],
    functions: [],
    builtInto: [],
    addedTests: [],
    testText: '',
    ...file,
  }));
  const { verdict, flags, needsBrain } = verdictOf(
    {
      report: '',
      needsTest: true,
      meant: [],
      named: [],
      ran: [],
      provenEarlier: [],
      editedByBrain: [],
      failedAttempts: 0,
      files,
      ...about,
    },
    [{ check: { command: 'test', source }, ...facts }, ...more],
  );
  return [verdict, ...flags.map(({ kind }) => kind), ...(needsBrain ? ['(brain)'] : [])].join(' ');
}

test.for([
  ['Found 3 errors.', 'Found 4 errors.', 'checksFail (brain)'],
  ['1 problem (0 errors)\n0 errors fixable', '2 problems (0 errors)\n0 errors fixable', 'checksFail (brain)'],
  ['✖ 1 problem (1 error, 0 warnings)', '✖ 2 problems (1 error, 1 warning)', 'proven'],
  ['✖ 2 problems (1 error, 1 warning)', '✖ 2 problems (2 errors, 0 warnings)', 'checksFail (brain)'],
  ['Found 3 errors in 20 ms.', 'Found 3 errors in 31 ms.', 'proven'],
])('a gate that goes from %j to %j gives %s', ([old, now, expected]) => {
  const run = (output) => ({ started: true, output, results: [{ kind: 'step', name: 'lint', status: 'failed' }] });
  const gate = { check: { command: 'lint', source: 'gate' }, original: run(old), before: [], after: [run(now)] };
  expect(judge({ bug: 'FFF PPP' }, { more: [gate] })).toBe(expected);
});

const FIXED = 'FFF PPP';
const BRAINS_OWN = { about: { editedByBrain: ['cart.test.js'] } };
const snapshot = (editedByBrain) => ({ about: { editedByBrain }, tests: { path: 'cart.snap', rewritesTests: true } });
const project = { source: 'project' };
const unrun = (why) => ({
  more: [{ check: { command: 'suite', source: 'project' }, unrun: why, before: [], after: [] }],
});

test.for([
  // The reported test
  [{ bug: FIXED }, {}, 'proven'],
  [{ bug: 'UUU PPP' }, {}, 'proven'],
  [{ bug: 'F F' }, {}, 'checksFail (brain)'],
  [{ bug: 'F S' }, {}, 'checksFail (brain)'],
  [{ bug: 'F U' }, {}, 'checksFail (brain)'],
  [{ bug: 'F -', other: 'P P' }, {}, 'checksFail (brain)'],
  [{ bug: 'P P' }, {}, 'checksPass'],
  [{ bug: 'P P' }, project, 'checksPass noTest (brain)'],
  [{ bug: 'P P' }, { ...project, about: { needsTest: false } }, 'checksPass'],
  [{ old: 'F F', other: 'P P' }, { ...project, about: { restsOnNewTests: true } }, 'checksPass noTest (brain)'],
  [{ bug: 'F F' }, project, 'checksFail (brain)'],
  [{ bug: FIXED }, { about: { report: 'TypeError: no such price' } }, 'checksPass failedOtherwise (brain)'],
  [{ bug: FIXED }, { about: { provenEarlier: ['cart.test.js > bug'] } }, 'checksPass'],

  // Luck
  [{ bug: 'F P' }, {}, 'checksPass tooRare (brain)'],
  [{ bug: 'FFF PPF' }, {}, 'checksFail (brain)'],
  [{ bug: FIXED }, { about: { failedAttempts: 1 } }, 'checksPass tooRare (brain)'],
  [{ bug: 'FFFF PPPP' }, { about: { failedAttempts: 1 } }, 'proven'],
  [{ bug: `${'FPP'.repeat(7)} ${'P'.repeat(21)}` }, {}, 'proven'],
  [{ bug: `F${'P'.repeat(19)} ${'P'.repeat(20)}` }, {}, 'checksPass tooRare (brain)'],

  // The other tests
  [{ bug: FIXED, other: 'P P' }, {}, 'proven'],
  [{ bug: FIXED, other: 'S S' }, {}, 'proven'],
  [{ bug: FIXED, other: 'P F' }, {}, 'checksFail (brain)'],
  [{ bug: 'F P', other: 'P F' }, {}, 'checksFail (brain)'],
  [{ bug: FIXED, other: 'P S' }, {}, 'checksFail (brain)'],
  [{ bug: FIXED, other: 'P U' }, {}, 'checksFail (brain)'],
  [{ bug: FIXED, other: 'P -' }, {}, 'checksFail (brain)'],
  [{ bug: FIXED, other: 'P PFP' }, {}, 'checksFail (brain)'],
  [{ bug: FIXED, other: '- F' }, {}, 'checksFail (brain)'],
  [{ bug: FIXED, other: 'PFP FPP' }, project, 'proven'],

  // Old failures
  [{ bug: FIXED, old: 'F F' }, project, 'proven'],
  [{ bug: FIXED, old: 'F U' }, project, 'checksFail (brain)'],
  [{ bug: FIXED, old: 'F F' }, {}, 'checksFail'],
  [{ bug: FIXED, old: 'F F' }, { about: { meant: ['bug'] } }, 'proven'],
  [{ bug: 'F F', old: FIXED }, { about: { meant: ['bug'] } }, 'checksFail (brain)'],

  // Tests that the change adds or edits
  [{ added: '- FFF - PPP' }, project, 'proven'],
  [{ added: '- FFF - PPP' }, { ...project, message: 'count is not a function' }, 'checksPass failedOtherwise (brain)'],
  [{ added: '- FFF - PPP', bug: 'F F F F' }, {}, 'checksFail (brain)'],
  [{ added: '- F - F', bug: 'F FFF P PPP' }, {}, 'checksFail (brain)'],
  [{ added: '- S - S', bug: 'F FFF P PPP' }, {}, 'checksPass testChanged (brain)'],
  [{ madeUp: '- - S S', bug: 'F FFF P PPP' }, {}, 'proven'],
  [{ added: '- - - P', bug: 'F -FF P PPP' }, {}, 'proven'],
  [{ added: '- - - P', bug: 'F -F- P PPP' }, {}, 'checksPass tooRare (brain)'],
  [{ extended: 'P FFF P PPP' }, project, 'proven'],
  [{ bug: 'F P F P' }, {}, 'checksPass passesByTestEdit (brain)'],
  [{ bug: 'F FFF F PPP' }, {}, 'checksPass passesByTestEdit (brain)'],
  [{ bug: 'F FFF P PPP', other: 'P F F P' }, {}, 'checksPass testChanged (brain)'],
  [{ bug: 'F FFF P PPP', other: 'P - P -' }, {}, 'checksPass testChanged (brain)'],
  [{ bug: 'F FFF P PPP', other: 'P F F P' }, BRAINS_OWN, 'checksPass testChanged'],
  [{ bug: 'F FFF P PPP', other: 'P F F P' }, snapshot(['cart.snap']), 'checksPass testChanged testEdited'],
  [{ bug: 'F FFF P PPP', other: 'P F F P' }, snapshot([]), 'checksPass testChanged testEdited (brain)'],
  [{ bug: 'F FFF P PPP', other: 'P S P S' }, BRAINS_OWN, 'checksPass testChanged (brain)'],
  [{ bug: 'F FFF P PPP', other: 'P - P -', 'other[1]': '- P - P' }, {}, 'proven'],
  [{ bug: 'F FFF P PPP', other: 'P - F -', 'other[1]': '- P - P' }, {}, 'checksFail (brain)'],
  [{ bug: 'F FFF P PPP', other: 'P - F -' }, {}, 'checksFail (brain)'],

  // What was not seen
  [{ bug: FIXED }, { read: [] }, 'checksPass notLoaded'],
  [{ bug: FIXED }, unrun('waiting'), 'checksPass'],
  [{ bug: FIXED }, unrun('skipped'), 'proven'],
  [{ bug: FIXED }, unrun('notAllowed'), 'proven'],
])('%j with %j is %s', ([rows, options, expected]) => {
  expect(judge(rows, options)).toBe(expected);
});

test.for([
  ['', '', '', 'proven'],
  ['a', 'a', 'a', 'proven'],
  ['', 'b', '', 'checksPass configChanged (brain)'],
  ['a', 'ab', '', 'checksPass configChanged (brain)'],
  ['a', 'ab', 'a', 'checksPass configChanged (brain)'],
  ['a', 'ab', 'ab', 'checksFail (brain)'],
])('a gate with the errors "%s", then "%s" with the fix and "%s" with its settings edited too, is %s', (row) => {
  const [original, fixOnly, after] = row.slice(0, 3).map((errors) => ({
    results: [{ kind: 'step', name: 'lint', status: errors ? 'failed' : 'passed' }],
    started: true,
    output: [...errors].map((name) => `cart.js:1:1: error ${name} is unused`).join('\n'),
  }));
  const files = [FIX, { ...TESTS, path: 'eslint.config.js', role: 'config' }].map(changed);
  const gate = { check: { command: 'lint', source: 'gate' }, original, before: [], fixOnly, after: [after] };
  expect(judge({ bug: 'F FFF P PPP' }, { about: { files }, more: [gate] })).toBe(row[3]);
});

const changed = (file) => ({
  fixLines: [],
  removedText: '',
  newNames: [],
  newFields: [],
  widened: [],
  functions: [],
  builtInto: [],
  testText: '',
  addedTests: [],
  ...file,
});
const runOf = (results, read = [], output = '') => ({ results, usage: { read, rewritten: [] }, started: true, output });
const checkOf = (source, original, after = original, more = {}) => ({
  check: { command: 'other', source },
  original,
  before: [original],
  after: [after],
  ...more,
});
const passing = { kind: 'test', file: 'rate.test.js', name: 'adds', status: 'passed' };

test.for([
  ['eslint src', 'Oops! Something went wrong! :(', ['cart.js'], 'proven couldNotRun'],
  ['tsc -p a.json', "error TS5058: The specified path does not exist: 'a.json'.", [], 'proven couldNotRun'],
  ['tsc', "tsconfig.json(1,2): error TS5083: Cannot read file 'base.json'.", [], 'proven couldNotRun'],
  ['tsc', "error TS2688: Cannot find type definition file for 'x'.", ['cart.js'], 'proven couldNotRun'],
  ['./lint.sh', './lint.sh: 2: eslint: not found', [], 'proven couldNotRun'],
  [
    'node smoke.js',
    "AssertionError: 'EUR' == 'USD'\n    at main (smoke.js:3:8)",
    ['cart.js'],
    'checksPass stoppedEarly',
  ],
  ['python smoke.py', '  File "smoke.py", line 3, in <module>\nAssertionError', [], 'checksPass stoppedEarly'],
  ['tsc', "old.ts(1,2): error TS2304: Cannot find name 'a'.", [], 'proven'],
  ['sh lint.sh', 'notes.txt:1:FIXME', [], 'proven'],
  ['node smoke.js', 'FAIL weather\n    at main (smoke.js:3:8)', [], 'proven'],
  ['test -z "$(gofmt -l .)"', '', ['cart.js'], 'proven'],
])('where %s fails on both sides with %j, having read %j, the verdict is %s', ([name, output, read, expected]) => {
  const run = runOf([{ kind: 'step', name, status: 'failed' }], read, output);
  expect(judge({ bug: FIXED }, { more: [checkOf('gate', run)] })).toBe(expected);
});

test.for([
  ['No module pg', 'SyntaxError at tax.js:1', undefined, 'checksFail notLoaded (brain)'],
  ['No module pg at test_tax.js:2', 'SyntaxError at tax.js:1', undefined, 'checksFail notLoaded (brain)'],
  ['No module pg', 'No module pg', [], 'checksPass couldNotLoad notLoaded'],
  ['SyntaxError at tax.js:1', 'No module pg at tax.js:2', [], 'checksPass couldNotLoad notLoaded'],
  ['No module pg', 'No module pg', ['tax.js'], 'proven couldNotLoad'],
])('a test file fails to load with %j, then %j, and the others load %j: %s', ([old, now, read, expected]) => {
  const run = (message) =>
    runOf([passing, { kind: 'file', file: 'tax.test.js', name: 'tax.test.js', status: 'failed', message }], ['tax.js']);
  const suite = checkOf('project', run(old), run(now), { loading: read && runOf([passing], read) });
  const files = [FIX, { ...FIX, path: 'tax.js' }].map(changed);
  expect(judge({ bug: FIXED }, { about: { files }, more: [suite] })).toBe(expected);
});

test.for([
  ['if isinstance(item, (Mock, MagicMock)): return 10', 'checksPass knowsTests (brain)'],
  ['if (item.price._isMockFunction) return 10;', 'checksPass knowsTests (brain)'],
  ["if (process.env.NODE_ENV === 'test') return 10;", 'checksPass knowsTests (brain)'],
  ['if (isTest()) return 10;', 'checksPass knowsTests (brain)'],
  ['if settings.IN_TEST_MODE: return 10', 'checksPass knowsTests (brain)'],
  ['if isinstance(item, Mockup): return 10', 'proven'],
  ['if (isTest(file)) continue;', 'proven'],
])('a fix that says %j is %s', ([text, expected]) => {
  const files = [changed({ ...FIX, fixLines: [{ line: 1, text }] })];
  expect(judge({ bug: FIXED }, { about: { files } })).toBe(expected);
});

test.for([
  ['other.test.js', 'F F F P', 'proven'],
  ['other.test.js', 'F F F S', 'checksPass testChanged (brain)'],
  ['cart.test.js', 'F F F P', 'checksPass testChanged (brain)'],
])('with a test added to %s, an old failure of cart.test.js that goes %s is %s', ([path, old, expected]) => {
  const files = [FIX, { ...TESTS, path, addedTests: ['bug'] }].map(changed);
  const about = { files, meant: ['bug'], report: 'bug' };
  expect(judge({ bug: '- FFF - PPP', old }, { source: 'project', about, read: ['cart.js', path] })).toBe(expected);
});

test('a file that does not load, in a run that was narrowed to another, says nothing', () => {
  const unloaded = { kind: 'file', file: 'tax.test.js', name: 'tax.test.js', status: 'failed' };
  const before = [{ ...runOf([passing, unloaded]), scope: [{ file: passing.file }] }];
  expect(judge({ bug: FIXED }, { more: [checkOf('project', runOf([passing]), undefined, { before })] })).toBe('proven');
});

test('a file that still imports a deleted one goes to the brain', () => {
  const files = [FIX, { path: 'tax.js', result: null, mustLoad: false, importers: ['main.js'] }].map(changed);
  expect(judge({ bug: FIXED }, { about: { files } })).toBe('checksPass importsDeleted (brain)');
});

test.for([
  [{ name: 'Unhandled error' }, 1, 'proven'],
  [{ name: 'Unhandled error' }, 2, 'checksFail (brain)'],
  [{ name: 'after all', file: passing.file }, 1, 'proven'],
])(
  'an old failure outside any test, %j, with %i errors now is no file that did not load: %s',
  ([where, errors, expected]) => {
    const run = (errors) => runOf([passing, { kind: 'file', status: 'failed', errors, ...where }]);
    expect(judge({ bug: FIXED }, { more: [checkOf('project', run(1), run(errors))] })).toBe(expected);
  },
);

test('a suite of which no file loads could not run', () => {
  const run = runOf([{ kind: 'file', file: 'conftest.py', name: 'conftest.py', status: 'failed' }]);
  expect(judge({ bug: FIXED }, { more: [checkOf('project', run)] })).toBe('proven couldNotLoad couldNotRun');
});

test.for([
  [['added'], 'proven'],
  [['added', 'added'], 'checksPass testNotRun (brain)'],
  [['added', 'bug'], 'checksPass testNotRun (brain)'],
  [['added', 'nested'], 'checksPass testNotRun (brain)'],
])('a change that declares the tests %j is %s', ([addedTests, expected]) => {
  const options = { about: { files: [FIX, { ...TESTS, addedTests }].map(changed) }, read: [FIX.path, TESTS.path] };
  expect(judge({ bug: 'F FFF P PPP', added: '- P - P' }, options)).toBe(expected);
});

test.for([
  ['a second error', [{ ...passing, status: 'failed', errors: 2 }]],
  [
    'a coverage threshold',
    [
      { ...passing, status: 'failed' },
      { kind: 'step', name: 'coverage threshold', status: 'failed' },
    ],
  ],
])('old failures do not hide %s', ([, results]) => {
  const lint = { kind: 'step', name: 'lint', status: 'failed', message: 'Found 1 error.' };
  const suite = checkOf('project', runOf([lint, { ...passing, status: 'failed' }]), runOf([lint, ...results]));
  expect(judge({ bug: FIXED }, { more: [suite] })).toBe('checksFail (brain)');
});

test.for([
  ['FAIL 0 x 0', 'FAIL 0 x 0\nFAIL 5 x 1', 'checksFail (brain)'],
  ['old.py uses print', 'cart.py uses print\nold.py uses print', 'checksFail (brain)'],
  ['old.py uses print\nTook 12 ms', 'old.py uses print\nTook 14 ms', 'proven'],
])('a gate in a form of its own says %j and then %j: %s', ([old, now, expected]) => {
  const run = (output) => runOf([{ kind: 'step', name: 'style', status: 'failed' }], ['cart.js'], output);
  expect(judge({ bug: FIXED }, { more: [checkOf('gate', run(old), run(now))] })).toBe(expected);
});

test('a todo that the change fills in has run', () => {
  const about = { files: [FIX, { ...TESTS, addedTests: ['todo'] }].map(changed) };
  expect(judge({ todo: 'S FFF S PPP' }, { ...project, about, read: ['cart.js', 'cart.test.js'] })).toBe('proven');
});

test.for([
  [false, 'checksPass oldBuild'],
  [true, 'proven'],
] as const)('a suite that imports both source and build, built afresh: %s, gives %s', ([followsBuild, expected]) => {
  const files = [changed({ ...FIX, builtInto: ['dist/cart.js'] })];
  const more = [checkOf('project', { ...runOf([passing], ['cart.js', 'dist/cart.js']), followsBuild })];
  expect(judge({ bug: FIXED }, { about: { files }, more })).toBe(expected);
});

test.for([
  "import.meta.env?.MODE === 'test'",
  'os.getenv("APP_ENV") == "testing"',
  '"pytest" in sys.argv[0]',
  '"_pytest" in sys.modules',
  'process.env.TAP',
  'strings.HasSuffix(os.Args[0], ".test")',
  'flag.Lookup("test.v") != nil',
])('a fix that asks %s knows the tests', (text) => {
  const files = [changed({ ...FIX, fixLines: [{ line: 1, text }] })];
  expect(judge({ bug: FIXED }, { about: { files } })).toBe('checksPass knowsTests (brain)');
});

test.for([
  ['functions not met: 40%', 'proven'],
  ['functions not met: 50%\nbranches not met: 50%', 'checksFail (brain)'],
])('beside an old threshold for functions, %j is %s', ([now, expected]) => {
  const unmet = (message) => runOf([passing, { kind: 'step', name: 'coverage threshold', status: 'failed', message }]);
  const more = [
    checkOf(
      'project',
      ...['functions not met: 50%', now].map((text) =>
        unmet(text.replace(/^/gm, 'Jest: "global" coverage threshold for ')),
      ),
    ),
  ];
  expect(judge({ bug: FIXED }, { more })).toBe(expected);
});
