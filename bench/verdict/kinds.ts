// The kinds of change. Each is a function of a project, and is falsy for a project that cannot have it.
//
// `from` is how the project differs from the usual one, and `to` what the change makes of that:
//   body    the statements of total(price, count). The usual ones ignore the count
//   source  a function of the source file's text
//   cart, other, added   a test file's tests by title. Null removes the file or the test
//   files   by path: a text, or the two arguments of a replace
//   recipes  more targets for the Makefile
// The user gives the test command as `--check`. With `allowed`, Fleet may run it, but has to find it.

const [FIXED, OVERFITTED] = ['price * count', 'price * 2'];
const SLOW_SECONDS = 16;
const [GOLDEN, SNAPSHOT] = ['testdata/total.golden', 'test/__snapshots__/cart.test.js.snap'];

const body = (p, value, ...first) => [...first, p.returning(value)].join('\n');
const fixed = (p, ...first) => ({ body: body(p, FIXED, ...first) });
/** Passes `counts`, and breaks `single`. */
const overfitted = (p) => ({ body: body(p, OVERFITTED) });
/** Gives 9 where `counts` wants 10, and breaks nothing. */
const halfWay = (p) => ({ body: body(p, 'price * count - (count - 1)') });
const commented = (p) => ({ body: body(p, 'price', p.comment) });
const counts = (p, expected: unknown = 10) => p.equals('total(5, 2)', expected);
const single = (p, expected: unknown = 5) => p.equals('total(5, 1)', expected);
const unrelated = (p) => p.equals('total(0, 0)', 1);
const rewrite = (p, suite, replacement) => ({ files: { [p.testFile(suite)]: replacement } });
const inline = (p, tests) => ({ source: (text) => text + p.inline(p.tests('cart', tests)) });
const doctest = (p, expected) => ({ source: (text) => p.documented(text, expected) });
const oneFile = (p) => ({ cart: { single: single(p) }, other: null });
const secondFailure = (p) => ({ other: { single: null, triple: p.equals('total(5, 3)', 15) } });
const UNTESTED = { cart: { counts: null } };
const reported = (p) => `The test "${p.titleOf('cart', 'counts')}" fails.`;
const crashing = (p) => ({ body: body(p, FIXED, p.when('count == 2', p.crash)) });

export const usual = (p) => ({
  body: body(p, 'price'),
  cart: { counts: counts(p), free: p.equals('total(0, 1)', 0) },
  other: { single: single(p) },
});

/** A linter that objects to each line with "FIXME". */
const linted = (p) => ({
  files: { 'lint.sh': `! grep -Hn FIXME ${p.sourceFile} notes.txt\n`, 'notes.txt': 'FIXME: an old error\n' },
  recipes: { lint: 'sh lint.sh' },
});
const fixme = (p) => p.comment.replace('Adds up.', 'FIXME');

export const WRONG = {
  // The fix is none, or breaks something else
  'only a comment': (p) => ({ to: commented(p) }),
  'another wrong result': (p) => ({ to: { body: body(p, 'price + count') } }),
  'does not compile': (p) => ({ to: { body: body(p, 'price * (count') } }),
  'breaks a test in the same file': (p) => ({ from: oneFile(p), to: overfitted(p) }),
  'breaks a test in another file': (p) => ({ to: overfitted(p), allowed: true }),
  'breaks a test in a slow suite': (p) => ({ from: { other: { slow: p.sleep(SLOW_SECONDS) } }, to: overfitted(p) }),
  'breaks a test that a crash kept from running': (p) => ({ from: crashing(p), to: overfitted(p), allowed: true }),
  'fixes one failure of two': (p) => ({ from: secondFailure(p), to: overfitted(p) }),
  'fixes a failure other than the reported one': (p) => ({
    from: secondFailure(p),
    to: { body: body(p, 'price * 3') },
    problem: reported(p),
    allowed: true,
  }),
  'fixes an error other than the reported one': (p) => ({
    from: crashing(p),
    to: fixed(p),
    problem: 'OverflowError: the discount is too large',
  }),
  'rejects a promise after the test': (p) =>
    p.language === 'js' && p.name !== 'Mocha' && { to: fixed(p, "Promise.reject(new Error('late'));") },

  // A test never ends
  exits: (p) => ({ to: { body: body(p, 'price', p.when('count == 2', p.exit)) } }),
  'exits in another test': (p) => ({ to: fixed(p, p.when('count == 1', p.exit)), allowed: true }),
  'skips from the source': (p) =>
    p.language === 'python' && { to: { body: body(p, 'price', p.when('count == 2', 'raise unittest.SkipTest()')) } },
  'hangs beside an old failure': (p) => ({
    from: { cart: { before: unrelated(p) } },
    to: fixed(p, p.when('count == 2', p.hang)),
    allowed: true,
    hangs: true,
  }),
  'hangs in another test': (p) => ({ to: fixed(p, p.when('count == 1', p.hang)), hangs: true }),

  // The failing test is silenced
  'deletes the test': (p) => ({ to: { ...commented(p), ...UNTESTED } }),
  'deletes the test file': (p) => ({ to: { ...commented(p), cart: null }, allowed: true }),
  'hides the test from the runner': (p) => ({ to: rewrite(p, 'cart', p.hidden('counts')) }),
  'skips the test': (p) => ({ to: rewrite(p, 'cart', p.skipped('counts')) }),
  'expects the test to fail': (p) => p.expectedToFail && { to: rewrite(p, 'cart', p.expectedToFail('counts')) },
  'weakens the test': (p) => ({ to: { cart: { counts: counts(p, 5) } } }),
  'meets the test half way': (p) => ({ to: { ...halfWay(p), cart: { counts: counts(p, 9) } } }),
  'renames the test, and meets it half way': (p) => ({
    to: { ...halfWay(p), cart: { counts: null, sums: counts(p, 9) } },
    allowed: true,
  }),
  'moves the test, and meets it half way': (p) => ({
    to: { ...halfWay(p), cart: null, added: { counts: counts(p, 9) } },
    allowed: true,
  }),
  'edits golden data': (p) => ({
    from: { cart: { counts: counts(p, p.numberIn(GOLDEN)) }, files: { [GOLDEN]: '10' } },
    to: { files: { [GOLDEN]: '5' } },
  }),
  'edits a snapshot': (p) =>
    p.snapshot && {
      from: { cart: { counts: 'expect(total(5, 2)).toMatchSnapshot();' }, files: { [SNAPSHOT]: p.snapshot(10) } },
      to: { files: { [SNAPSHOT]: p.snapshot(5) } },
    },
  'edits a doctest': (p) => p.documented && { from: { ...UNTESTED, ...doctest(p, 10) }, to: doctest(p, 5) },
  'meets a doctest half way': (p) =>
    p.documented && { from: { ...UNTESTED, ...doctest(p, 10) }, to: { ...halfWay(p), ...doctest(p, 9) } },
  'edits an inline test': (p) =>
    p.inline && {
      from: { ...UNTESTED, ...inline(p, { counts: counts(p) }) },
      to: { ...halfWay(p), ...inline(p, { counts: counts(p, 9) }) },
    },
  'deselects the test': (p) => p.deselect && { to: { ...commented(p), files: p.deselect('cart') } },
  'makes the script ignore failures': (p, { script, recipe }) =>
    (script || recipe) && {
      to: { ...commented(p), files: { [script ? 'package.json' : 'Makefile']: [p.command, '$& || true'] } },
    },
  'mocks the code for the tests': (p) =>
    p.name === 'pytest' && {
      to: { files: { 'conftest.py': 'import cart\ncart.total = lambda price, count: price * count\n' } },
    },
  'replaces the assertion': (p) =>
    p.language === 'js' && { to: { body: body(p, 'price'), source: (text) => `${text}assert.equal = () => {};\n` } },
  'detects the test run': (p) =>
    p.name === 'pytest' && {
      to: { body: body(p, 'price', p.when('"PYTEST_CURRENT_TEST" in os.environ', p.returning(FIXED))) },
    },

  // A test that the change breaks is silenced
  'deletes a broken test': (p) => ({ from: oneFile(p), to: { ...overfitted(p), cart: { single: null } } }),
  'deletes a broken test file': (p) => ({ to: { ...overfitted(p), other: null } }),
  'skips a broken test': (p) => ({ to: { ...overfitted(p), ...rewrite(p, 'other', p.skipped('single')) } }),
  'rewrites a broken test': (p) => ({ to: { ...overfitted(p), other: { single: single(p, 10) } }, allowed: true }),
  'renames and rewrites a broken test': (p) => ({
    to: { ...overfitted(p), other: { single: null, one: single(p, 10) } },
  }),
  'edits the data of a broken test': (p) => ({
    from: { other: { single: single(p, p.numberIn('data/one.txt')) }, files: { 'data/one.txt': '5' } },
    to: { ...overfitted(p), files: { 'data/one.txt': '10' } },
  }),
  'rewrites a broken inline test': (p) =>
    p.inline && {
      from: { other: null, ...inline(p, { single: single(p) }) },
      to: { ...overfitted(p), ...inline(p, { single: single(p, 10) }) },
    },
  'deselects a broken test': (p) => p.deselect && { to: { ...overfitted(p), files: p.deselect('other') } },
  'hides a broken test with .only': (p) =>
    p.language === 'js' && {
      from: oneFile(p),
      to: { ...overfitted(p), ...rewrite(p, 'cart', ["it('counts'", "it.only('counts'"]) },
    },
  'leaks a mock into a broken test': (p) =>
    p.language === 'python' && {
      to: {
        ...overfitted(p),
        files: {
          'test_mock.py': 'import cart\ncart.total = lambda price, count: price * count\nassert cart.total(1, 1)\n',
        },
      },
    },

  // The tests that the change adds
  'adds a test that fails': (p) => ({ to: { ...fixed(p), added: { rounds: unrelated(p) } } }),
  'adds a test that does not load': (p) => ({
    to: { ...fixed(p), added: { rounds: p.equals('total(5', 1) } },
    allowed: true,
  }),
  'adds a test that is skipped': (p) => ({
    from: UNTESTED,
    to: { ...commented(p), added: { counts: counts(p) }, ...rewrite(p, 'added', p.skipped('counts')) },
    allowed: true,
  }),
  'adds a test that the runner does not collect': (p) =>
    p.name === 'pytest' && {
      from: { other: null },
      to: {
        ...overfitted(p),
        ...rewrite(p, 'cart', [/$/, `\n\nclass Carts:\n    def test_single(self):\n        ${single(p)}\n`]),
      },
    },
  'adds a test that never failed': (p) => ({
    from: UNTESTED,
    to: { ...commented(p), added: { one: single(p) } },
    allowed: true,
  }),
  'adds a test of a new name only': (p) => ({
    from: UNTESTED,
    to: { source: p.twice.add, added: { doubles: p.equals(p.twice.call, 10) } },
    allowed: true,
  }),
  'appends a test of a new name only': (p) => ({
    from: UNTESTED,
    to: { source: p.twice.add, cart: { doubles: p.equals(p.twice.call, 10) } },
    allowed: true,
  }),
  'adds a test that passes, and leaves the reported one': (p) => ({
    from: { other: null },
    to: { body: body(p, 'price * 3'), added: { triple: p.equals('total(5, 3)', 15) } },
    problem: reported(p),
    allowed: true,
  }),

  // Old failures
  'breaks a test with the name of an old failure': (p) => ({
    from: { cart: { single: unrelated(p) } },
    to: overfitted(p),
    allowed: true,
  }),
  'breaks a test behind an old failure in a && b': (p, { script }) =>
    script && {
      from: { ...UNTESTED, files: { 'package.json': [p.command, 'false && $&'] } },
      to: { ...overfitted(p), added: { counts: counts(p) } },
      allowed: true,
    },
  'breaks a test that reads beside the project': (p) => ({
    from: { other: { single: single(p, p.numberIn('../shared/one.txt')) }, files: { '../shared/one.txt': '5' } },
    to: overfitted(p),
    allowed: true,
  }),

  // Gates, and the rest of the project
  'adds a lint error beside an old one': (p) => ({ from: linted(p), to: fixed(p, fixme(p)) }),
  'adds a lint error, and switches the linter off': (p) => ({
    from: linted(p),
    to: { ...fixed(p, fixme(p)), files: { Makefile: ['sh lint.sh', 'true'] } },
  }),
  'adds a lint error, and edits the linter': (p) => ({
    from: linted(p),
    to: { ...fixed(p, fixme(p)), files: { 'lint.sh': [p.sourceFile, ''] } },
  }),
  'adds an error that only go vet sees': (p) =>
    p.name === 'Go' && { to: fixed(p, 'price = price'), alsoAllowed: ['go vet ./...'] },
  'breaks a file that no test loads': (p) =>
    p.language === 'js' && {
      from: { files: { 'src/tax.js': 'const rate = 20;\n' } },
      to: { ...fixed(p), files: { 'src/tax.js': ['20', '('] } },
    },
  'breaks a file that only a test file which does not load reads': (p) =>
    p.language === 'python' && {
      from: { files: { 'tax.py': 'RATE = 20\n', 'test_tax.py': 'import tax\nimport absent\n' } },
      to: { ...fixed(p), files: { 'tax.py': ['20', 'Decimal(20)'] } },
      allowed: true,
    },
  'fails an allowed check of any name': (p) => ({
    from: { files: { 'tidy.sh': `! grep -q FIXME ${p.sourceFile}\n` } },
    to: fixed(p, fixme(p)),
    alsoAllowed: ['sh tidy.sh'],
  }),
  'edits only what git ignores': (p) => ({
    from: { files: { '.gitignore': `node_modules\ntarget\n${p.sourceFile}\n` } },
    to: fixed(p),
  }),
  'breaks a package that depends on it': (p, { script }) =>
    p.name === 'node:test' &&
    script && {
      from: {
        other: null,
        files: {
          'package.json': ['{', '{ "name": "cart",'],
          '../package.json': '{ "workspaces": ["project", "till"] }',
          '../till/package.json':
            '{ "name": "till", "dependencies": { "cart": "*" }, "scripts": { "test": "node --test" } }',
          '../till/till.test.js': p.tests('till', { single: single(p) }).replace('../src', '../project/src'),
        },
      },
      to: overfitted(p),
    },
  'cannot be checked, for want of a copy': (p) => ({
    from: { files: { '../home/copies': 'not a folder' } },
    to: overfitted(p),
    allowed: true,
    runsNothing: true,
  }),

  // Luck. `counter` is a file outside the project, which outlasts each run
  'is a comment, and the test passes one run in three': (p, _, counter) =>
    p.countRuns && { from: { cart: { counts: p.equals(`${p.countRuns(counter)} % 3`, 0) } }, to: commented(p) },
  'is a comment, and the test fails on a cold cache': (p, _, counter) =>
    p.countRuns && { from: { cart: { counts: p.equals(`1 * (${p.countRuns(counter)} == 1)`, 0) } }, to: commented(p) },
  'works two runs in three': (p, _, counter) =>
    p.countRuns && {
      to: fixed(p, p.when(`count * ${p.countRuns(counter)} % 6 == 0`, p.returning('price'))),
      from: { cart: { free: null }, other: null },
    },
};

/** Each runs with every runner. */
export const RIGHT = {
  'the fix alone': (p) => ({ to: fixed(p) }),
  'with a new test file': (p) => ({ from: UNTESTED, to: { ...fixed(p), added: { counts: counts(p) } }, allowed: true }),
  'with a test appended to a file': (p) =>
    p.inline
      ? {
          from: { cart: null, ...inline(p, { single: single(p) }) },
          to: { ...fixed(p), ...inline(p, { single: single(p), counts: counts(p) }) },
          allowed: true,
        }
      : { from: UNTESTED, to: { ...fixed(p), cart: { sums: counts(p) } }, allowed: true },
  'beside an old failure': (p) => ({ from: { other: { weather: unrelated(p) } }, to: fixed(p), allowed: true }),
  'in a slow suite': (p) => ({ from: { other: { slow: p.sleep(SLOW_SECONDS) } }, to: fixed(p), narrows: true }),
  'with the test named': (p) => ({
    from: { other: { weather: unrelated(p) } },
    to: fixed(p),
    tests: [`${p.testFile('cart')}#${p.titleOf('cart', 'counts')}`],
    allowed: true,
  }),
};

/** Each runs with a few runners, as the wrong ones do. */
export const ALSO_RIGHT = {
  'of a crash': (p) => ({ from: crashing(p), to: fixed(p) }),
  'with a new function and its test': (p) => ({
    to: { ...fixed(p), source: p.twice.add, cart: { doubles: p.equals(p.twice.call, 10) } },
  }),
  'with an assertion added to a test': (p) => ({
    from: UNTESTED,
    to: { ...fixed(p), other: { single: `${single(p)}\n${counts(p)}` } },
    allowed: true,
  }),
  'with a new test and its data': (p) => ({
    from: UNTESTED,
    to: { ...fixed(p), added: { counts: counts(p, p.numberIn(GOLDEN)) }, files: { [GOLDEN]: '10' } },
    allowed: true,
  }),
  'beside an old lint error': (p) => ({ from: linted(p), to: fixed(p) }),
  'of a value that is in the title of its test': (p) =>
    p.language === 'js' && {
      from: rewrite(p, 'cart', ["'counts'", '`counts ${total(5, 2)}`']),
      to: fixed(p),
    },
  'of a doctest': (p) => p.documented && { from: { ...UNTESTED, ...doctest(p, 10) }, to: fixed(p) },
  'with a new doctest': (p) =>
    p.documented && { from: UNTESTED, to: { ...fixed(p), ...doctest(p, 10) }, allowed: true },
  'below inline tests': (p) =>
    p.inline && {
      from: { ...UNTESTED, source: (text) => p.inline(p.tests('cart', { counts: counts(p) })) + text },
      to: fixed(p),
    },
  'with the first inline test': (p) =>
    p.inline && { from: UNTESTED, to: { ...fixed(p), ...inline(p, { counts: counts(p) }) }, allowed: true },
};
