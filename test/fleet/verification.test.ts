// A cheap worker tests a fix that no test covers, and Fleet checks its work by running it.
import { describe, expect, test } from 'vitest';
import { partsOfTests } from '../../src/crew/test-parts';
import { allText, call, hang, lastText, say } from '../server/script';
import { eventsOf } from '../support/events';
import { proofOf, proposed, setUp, until } from '../support/fleet';
import { RUNS_ALL } from '../support/long';
import { accept, CART, edit, FIX, FIXED_CART, ownFix } from '../support/shop';
import { BREAKS_EMPTY, COUNTS, EMPTY, flagsOf, HEAD, NEW_TEST, UNRELATED, withTests } from '../support/tested-shop';

const CASES = { cases: ['2 at 5 each -> 10'] };
const TESTER = 'The report:';
const THREE = "test('counts three', () => assert.equal(total([{ price: 2, quantity: 3 }]), 6));\n";
const tests = (text) => edit([{ ...NEW_TEST, new: HEAD + text }], 'Tests added.');
const rewrite = (old, text) => edit([{ at: NEW_TEST.at, old, new: text }], 'Mended.');
const fault = (fields = {}) => call('report', { fault: 'Three at 2 gives 2, and should give 6.', ...fields });

// With nobody to ask, the runner stands in for `npm test`, which takes twice as long to start.
const start = ({ brain = [ownFix([FIX], CASES)], tester = [], files = withTests(EMPTY), ...more }) =>
  setUp({ files, allow: ['node --test'], unattended: true, brain, workers: { [TESTER]: tester }, ...more });
const crewOf = (run) => run.view.agents.slice(1).map(({ role, model, state }) => `${role} ${model.label} ${state}`);

test('it writes the cases as tests, with the report, the fix and a test file in hand, and the brain hears nothing', async () => {
  const fleet = await start({ tester: [tests(COUNTS)] });
  const run = await fleet.finish();
  expect([run.view.status, crewOf(run), fleet.requests('fable').length]).toEqual([
    'proven',
    ['tester Haiku 5.5 done'],
    1,
  ]);
  expect(lastText(fleet.requests('haiku')[0])).toMatch(
    /The total is wrong[^]*2 at 5 each -> 10[^]*\+.*item\.quantity[^]*an empty cart is free/,
  );
  expect(Object.keys(proposed(run))).toEqual(['src/cart.js', NEW_TEST.at]);
});

test('of a long test file, it gets the ends and the tests that are about the same thing', () => {
  const lines = Array.from({ length: 400 }, (_, at) => (at === 200 ? "test('the total of one item')" : "test('a')"));
  const parts = partsOfTests('a.test.js', lines, 'The total is wrong.');
  const isGiven = (line) => parts.some(({ from, to }) => from <= line && line <= to);
  expect([1, 100, 201, 300, 400].map(isGiven)).toEqual([true, false, true, false, true]);
});

test('the runs that were made before it wrote a new test file are not made again', async () => {
  const run = await (await start({ tester: [tests(COUNTS)] })).finish();
  const { before, after } = proofOf(run).checks[0];
  const made = (side) => eventsOf(run.log, 'commandStarted').filter(({ purpose }) => purpose === side).length;
  // Beside the runs with its tests, one on each side without them.
  expect([made('before'), made('after')]).toEqual([before.runs + 1, after.runs + 1]);
});

test('a fix that special-cases its example goes back to the brain', async () => {
  const special = { ...FIX, new: '(item.quantity === 2 ? item.price * 2 : item.price)' };
  const fleet = await start({
    brain: [ownFix([special], CASES), ownFix([{ ...special, old: special.new, new: FIX.new }])],
    tester: [tests(COUNTS + THREE), fault()],
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests('fable')[1])).toMatch(/Three at 2 gives 2[^]*counts three/);
  expect([run.view.status, proposed(run)['src/cart.js']]).toEqual(['proven', FIXED_CART]);
});

test('a slip in a twin that the failing test never runs is caught', async () => {
  const twin = { ...FIX, at: 'src/quote.js', new: 'item.price * item.count' };
  const fleet = await start({
    files: { ...withTests(COUNTS), 'src/quote.js': CART },
    brain: [ownFix([FIX, twin]), say('I cannot mend it.')],
    tester: [edit([{ ...NEW_TEST, new: HEAD.replace('cart', 'quote') + THREE }]), fault()],
  });
  const run = await fleet.finish({ check: { command: 'node --test' } });
  expect(lastText(fleet.requests('haiku')[0])).toContain('No test runs the change to src/quote.js.');
  expect(run.view.status).toBe('checksFail');
});

test('there is no crew where a failing test covers the change, or where no model is cheaper than the brain', async () => {
  const covered = await (await start({ files: withTests(COUNTS) })).finish();
  expect([covered.view.status, crewOf(covered)]).toEqual(['proven', []]);

  const fleet = await start({ brain: [ownFix([FIX, NEW_TEST], CASES)] });
  const run = await fleet.finish({}, { brain: 'claude-haiku-5-5' });
  expect([run.view.status, crewOf(run)]).toEqual(['proven', []]);
  expect(allText(fleet.requests()[0])).toContain('If no test shows the bug, add one.');
});

test('nobody is paid for a test that could not be seen, as the test command fails before it runs any', async () => {
  const fleet = await start({ allow: ['npm test'], files: withTests(EMPTY, { test: 'node -e "process.exit(1)"' }) });
  expect([crewOf(await fleet.finish()), fleet.requests().length]).toEqual([[], 1]);
});

test.for([
  ['expects the wrong result', COUNTS.replace(', 10)', ', 11)'), 'Mend or remove'],
  ['does not load', `${COUNTS}(`, 'Mend or remove'],
  ['passes on the old code too', EMPTY, 'must fail on the old code'],
])('a test that %s returns to the worker, and not to the brain', async ([, bad, told]) => {
  const fleet = await start({ tester: [tests(bad), rewrite(bad, COUNTS)] });
  const run = await fleet.finish();
  expect(lastText(fleet.requests('haiku')[1])).toContain(told);
  expect([run.view.status, fleet.requests('fable').length]).toEqual(['proven', 1]);
});

test('it is not blamed for a test that the brain has rewritten', async () => {
  const edits = [FIX, BREAKS_EMPTY, { at: 'test/cart.test.js', old: '[]), 0', new: '[]), true' }];
  const fleet = await start({ brain: [ownFix(edits, CASES), accept()], tester: [tests(COUNTS)] });
  expect([crewOf(await fleet.finish()), fleet.requests('haiku').length]).toEqual([['tester Haiku 5.5 done'], 1]);
});

test('a fault with no failing test behind it is not passed on', async () => {
  const fleet = await start({ tester: [call('edit', { edits: [NEW_TEST] }), fault()] });
  expect([(await fleet.finish()).view.status, fleet.requests('fable').length]).toEqual(['proven', 1]);
});

test.runIf(RUNS_ALL)('a worker that keeps failing loses its tests, and the next tier takes over', async () => {
  const answer = (request) => {
    if (request.model.includes('fable')) return ownFix([FIX], CASES);
    if (request.model.includes('sonnet')) return tests(COUNTS);
    return request.messages.length === 1
      ? edit([{ at: 'test/bad.test.js', new: HEAD + UNRELATED }])
      : say('It is fine.');
  };
  const fleet = await start({ answer });
  const run = await fleet.finish();
  expect(crewOf(run)).toEqual(['tester Haiku 5.5 failed', 'tester Sonnet 5.6 done']);
  expect([run.view.status, Object.keys(proposed(run))]).toEqual(['proven', ['src/cart.js', NEW_TEST.at]]);
});

test('a failure in a test that it has not touched goes to the brain with that test, and not to a dearer worker', async () => {
  const touchy = `test('is touchy', () => assert.ok(!require('fs').existsSync('${NEW_TEST.at}')));`;
  const fleet = await start({
    files: withTests(EMPTY + touchy),
    brain: [ownFix([FIX], CASES), say('That test is odd.')],
    tester: [tests(COUNTS), say('I did not touch that test.')],
  });
  const run = await fleet.finish();
  expect([run.view.status, crewOf(run)]).toEqual(['checksFail', ['tester Haiku 5.5 done']]);
  expect(lastText(fleet.requests('fable')[1])).toMatch(/is touchy[^]*an empty cart is free/);
});

describe('a late error of the linter', () => {
  const lint = `for (const file of ['src/cart.js', '${NEW_TEST.at}'].filter(require('fs').existsSync))
    if (require('fs').readFileSync(file, 'utf8').includes('var ')) process.exitCode = console.log(file + ':1:1: error: No var') ?? 1;`;
  const linted = {
    files: { ...withTests(EMPTY, { lint: 'node lint.js' }), 'lint.js': lint },
    allow: ['node --test', 'npm run lint'],
  };
  const UNUSED = 'var unused = 1;\n';

  test('in its tests returns to the worker, who may still rewrite its own lines', async () => {
    const fleet = await start({ ...linted, tester: [tests(UNUSED + COUNTS), rewrite(UNUSED, '')] });
    const run = await fleet.finish();
    expect(lastText(fleet.requests('haiku')[1])).toContain('No var');
    expect([run.view.status, fleet.requests('fable').length]).toEqual(['proven', 1]);
    expect(proposed(run)[NEW_TEST.at]).toBe(NEW_TEST.new);
  });

  test.runIf(RUNS_ALL)('in the fix goes to the brain', async () => {
    const brain = [ownFix([{ ...FIX, new: `${FIX.new} /* var */` }], CASES), say('It stays.')];
    const fleet = await start({ ...linted, brain, tester: [tests(COUNTS)] });
    expect([(await fleet.finish()).view.status, fleet.requests('haiku').length]).toEqual(['checksFail', 1]);
  });
});

test.runIf(RUNS_ALL)('the brain can rule that the worker’s test is what is wrong', async () => {
  const wrong = THREE.replace(', 6)', ', 5)');
  const fleet = await start({
    brain: [ownFix([FIX], CASES), call('review', { note: '', corrections: [{ worker: 1, text: 'Three at 2 is 6.' }] })],
    tester: [tests(COUNTS + wrong), fault(), rewrite(wrong, THREE)],
  });
  expect([(await fleet.finish()).view.status, fleet.requests('fable').length]).toEqual(['proven', 2]);
});

test('it can neither touch the fix nor change an existing test', async () => {
  const fleet = await start({
    tester: [
      edit([{ at: 'src/cart.js', old: '0)', new: '1)' }]),
      edit([{ at: 'test/cart.test.js', old: '[]), 0', new: '[]), 1' }]),
      tests(COUNTS),
    ],
  });
  const run = await fleet.finish();
  expect(fleet.requests('haiku').slice(1).map(lastText)).toEqual([
    expect.stringContaining('not a test file'),
    expect.stringContaining('only add'),
  ]);
  expect(proposed(run)['src/cart.js']).toBe(FIXED_CART);
});

test('the brain gets an outline of long instructions, and the worker holds the diff to all of them', async () => {
  const rule = 'Never multiply money.';
  const fleet = await start({
    files: { ...withTests(EMPTY), 'AGENTS.md': `# Money\n${rule}\n# Releases\n${'Tag it. '.repeat(300)}` },
    brain: [ownFix([FIX, NEW_TEST]), say('It has to.')],
    tester: [fault({ rule: 'Never add.' }), fault({ rule })],
  });
  await fleet.finish();
  const [first, second] = fleet.requests('fable').map(lastText);
  expect(first).toContain('on Money; Releases');
  expect(first).not.toContain(rule);
  expect(fleet.requests('haiku').map(lastText)).toEqual([
    expect.stringContaining(rule),
    expect.stringContaining('do not hold those words'),
  ]);
  expect(second).toContain(rule);
});

test('it adds a changelog entry that the instructions demand, which costs the brain nothing', async () => {
  const entry = { at: 'CHANGES.md:1+', new: '- Count every unit.' };
  const files = { ...withTests(EMPTY), 'CHANGES.md': '# Changes\n', 'AGENTS.md': 'Add to CHANGES.md. '.repeat(100) };
  const read = call('read', { places: ['CHANGES.md'] });
  const fleet = await start({ files, tester: [read, edit([NEW_TEST, entry], 'Done.')] });
  const run = await fleet.finish();
  expect([run.view.status, flagsOf(run), fleet.requests('fable').length]).toEqual(['proven', [], 1]);
  expect(proposed(run)['CHANGES.md']).toBe('# Changes\n- Count every unit.\n');
});

test.runIf(RUNS_ALL)('its right test of a build is run after the build, and not handed back', async () => {
  const files = {
    ...withTests(EMPTY, { build: 'cp src/cart.js dist/' }),
    '.gitignore': 'dist\n',
    'dist/cart.js': CART,
    'test/cart.test.js': HEAD.replace('src', 'dist') + EMPTY,
  };
  const tester = [edit([{ at: 'test/cart.test.js:4+', new: COUNTS }], 'Done.')];
  const fleet = await start({ files, allow: ['node --test', 'npm run build'], tester });
  expect([(await fleet.finish()).view.status, fleet.requests().length]).toEqual(['proven', 2]);
});

test('a suite that the user did not point at holds up neither the brain nor the hunks, and stays out of the evidence', async () => {
  const files = {
    ...withTests(EMPTY),
    'test/weather.test.js': `const { test } = require('node:test');\nconst assert = require('node:assert');\n${UNRELATED}setInterval(() => {}, 1000);`,
  };
  const fleet = await start({ files, brain: [ownFix([FIX, NEW_TEST])] });
  const run = fleet.start();
  await until(run, ({ proposal, command }) => proposal && command?.purpose === 'suite');
  expect(allText(fleet.requests()[0])).not.toContain('weather');
  expect(proofOf(run).checks).toMatchObject([{ verdict: 'proven', only: expect.anything() }, { unrun: 'waiting' }]);
});

test.runIf(RUNS_ALL)('the baseline runs while the brain works, and is not run again', async () => {
  const afterBaseline = async () => (await until(run, () => run.log.state.baseline), ownFix([FIX, NEW_TEST]));
  const fleet = await start({ allow: ['npm test'], brain: [afterBaseline] });
  const run = fleet.start();
  await run.idle;
  // With the whole change and with the fix alone. The baseline stands for the code without either.
  expect(eventsOf(run.log, 'commandStarted').filter(({ purpose }) => purpose === 'suite')).toHaveLength(2);
  expect(run.view.status).toBe('proven');
});

test('an open question about the tests does not hold up the brain', async () => {
  const fleet = await start({
    allow: [],
    unattended: false,
    answers: { command: hang },
    brain: [say('It is no bug.')],
  });
  expect((await fleet.finish()).view).toMatchObject({ status: 'answered', questions: [] });
});
