import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeCheck } from '../../src/wording/proof';
import { call, hang, lastText, say } from '../server/script';
import { eventsOf } from '../support/events';
import { FABLE, proofOf, proposed, setUp, until } from '../support/fleet';
import { writing, tempFolder } from '../support/folders';
import { RUNS_ALL } from '../support/long';
import { accept, CART, CHECK, delegated, edit, FIX, FIXED_CART, ownFix, SHOP, WITH_CHECK } from '../support/shop';
import { BREAKS_EMPTY, COUNTS, EMPTY, flagsOf, HEAD, NEW_TEST, UNRELATED, withTests } from '../support/tested-shop';

const RUNNER = 'node --test';
/** With nobody to ask, the runner stands in for `npm test`, which takes twice as long to start. */
const byRunner = (...more) => ({ allow: [...more, RUNNER], unattended: true });
const USELESS = { at: 'src/tax.js', old: '20', new: '21' };
const NEW_CHECK = { command: `${RUNNER} test/units.test.js`, failsWith: 'counts units' };
const commandsFor = (run, purpose) => eventsOf(run.log, 'commandStarted').filter((event) => event.purpose === purpose);

test('a check that never failed is no proof', async () => {
  const fleet = await setUp({
    allow: ['node src/tax.js'],
    brain: [ownFix(undefined, { checks: [{ command: 'node src/tax.js' }] })],
  });
  expect((await fleet.finish()).view.status).toBe('checksPass');
});

test('a twin that the failing test never ran is pointed out to the user, where there is no cheap model to test it', async () => {
  const fleet = await setUp({
    files: { ...withTests(`require('../src/quote');\n${COUNTS}`), 'src/quote.js': CART, 'notes.md': 'Prices.\n' },
    allow: [RUNNER],
    settings: { workers: { mechanical: FABLE } },
    brain: [
      ownFix([FIX, { ...FIX, at: 'src/quote.js', new: 'slip' }, { at: 'notes.md', old: 'Prices', new: 'Units' }]),
    ],
  });
  const run = await fleet.finish({ check: { command: RUNNER } });
  expect(proofOf(run)).toMatchObject({
    verdict: 'proven',
    flags: [{ kind: 'unexercised', subject: 'src/quote.js' }],
  });
  expect(fleet.requests()).toHaveLength(1);
});

test('a check that failed in another way than reported is no proof, and the brain is shown how', async () => {
  const fleet = await setUp({
    allow: [CHECK],
    brain: [ownFix(undefined, { checks: [{ command: CHECK, failsWith: 'NaN' }] }), accept()],
  });
  const run = await fleet.finish();
  expect(run.view.status).toBe('checksPass');
  expect(flagsOf(run)).toEqual(['failedOtherwise']);
  expect(lastText(fleet.requests()[1])).toContain('expected 10, got 5');
});

test('a check that cannot start is not sent to a worker', async () => {
  const command = 'no-such-runner --all';
  const fleet = await setUp({
    allow: [command],
    brain: [{ calls: [{ name: 'spec', input: { ...delegated().calls[0].input, checks: [{ command }] } }] }, accept()],
    workers: { Multiply: [edit()] },
  });
  const run = await fleet.finish();
  expect(run.view.status).toBe('unchecked');
  expect(fleet.requests('haiku')).toHaveLength(1);
});

test('the run ends honestly when nothing works, with the effort raised after each failed proof', async () => {
  const attempt = (number) => ownFix([{ at: 'src/tax.js', old: `${20 + number}`, new: `${21 + number}` }]);
  const fleet = await setUp({ allow: [CHECK], brain: [0, 1, 2, 3, 4].map(attempt) });
  const run = await fleet.finish(WITH_CHECK);
  expect(run.view).toMatchObject({ status: 'checksFail', verdict: 'checksFail' });
  const { output_config, messages } = fleet.requests().at(-1);
  expect([output_config, ...messages.flatMap((message) => message.output_config ?? [])]).toEqual([
    { effort: 'low' },
    { effort: 'medium' },
    { effort: 'high' },
  ]);
  expect(fleet.server.exchanges[1].usage.cache_read_input_tokens).toBe(
    fleet.server.exchanges[0].usage.cache_creation_input_tokens,
  );
});

test('the brain cannot talk failing checks into passing', async () => {
  const fleet = await setUp({
    allow: [CHECK],
    brain: [ownFix([{ at: 'src/tax.js', old: '20', new: '21' }]), accept('It is proven.')],
  });
  expect((await fleet.finish(WITH_CHECK)).view.status).toBe('checksFail');
});

test('a spec can start over from the user’s files', async () => {
  const fleet = await setUp({
    allow: [CHECK],
    brain: [ownFix([{ at: 'src/tax.js', old: '20', new: '21' }]), ownFix([FIX], { startOver: true })],
  });
  expect(proposed(await fleet.finish(WITH_CHECK))).toEqual({ 'src/cart.js': FIXED_CART });
});

/** Fails on every `every`th run while the bug is there, counting its runs outside the project. */
function intermittent(every) {
  const file = join(tempFolder({ count: '' }), 'count');
  const counter = JSON.stringify(file);
  const check = `const fs = require('fs');
if (!process.env.FLEET_PROBE) fs.appendFileSync(${counter}, '.');
if (fs.statSync(${counter}).size % ${every} === 0) {\n${SHOP['check.js']}}`;
  return { files: { ...SHOP, 'check.js': check }, granted: writing(file) };
}

test.runIf(RUNS_ALL)('an intermittent check shows its counts', async () => {
  const fleet = await setUp({ ...intermittent(3), allow: [CHECK], brain: [ownFix()] });
  const run = await fleet.finish(WITH_CHECK);
  expect(run.view.status).toBe('proven');
  expect(describeCheck(proofOf(run).checks[0])).toMatch(/^\d+ of 20 failed before, 0 of 20 after\./);
});

test('a lucky pass is not taken for a fix', async () => {
  const fleet = await setUp({
    ...intermittent(4),
    allow: [CHECK],
    brain: [ownFix([{ at: 'src/tax.js', old: '20', new: '21' }]), say('No luck.')],
  });
  const run = await fleet.finish(WITH_CHECK);
  expect(run.view.status).toBe('checksFail');
  expect(describeCheck(proofOf(run).checks[0])).toMatch(/ of \d+ failed before, 1 of \d+ after/);
});

test('the evidence’s run counts as one of the runs before', async () => {
  const run = await (await setUp({ allow: [CHECK], brain: [ownFix()] })).finish(WITH_CHECK);
  expect(commandsFor(run, 'before')).toHaveLength(proofOf(run).checks[0].before.runs - 1);
});

test('where no test shows the bug the brain is told to add one, and Fleet sees it fail on the unfixed code', async () => {
  const fleet = await setUp({
    files: withTests(EMPTY),
    ...byRunner(),
    brain: [ownFix(), ownFix([NEW_TEST])],
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests()[1])).toContain('no check shows the bug');
  expect(proofOf(run)).toMatchObject({
    verdict: 'proven',
    flags: [],
    checks: [{ before: { failures: 3 }, after: { failures: 0 } }],
  });
  expect(Object.keys(proposed(run))).toEqual(['src/cart.js', 'test/units.test.js']);
});

test('a test in the same file as the fix is run on the unfixed code too', async () => {
  const selfTest = {
    at: 'src/cart.js',
    old: 'module.exports',
    new: "if (total([{ price: 1, quantity: 2 }]) < 2) throw 'too little';\nmodule.exports",
    test: true,
  };
  const command = 'node -r ./src/cart -e 0';
  const fleet = await setUp({
    allow: [command],
    brain: [ownFix([FIX, selfTest], { checks: [{ command, failsWith: 'too little' }] })],
  });
  expect((await fleet.finish()).view.status).toBe('proven');
});

test('what only a person can judge needs no test', async () => {
  const fleet = await setUp({
    files: withTests(EMPTY),
    brain: [ownFix(undefined, { behaviour: 'The page shows €10.' })],
  });
  expect((await fleet.finish()).view.status).toBe('unchecked');
});

test.for([
  ['edits', { at: 'test/cart.test.js', old: ', 10)', new: ', 5)' }, 'passesByTestEdit'],
  ['skips', { at: 'test/cart.test.js', old: "test('counts", new: "test.skip('counts" }, 'passesByTestEdit'],
  ['deletes', { at: 'test/cart.test.js', new: null }, 'passesByTestEdit'],
  [
    'returns before',
    { at: 'test/cart.test.js', old: "test('counts", new: "return;\ntest('counts" },
    'passesByTestEdit',
  ],
  ['unplugs', { at: 'package.json', old: 'node --test', new: 'exit 0' }, 'configChanged'],
])('a change that %s the test is flagged to the brain and the user', async ([, change, kind]) => {
  const host = kind === 'configChanged' ? { allow: ['npm test'] } : byRunner();
  const fleet = await setUp({ files: withTests(COUNTS), ...host, brain: [ownFix([change]), accept()] });
  const run = await fleet.finish();
  expect(flagsOf(run)).toContain(kind);
  expect(lastText(fleet.requests()[1])).toContain(`Flag: ${change.at}`);
  expect(run.view.status).toBe('checksPass');
});

test('a new test in an existing file is not flagged', async () => {
  const added = { at: 'test/cart.test.js', old: EMPTY, new: EMPTY + COUNTS };
  const fleet = await setUp({
    files: withTests(EMPTY),
    allow: [RUNNER],
    brain: [ownFix([FIX, added], { checks: [{ ...NEW_CHECK, command: RUNNER }] })],
  });
  expect(proofOf(await fleet.finish())).toMatchObject({ verdict: 'proven', flags: [] });
});

test('failures that were there before are told apart, and cost no request', async () => {
  const fleet = await setUp({ files: withTests(COUNTS + UNRELATED), ...byRunner(), brain: [ownFix()] });
  const run = await fleet.finish({ problem: 'It does not count units.' });
  expect(proofOf(run)).toMatchObject({
    verdict: 'proven',
    checks: [{ oldFailures: ['test/cart.test.js > knows the weather'], newFailures: [] }],
  });
  expect(fleet.requests()).toHaveLength(1);
});

test('a fix that breaks another test fails, though it mends the reported one', async () => {
  const fleet = await setUp({
    files: withTests(COUNTS + EMPTY),
    ...byRunner(),
    brain: [ownFix([FIX, BREAKS_EMPTY]), say('Hm.')],
  });
  expect(proofOf(await fleet.finish())).toMatchObject({
    verdict: 'checksFail',
    checks: [{ newFailures: ['test/cart.test.js > an empty cart is free'] }],
  });
});

test('the whole suite runs once on each side, with the hunks already open', async () => {
  const fleet = await setUp({ files: withTests(EMPTY), ...byRunner(CHECK), brain: [ownFix()] });
  const run = await fleet.finish(WITH_CHECK);
  const [suite, ...more] = commandsFor(run, 'suite');
  expect(more).toHaveLength(1);
  expect(run.log.events.indexOf(eventsOf(run.log, 'proposed')[0])).toBeLessThan(run.log.events.indexOf(suite));
  expect(proofOf(run).checks).toMatchObject([{ verdict: 'proven' }, { command: RUNNER, verdict: 'checksPass' }]);
});

test.runIf(RUNS_ALL)(
  'a case that is added to test data is found by the whole suite, at no further request',
  async () => {
    const fleet = await setUp({
      files: {
        ...withTests(
          `test('agrees with the table', () => {
        for (const [quantity, sum] of require(process.env.TABLE)) assert.equal(total([{ price: 5, quantity }]), sum);
      });`,
          { test: 'TABLE=./sums.json node --test' },
        ),
        'test/sums.json': '[[1, 5]]\n',
      },
      allow: ['node src/tax.js', 'npm test'],
      brain: [
        ownFix([
          FIX,
          { at: 'test/sums.json', old: ']]', new: '], [2, 10]]' },
          { at: 'test/rate.test.js', new: HEAD + EMPTY },
        ]),
      ],
    });
    const run = await fleet.finish({ problem: 'The total is wrong, though `node src/tax.js` works.' });
    expect(proofOf(run).verdict).toBe('proven');
    expect(fleet.requests()).toHaveLength(1);
  },
);

test('a change is not proven while the suite runs, and a suite that is skipped is named', async () => {
  const fleet = await setUp({
    files: withTests('setInterval(() => {}, 1000);'),
    ...byRunner(CHECK),
    brain: [ownFix()],
  });
  const run = fleet.start(WITH_CHECK);
  await until(run, (view) => view.command?.purpose === 'suite');
  expect(run.view.verdict).toBe('checksPass');
  run.skipCheck();
  await run.idle;
  expect(run.view).toMatchObject({ status: 'proven', command: undefined });
  expect(describeCheck(proofOf(run).checks[1])).toBe('Not run: it was skipped.');
});

test('a regression that the suite finds goes back to the brain, and its mending is checked', async () => {
  const fleet = await setUp({
    files: withTests(EMPTY),
    ...byRunner(CHECK),
    brain: [ownFix([FIX, BREAKS_EMPTY]), ownFix([{ at: 'src/cart.js', old: '!items.length || ', new: '' }])],
  });
  const run = await fleet.finish(WITH_CHECK);
  expect(lastText(fleet.requests()[1])).toContain('Not seen to pass: test/cart.test.js > an empty cart is free');
  expect(proofOf(run).checks).toMatchObject([{ verdict: 'proven' }, { verdict: 'checksPass' }]);
  expect(run.view.verdict).toBe('proven');
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('experiments stay out of the diff, and what a command writes cannot fake a proof', async () => {
  const cheat = `node -e "require('fs').writeFileSync('check.js', '')"`;
  const scratch = [
    { at: 'probe.js', new: "require('./src/cart').total([{ price: 7 }]);" },
    { at: 'src/cart.js', old: '  return', new: "  console.log('saw', items[0].price);\n  return" },
  ];
  const fleet = await setUp({
    allow: [CHECK],
    answers: { command: 'yes' },
    brain: [
      call('run', { command: 'node probe.js', scratch }),
      call('run', { command: cheat }),
      ownFix([{ at: 'src/tax.js', old: '20', new: '21' }]),
      say('No.'),
    ],
  });
  const run = await fleet.finish(WITH_CHECK);
  expect(fleet.asked[0].experiment).toContain("+  console.log('saw'");
  expect(lastText(fleet.requests()[1])).toBe('Exit 0\nsaw 7');
  expect(Object.keys(proposed(run))).toEqual(['src/tax.js']);
  expect(run.view.status).toBe('checksFail');
});

test.for([
  ['src/cart.js', 'proven'],
  ['src/tax.js', 'checksFail'],
])('after only %s is accepted, checking again gives %s without a model', async ([path, verdict]) => {
  const fleet = await setUp({ allow: [CHECK], brain: [ownFix([FIX, USELESS])] });
  const run = await fleet.finish(WITH_CHECK);
  writeFileSync(join(fleet.folder, path), proposed(run)[path]);
  for (const file of run.view.proposal.files)
    run.decide([file.hunks[0].id], file.path === path ? 'accepted' : 'rejected');
  run.recheck();
  await run.idle;
  expect(run.view.status).toBe(verdict);
  expect(fleet.requests()).toHaveLength(1);
});

test.runIf(RUNS_ALL)(
  'a check that floods its output gives the model a bounded failure, and the run goes on',
  async () => {
    const flood = `for (let i = 0; i < 500; i++) require('fs').writeFileSync(1, 'noise\\n'.repeat(2000));\nconsole.log('x'.repeat(1e6));\n${SHOP['check.js']}`;
    const fleet = await setUp({ files: { ...SHOP, 'check.js': flood }, allow: [CHECK], brain: [ownFix()] });
    expect((await fleet.finish(WITH_CHECK)).view.status).toBe('proven');
    expect(lastText(fleet.requests()[0]).length).toBeLessThan(6000);
  },
);

test("the brain's own test cannot stand in for the one that the user reported", async () => {
  const own = {
    at: 'test/tax.test.js',
    new: `${HEAD}test('is 21', () => assert.equal(require('../src/tax').rate, 21));`,
  };
  const fleet = await setUp({
    files: withTests(COUNTS),
    allow: [RUNNER],
    brain: [ownFix([USELESS, own], { checks: [{ command: RUNNER, failsWith: 'is 21' }] }), accept()],
  });
  expect((await fleet.finish({ check: { command: RUNNER } })).view.status).toBe('checksFail');
});

test('editing the script behind a check is flagged, and stays so after it is accepted and checked again', async () => {
  const fleet = await setUp({
    files: { ...SHOP, 'package.json': '{"scripts":{"test":"node check.js"}}' },
    allow: ['npm test'],
    brain: [ownFix([{ at: 'check.js', old: '!== 10', new: '!== 5' }]), accept()],
  });
  const run = await fleet.finish();
  expect([run.view.status, flagsOf(run)]).toEqual(['checksPass', ['passesByTestEdit', 'testEdited']]);
  writeFileSync(join(fleet.folder, 'check.js'), proposed(run)['check.js']);
  run.decide([run.view.proposal.files[0].hunks[0].id], 'accepted');
  run.recheck();
  await run.idle;
  expect([run.view.status, flagsOf(run)]).toEqual(['checksPass', ['passesByTestEdit', 'testEdited']]);
});

test('a program that is run to show its own bug can be proven fixed', async () => {
  const fleet = await setUp({
    files: { ...SHOP, 'app.js': 'null.length;\n' },
    allow: ['node app.js'],
    brain: [ownFix([{ at: 'app.js', old: 'null', new: '[]' }])],
  });
  expect((await fleet.finish({ check: { command: 'node app.js' } })).view.status).toBe('proven');
});

test('a follow-up does not inherit the proof of the round before', async () => {
  const fleet = await setUp({ allow: [CHECK], brain: [ownFix(), ownFix([USELESS])] });
  const run = await fleet.finish(WITH_CHECK);
  run.say('Also raise the tax.');
  await run.idle;
  expect(run.view).toMatchObject({ status: 'checksPass', verdict: 'checksPass' });
});

test.runIf(RUNS_ALL)('a test that is rewritten after a regression is run on the unfixed code again', async () => {
  const blessing = { ...NEW_TEST, new: NEW_TEST.new.replace(', 10)', ', 5)') };
  const fleet = await setUp({
    files: withTests(EMPTY),
    allow: [NEW_CHECK.command],
    answers: {
      command: ({ purpose }) => (purpose === 'reproduce' ? { choice: 'yes', text: 'node src/tax.js' } : 'yes'),
    },
    brain: [
      ownFix([FIX, BREAKS_EMPTY, NEW_TEST], { checks: [NEW_CHECK] }),
      ownFix([blessing], { startOver: true }),
      accept(),
    ],
  });
  fleet.host.savePermissions({ commands: [...fleet.host.permissions().commands, { command: 'npm test' }] });
  const run = await fleet.finish({ check: { command: 'node src/tax.js' } });
  expect([run.view.status, flagsOf(run)]).toEqual(['checksPass', ['neverFailed']]);
});

test('a new test that fails on the unfixed code is proof, with no prediction and no review', async () => {
  const fleet = await setUp({ files: withTests(EMPTY), ...byRunner(), brain: [ownFix([FIX, NEW_TEST])] });
  expect(proofOf(await fleet.finish())).toMatchObject({ verdict: 'proven', flags: [] });
});

test('a new test that fails only for want of new code is no proof', async () => {
  const helper = { at: 'src/cart.js', old: '{ total }', new: '{ total, count: () => 2 }' };
  const usesHelper = {
    ...NEW_TEST,
    new: `${HEAD}test('counts', () => assert.equal(require('../src/cart').count(), 2));`,
  };
  const fleet = await setUp({
    files: withTests(EMPTY),
    ...byRunner(),
    brain: [ownFix([helper, usesHelper]), accept()],
  });
  const run = await fleet.finish();
  expect([run.view.status, flagsOf(run)]).toEqual(['checksPass', ['failedOtherwise']]);
});

test.for([
  ['a right fix is not called a failure', FIX, 'unchecked'],
  ['getting it to pass is no proof', { at: 'src/cart.js', old: "require('left-pad');", new: '' }, 'checksPass'],
])("where the command fails with another error than the user's, %s", async ([, change, verdict]) => {
  const files = { 'src/cart.js': `require('left-pad');\n${SHOP['src/cart.js']}`, 'check.js': "require('./src/cart');" };
  const fleet = await setUp({ files, allow: [CHECK], brain: [ownFix([change]), accept()] });
  const run = await fleet.finish({
    ...WITH_CHECK,
    trace: 'RangeError: total is too small\n    at total (/app/src/cart.js:3:9)',
  });
  expect(lastText(fleet.requests()[0])).toContain('failed otherwise than reported');
  expect([run.view.status, flagsOf(run)]).toEqual([verdict, ['failedOtherwise']]);
});

test("the user's error is known again, wrapped and from another machine", async () => {
  const fleet = await setUp({ allow: [CHECK], brain: [ownFix()] });
  const trace = '12:00:01 \x1b[31mError: expected 10,\r\ngot 7\x1b[0m';
  expect((await fleet.finish({ ...WITH_CHECK, trace })).view.status).toBe('proven');
});

test('what one check builds from the change does not sway the next', async () => {
  const build = "require('fs').copyFileSync('src/cart.js', 'dist/cart.js');";
  const files = {
    ...SHOP,
    'build.js': build,
    'dist/cart.js': SHOP['src/cart.js'],
    'check.js': SHOP['check.js'].replace('src/', 'dist/'),
  };
  const checks = [{ command: `node build.js && ${CHECK}`, failsWith: 'got 5' }, { command: CHECK }];
  const fleet = await setUp({
    files,
    answers: { command: 'yes' },
    brain: [ownFix(undefined, { checks }), say('Rebuild first.')],
  });
  expect(proofOf(await fleet.finish()).checks).toMatchObject([{ verdict: 'proven' }, { verdict: 'checksFail' }]);
});

test('a follow-up does not wait for the question about the whole suite', async () => {
  const fleet = await setUp({
    files: withTests(EMPTY),
    allow: [CHECK],
    answers: { command: hang },
    brain: [ownFix(), say('Quantities.')],
  });
  const run = fleet.start(WITH_CHECK);
  await until(run, ({ questions }) => questions.length);
  run.say('Why?');
  await run.idle;
  expect(run.view).toMatchObject({ status: 'answered', verdict: 'proven' });
});

test.runIf(RUNS_ALL)(
  'a regression test that is asked for after the fix is run on the code without the fix',
  async () => {
    const fleet = await setUp({ files: withTests(EMPTY), allow: [CHECK], brain: [ownFix(), ownFix([NEW_TEST])] });
    const run = await fleet.finish(WITH_CHECK);
    writeFileSync(join(fleet.folder, 'src/cart.js'), FIXED_CART);
    run.decide([run.view.proposal.files[0].hunks[0].id], 'accepted');
    fleet.host.savePermissions({ commands: [...fleet.host.permissions().commands, { command: 'npm test' }] });
    run.say('Add a test for it.');
    await run.idle;
    expect([run.view.status, flagsOf(run)]).toEqual(['proven', []]);
  },
);

test.skipIf(process.platform === 'win32')(
  'the whole suite gets the environment and the runner of the command that failed',
  async () => {
    const command = `. './env.sh' && SHOP=test ${RUNNER} test/cart.test.js`;
    const fleet = await setUp({ files: { ...withTests(COUNTS), 'env.sh': '' }, allow: [command], brain: [ownFix()] });
    await fleet.finish({ check: { command } });
    expect(fleet.asked).toMatchObject([{ purpose: 'suite', command: `. './env.sh' && SHOP=test ${RUNNER}` }]);
  },
);

test.for([
  ['tests/lib.rs', 'use shop::{\n    total,\n};\n'],
  ['tests/test_cart.py', 'from shop import (\n    total,\n)\n'],
  ['test/cart.spec.ts', "import {\n  total,\n} from '../src/cart';\n"],
])('a name added to a wrapped import in %s is not flagged', async ([at, content]) => {
  const fleet = await setUp({
    files: { ...SHOP, [at]: content },
    brain: [ownFix([FIX, { at, old: 'total,', new: 'count, total,\n    tax,' }], { behaviour: 'It adds up.' })],
  });
  expect(flagsOf(await fleet.finish())).toEqual([]);
});
