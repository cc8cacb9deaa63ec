import { expect, test, vi } from 'vitest';
import { call, hang, lastText, say, together } from '../server/script';
import { proposed, setUp, until } from '../support/fleet';
import { isRunning, uniqueTitle } from '../support/processes';
import { accept, assignment, CHECK, delegated, edit, FIX, FIXED_CART, SHOP, WITH_CHECK } from '../support/shop';

const TAX = { at: 'src/tax.js', old: '20', new: '21' };
const raiseTax = (fields = {}) => assignment('Raise the tax.', 'src/tax.js:1', fields);

test('R12: assignments with separate files run side by side', async () => {
  let arrive;
  const taxWorkerArrived = new Promise((resolve) => (arrive = resolve));
  const fleet = await setUp({
    brain: [delegated(assignment('Multiply.'), raiseTax()), accept()],
    workers: { Multiply: [() => taxWorkerArrived.then(() => edit())], Raise: [() => (arrive(), edit([TAX]))] },
  });
  expect(Object.keys(proposed(await fleet.finish()))).toEqual(['src/cart.js', 'src/tax.js']);
});

test('R12: assignments that overlap run in series whatever the spec said, the later seeing the earlier’s work', async () => {
  const fleet = await setUp({
    brain: [delegated(assignment('Multiply.'), assignment('Document it.', './src/../src/cart.js:1')), accept()],
    workers: {
      Multiply: [edit([FIX], 'Multiplied.')],
      Document: [edit([{ at: 'src/cart.js:1', new: '// Cents.\nfunction total(items) {' }])],
    },
  });
  const run = await fleet.finish();
  const brief = lastText(fleet.requests('haiku')[1]);
  expect(brief).toContain('Worker 1 has finished before you: Multiplied.');
  expect(brief).toContain('item.price * item.quantity');
  expect(proposed(run)).toEqual({ 'src/cart.js': `// Cents.\n${FIXED_CART}` });
});

test('a pattern stands for its files: they are in the brief, and another worker waits for them', async () => {
  const order = (pattern) => delegated(assignment('Multiply.', pattern), raiseTax());
  const fleet = await setUp({
    brain: [order('lib/*.js'), order('src/*.js'), accept()],
    workers: { Multiply: [edit()], Raise: [edit([TAX])] },
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests('fable')[1])).toContain('lib/*.js matches no file');
  const [first, second] = fleet.requests('haiku').map(lastText);
  expect(first).toMatch(/src\/cart\.js\n1 function total[^]*src\/tax\.js\n1 exports\.rate/);
  expect(second).toContain('Worker 1 has finished before you');
  expect(Object.keys(proposed(run))).toEqual(['src/cart.js', 'src/tax.js']);
});

test('the brain reviews a change that is the same in several files once', async () => {
  const strict = ['src/cart.js', 'src/tax.js'].map((at, n) => ({
    at,
    old: ['function', 'exports'][n],
    new: `'use strict';\n${['function', 'exports'][n]}`,
  }));
  const fleet = await setUp({
    brain: [delegated(assignment('Be strict.', 'src/*.js')), accept()],
    workers: { strict: [edit([...strict, { at: 'check.js', old: '!== 10', new: '!= 10' }])] },
  });
  await fleet.finish();
  const told = lastText(fleet.requests('fable')[1]);
  expect(told.match(/use strict/g)).toHaveLength(1);
  expect(told).toMatch(/src\/(cart|tax)\.js \(the same lines as in src\/(tax|cart)\.js\)/);
  expect(told).toContain('+if (got != 10)');
});

test('an assignment waits for a later one that it names; a cycle or an unknown number is sent back', async () => {
  const order = (first, second) =>
    delegated(assignment('Multiply.', undefined, { after: first }), raiseTax({ after: second }));
  const fleet = await setUp({
    brain: [order([2], [1]), order([3], []), order([2], []), accept()],
    workers: { Multiply: [edit()], Raise: [edit([TAX])] },
  });
  await fleet.finish();
  expect(lastText(fleet.requests('fable')[1])).toContain('cycle: 1 → 2 → 1');
  expect(lastText(fleet.requests('fable')[2])).toContain('numbered 1 to 2');
  expect(lastText(fleet.requests('haiku')[0])).toContain('Raise the tax.');
});

test("a worker cannot edit another's file", async () => {
  const fleet = await setUp({
    brain: [delegated(assignment('Multiply.'), raiseTax({ after: [1] })), accept()],
    workers: { Multiply: [edit([FIX, { ...TAX, new: '99' }]), edit()], Raise: [edit([TAX])] },
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests('haiku')[1])).toContain("src/tax.js is worker 2's");
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART, 'src/tax.js': 'exports.rate = 21;\n' });
});

test("one worker can be stopped: its edits go, the other's stay, and what depends on it never starts", async () => {
  const fleet = await setUp({
    brain: [
      delegated(assignment('Multiply.'), raiseTax(), assignment('Note the rate.', 'RATE.md', { after: [2] })),
      accept(),
    ],
    workers: { Multiply: [edit()], Raise: [call('edit', { edits: [TAX] }), hang] },
  });
  const run = fleet.start();
  await until(run, ({ agents }) => agents[2]?.spend.requests === 1 && agents[2].thinking);
  run.stopWorker('2');
  await run.idle;
  expect(run.view.agents.slice(1).map(({ state }) => state)).toEqual(['done', 'stopped', 'stopped']);
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
  expect(lastText(fleet.requests('fable')[1])).toContain('Worker 2 was stopped by the user');
});

test('Stop ends workers that are streaming, running a command and waiting to retry', async () => {
  const title = uniqueTitle();
  const forever = `process.title = '${title}'; setInterval(() => {}, 1000);`;
  const fleet = await setUp({
    files: { ...SHOP, 'forever.js': forever },
    allow: ['node forever.js'],
    brain: [
      delegated(assignment('Stream.', 'a'), assignment('Test.', 'b'), assignment('Retry.', 'c', { tier: 'routine' })),
      say('As you wish.'),
    ],
    workers: {
      'Stream.': [{ text: 'word '.repeat(2000), chunkDelayMs: 200 }],
      'Test.': [
        together(call('read', { places: ['src/tax.js'] }), call('run', { command: 'node forever.js' }), edit()),
      ],
      'Retry.': [{ fault: { status: 429, retryAfter: 200 } }],
    },
  });
  const run = fleet.start();
  await until(run, ({ agents }) => agents[3]?.retry && run.live.writing['1']);
  await vi.waitFor(() => expect(isRunning(title)).toBe(true), 30_000);
  run.stop();
  await run.idle;

  expect(run.view.status).toBe('stopped');
  expect(run.view.agents.slice(1).map(({ state }) => state)).toEqual(['stopped', 'stopped', 'stopped']);
  expect(run.view.agents[1].spend.atLeast).toBe(true);
  await vi.waitFor(() => expect(isRunning(title)).toBe(false), 30_000);
  expect(fleet.requests()).toHaveLength(4);
  expect(proposed(run)).toEqual({});
});

test('a reply that is cut off changes nothing, even where it parses, and is retried with more room, twice', async () => {
  const cutOff = { ...edit(), stopReason: 'max_tokens' };
  const fleet = await setUp({
    brain: [delegated(), say('It failed.')],
    workers: { Multiply: [cutOff, cutOff, cutOff] },
  });
  const run = await fleet.finish();
  expect(fleet.requests('haiku').map((request) => request.max_tokens)).toEqual([16_000, 32_000, 64_000]);
  expect(lastText(fleet.requests('haiku')[1])).toContain('output limit');
  expect(run.view.agents[1].state).toBe('failed');
  expect(proposed(run)).toEqual({});
});

test('a worker cannot conclude past an edit that failed', async () => {
  const fleet = await setUp({
    brain: [delegated(), accept()],
    workers: { Multiply: [together(call('edit', { edits: [{ ...FIX, old: 'cost' }] }), edit([TAX])), edit()] },
  });
  expect(proposed(await fleet.finish())).toEqual({ 'src/cart.js': FIXED_CART });
});

test('lines are edited by number only while the numbers mean what the worker saw', async () => {
  const byLine = (line, text) => call('edit', { edits: [{ at: `src/cart.js:${line}`, new: text }] });
  const fleet = await setUp({
    brain: [delegated(), accept()],
    workers: {
      Multiply: [
        byLine(5, 'exports.total = total;'),
        byLine(1, '// Cents.\nfunction total(items) {'),
        byLine(2, 'gone'),
        edit(),
      ],
    },
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests('haiku')[3])).toContain('line numbers may not be those that you saw');
  expect(proposed(run)['src/cart.js']).toBe(
    `// Cents.\n${FIXED_CART.replace('module.exports = { total }', 'exports.total = total')}`,
  );
});

test('new, deleted and moved files are proposed, and the checks see them', async () => {
  const check = "require('./src/rates'); require('./src/new'); if (require('fs').existsSync('src/cart.js')) throw 1;";
  const fleet = await setUp({
    files: { ...SHOP, 'check.js': check },
    allow: ['node check.js'],
    brain: [delegated(), accept()],
    workers: {
      Multiply: [
        edit([
          { ...TAX, moveTo: 'src/rates.js' },
          { at: 'src/new.js', new: '// New.\n' },
          { at: 'src/cart.js', new: null },
        ]),
      ],
    },
  });
  const run = await fleet.finish({ check: { command: 'node check.js' } });
  expect(run.view.verdict).toBe('proven');
  expect(run.view.proposal).toMatchObject({
    files: [{ kind: 'deleted' }, { kind: 'new' }, { kind: 'moved', path: 'src/rates.js', movedFrom: 'src/tax.js' }],
  });
  expect(lastText(fleet.requests('fable')[1])).toContain('src/rates.js (was src/tax.js)\n@@');
});

test('a worker that runs one command after each of many edits is making progress', async () => {
  const step = (number) => [
    call('edit', { edits: [{ ...TAX, old: `${20 + number}`, new: `${21 + number}` }] }),
    call('search', { pattern: 'nothing' }),
  ];
  const fleet = await setUp({
    brain: [delegated(raiseTax()), accept()],
    workers: { Raise: [...[0, 1, 2, 3, 4].flatMap(step), say('Raised.')] },
  });
  expect(proposed(await fleet.finish())).toEqual({ 'src/tax.js': 'exports.rate = 25;\n' });
});

test('half of the work, which the brain has not accepted, is no success', async () => {
  const fleet = await setUp({
    brain: [delegated(), say('This is not finished.')],
    workers: { Multiply: [call('edit', { edits: [FIX] }), { fault: { status: 403 } }] },
    answers: { retry: 'skip' },
  });
  const run = await fleet.finish();
  expect(run.view).toMatchObject({ status: 'failed', cause: expect.stringContaining('did not finish') });
  expect(proposed(run)).toEqual({});
});

test("what the user types waits out a worker's question, for a turn in which the brain can act on it", async () => {
  const fleet = await setUp({
    brain: [delegated(), say('Cents.'), accept()],
    workers: { Multiply: [() => (run.say('Also the tax.'), call('ask', { question: 'Unit?' })), edit()] },
  });
  const run = fleet.start();
  await run.idle;
  expect(fleet.requests('fable').map((request) => lastText(request).includes('Also the tax.'))).toEqual([
    false,
    false,
    true,
  ]);
});

test('a worker that is stopped as it asks the brain does not take the run with it', async () => {
  const fleet = await setUp({
    brain: [delegated(assignment('Multiply.'), raiseTax()), accept()],
    workers: { Multiply: [edit()], Raise: [call('ask', { question: 'To what?' })] },
  });
  const run = fleet.start();
  run.log.follow((event) => event.state === 'asking' && run.stopWorker('2'));
  await run.idle;
  expect([run.view.status, proposed(run)]).toEqual(['unchecked', { 'src/cart.js': FIXED_CART }]);
});

const correct = (...workers) =>
  call('review', { note: 'Again.', corrections: workers.map((worker) => ({ worker, text: `Try again, ${worker}.` })) });

test.for([[[2, 1]], [[1]]])(
  'a worker that never started gets its whole brief once the work before it is mended, on corrections for %j',
  async ([corrected]) => {
    const fleet = await setUp({
      brain: [delegated(assignment('Multiply.'), raiseTax({ after: [1] })), correct(...corrected), accept()],
      workers: {
        Multiply: [...Array(3).fill({ ...edit(), stopReason: 'max_tokens' }), edit([FIX], 'Multiplied.')],
        Raise: [edit([TAX])],
      },
    });
    const run = await fleet.finish();
    expect(lastText(fleet.requests('fable')[1])).not.toContain('stopped by the user');
    const brief = lastText(fleet.requests('haiku').at(-1));
    expect(brief).toMatch(/Root cause[^]*Raise the tax[^]*finished before you: Multiplied[^]*exports\.rate/);
    expect(brief.includes('Try again, 2.')).toBe(corrected.includes(2));
    expect(Object.keys(proposed(run))).toHaveLength(2);
  },
);

test('a worker that waits or asks shows as stopped at once', async () => {
  const fleet = await setUp({
    brain: [delegated(assignment('Multiply.'), raiseTax({ after: [1] })), hang],
    workers: { Multiply: [call('ask', { question: 'Unit?' })] },
  });
  const run = fleet.start();
  await until(run, ({ agents }) => agents[1]?.state === 'asking');
  for (const worker of ['1', '2']) run.stopWorker(worker);
  expect(run.view.agents.slice(1).map(({ state }) => state)).toEqual(['stopped', 'stopped']);
});

test('a worker that holds the brief at fault is not handed the failure again, and the brain hears it', async () => {
  const fleet = await setUp({
    allow: [CHECK],
    brain: [delegated(raiseTax()), say('I was wrong.')],
    workers: { Raise: [edit([TAX]), say('The brief is at fault: the tax is not used.')] },
  });
  await fleet.finish(WITH_CHECK);
  expect(fleet.requests('haiku')).toHaveLength(2);
  expect(lastText(fleet.requests('fable')[1])).toContain('The brief is at fault');
});

test('a run that changes nothing says so', async () => {
  const fleet = await setUp({ brain: [delegated(), accept()], workers: { Multiply: [say('It already does.')] } });
  const { view } = await fleet.finish();
  expect([view.status, view.cards.some(({ kind }) => kind === 'proof')]).toEqual(['unchanged', false]);
});
