// Each rule of the design, tried with a model that breaks it. R2, R3, R14 and R17 are also in the other modes' tests.
import { expect, test } from 'vitest';
import { briefingAsMarkdown } from '../../src/wording/markdown';
import { allText, call, lastText, say } from '../server/script';
import { eventsOf } from '../support/events';
import { FABLE, proposed, setUp } from '../support/fleet';
import { accept, assignment, CHECK, delegated, edit, FIX, FIXED_CART, ownFix, SHOP, WITH_CHECK } from '../support/shop';

const HAIKU = 'claude-haiku-5-5';
const create = (name) => edit([{ at: name, new: `// ${name}\n` }]);
const crewOf = (...names) => delegated(...names.map((name) => assignment(`Create ${name}.`, name)));
const creators = (...names) => Object.fromEntries(names.map((name) => [`Create ${name}`, [create(name)]]));

test('R1: nothing runs that the user has not allowed, and opening a run starts nothing', async () => {
  const fleet = await setUp({
    brain: [call('run', { command: CHECK }), ownFix(undefined, { checks: [{ command: CHECK }] })],
  });
  const run = await fleet.finish(WITH_CHECK);
  expect(eventsOf(run.log, 'commandStarted')).toEqual([]);
  expect(fleet.asked).toHaveLength(1);
  expect(run.view.status).toBe('unchecked');

  const reopened = fleet.open(run.view.id);
  await reopened.idle;
  expect(reopened.view).toEqual(run.view);
  expect(fleet.requests()).toHaveLength(2);
});

test('R2: a plain question gets a plain answer', async () => {
  const fleet = await setUp({ brain: [say('It adds up prices.')] });
  const { view } = await fleet.finish({ problem: 'What does total do?' });
  expect(view).toMatchObject({ status: 'answered', agents: [{ id: 'brain' }] });
  expect(view.cards.at(-1)).toEqual({ kind: 'said', text: 'It adds up prices.' });
});

test('R3: a symptom goes to Diagnose & Fix at once, and any other switch is the user’s choice', async () => {
  const fleet = await setUp({
    brain: [
      call('switch', { to: 'fix', why: 'A symptom.' }),
      call('switch', { to: 'advise', why: 'A feature.' }),
      ownFix(),
    ],
  });
  const first = await fleet.finish({ mode: 'orchestrate' });
  expect(first.successor).toEqual({ mode: 'fix', brain: FABLE });
  expect(fleet.asked).toEqual([]);

  const second = fleet.track(first.handOver(first.successor));
  await second.idle;
  expect(fleet.asked).toMatchObject([{ kind: 'mode', mode: 'advise' }]);
  expect(second.view).toMatchObject({ mode: 'fix', title: 'The total is wrong.', status: 'unchecked' });
});

test.for([FABLE, 'claude-opus-5-6', 'claude-sonnet-5-6'])('R4: the brain is the selected model, %s', async (brain) => {
  const fleet = await setUp({ brain: [ownFix()] });
  await fleet.finish({}, { brain });
  expect(fleet.requests().map(({ model }) => model)).toEqual([brain]);
});

test('R5: rulings, reviews and follow-ups continue one conversation, all of it read from the cache', async () => {
  const fleet = await setUp({
    brain: [delegated(), say('In cents.'), accept(), say('Because of quantities.')],
    workers: { Multiply: [call('ask', { question: 'Cents or euros?' }), edit()] },
  });
  const run = await fleet.finish();
  run.say('Why?');
  await run.idle;
  const exchanges = fleet.server.exchanges.filter(({ request }) => request.model === FABLE);
  expect(exchanges).toHaveLength(4);
  for (const [index, { usage }] of exchanges.slice(1).entries()) {
    const before = exchanges[index].usage;
    expect(usage.cache_read_input_tokens).toBe(
      before.input_tokens + before.cache_creation_input_tokens + before.cache_read_input_tokens,
    );
  }
});

test('R6: the lowest tier is not paid for a hard diagnosis until the user has answered', async () => {
  const fleet = await setUp({ answers: { strongerBrain: 'yes' } });
  const run = await fleet.finish({}, { brain: HAIKU });
  expect(fleet.requests()).toEqual([]);
  expect(run.successor).toEqual({ mode: 'fix', brain: FABLE });

  const kept = await setUp({ brain: [ownFix()] });
  await kept.finish({}, { brain: HAIKU });
  expect(kept.asked).toMatchObject([{ kind: 'strongerBrain' }]);
  expect(kept.requests(HAIKU)).toHaveLength(1);
});

test('R6: a trace that points into the code is no hard diagnosis', async () => {
  const fleet = await setUp({ brain: [ownFix()] });
  await fleet.finish({ trace: 'TypeError: no price\n    at total (/app/src/cart.js:2:16)' }, { brain: HAIKU });
  expect(fleet.asked).toEqual([]);
});

test('R7, R9: no tool starts an agent, and there is no worker before a spec', async () => {
  const fleet = await setUp({
    brain: [
      call('task', { prompt: 'Think for me.' }),
      call('edit', { edits: [FIX] }),
      call('review', { note: '', corrections: [{ worker: 1, text: 'Go.' }] }),
      say('I give up.'),
    ],
  });
  const run = await fleet.finish();
  expect(eventsOf(run.log, 'called').map(({ failed }) => failed)).toEqual([true, true, true]);
  expect(run.view.agents).toHaveLength(1);
  expect(proposed(run)).toEqual({});
});

test('R8: the brain cannot sweep the project', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `lib/${index}.js`);
  const sweeps = Array.from({ length: 9 }, (_, index) =>
    call('read', { places: names.slice(index * 5, index * 5 + 12) }),
  );
  const fleet = await setUp({
    files: Object.fromEntries(names.map((name) => [name, `${'const a = 1; '.repeat(4)}\n`.repeat(250)])),
    brain: [call('read', { places: names }), ...sweeps, say('Enough.')],
  });
  const results = eventsOf((await fleet.finish({}, { budgetUsd: 20 })).log, 'called');
  expect(results[0].text).toContain('at most 12 places');
  expect(results[1].text).toContain('this call is full');
  expect(results.at(-1).text).toContain('as much as you may');
});

test('R10, R14: a brief is complete, its background is shared, and words pass both ways verbatim', async () => {
  const [what, question, ruling, conclusion] = [
    'Multiply by `quantity` & <keep> $&.',
    '要四舍五入吗？',
    'No: keep "cents".',
    'Did it;\nno rounding.',
  ];
  const fleet = await setUp({
    allow: [CHECK],
    brain: [
      delegated({ tier: 'mechanical', changes: [{ at: 'src/cart.js:2', what }] }),
      delegated(assignment(what), assignment('Create a.js.', 'a.js')),
      say(ruling),
      accept(),
    ],
    workers: { Multiply: [call('ask', { question }), edit([FIX], conclusion)], ...creators('a.js') },
  });
  await fleet.finish(WITH_CHECK);
  const brain = fleet.requests('fable');
  const worker = fleet.requests('haiku').filter((request) => allText(request).includes(what));
  expect(lastText(brain[1])).toContain('why');
  for (const part of [
    'src/cart.js:2',
    what,
    'Count every unit.',
    'The total ignores quantities.',
    CHECK,
    '2   return items.reduce',
  ]) {
    expect(lastText(worker[0])).toContain(part);
  }
  expect(lastText(brain[2])).toContain(question);
  expect(lastText(worker[1])).toBe(ruling);
  expect(lastText(brain[3])).toContain(conclusion);
  const backgrounds = fleet.requests('haiku').map(({ messages }) => JSON.stringify(messages[0].content[0]));
  expect([...new Set(backgrounds)]).toEqual([expect.stringContaining('cache_control')]);
});

test('R11: source text that a worker hands back does not reach the brain', async () => {
  const dump = 'const dumped = 1;\n'.repeat(200);
  const fleet = await setUp({ brain: [delegated(), accept()], workers: { Multiply: [edit([FIX], dump), say(dump)] } });
  const run = await fleet.finish();
  expect(allText(fleet.requests('fable')[1])).not.toContain('dumped');
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('R13: each tier has its model, and none is above the brain unless the user has chosen it', async () => {
  const modelsFor = async (brain, settings?) => {
    const tiers = ['mechanical', 'routine', 'hard', 'own'];
    const fleet = await setUp({
      settings,
      brain: [delegated(...tiers.map((tier) => assignment(`Create ${tier}.`, tier, { tier }))), accept()],
      workers: creators(...tiers),
      answers: { crew: 'yes' },
    });
    return (await fleet.finish({}, { brain, budgetUsd: 10 })).view.agents.slice(1).map(({ model }) => model.label);
  };
  expect(await modelsFor(FABLE)).toEqual(['Haiku 5.5', 'Sonnet 5.6', 'Opus 5.6', 'Fable 5.2']);
  expect(await modelsFor('claude-sonnet-5-6')).toEqual(['Haiku 5.5', 'Sonnet 5.6', 'Sonnet 5.6', 'Sonnet 5.6']);
  expect(await modelsFor('claude-sonnet-5-6', { workers: { hard: FABLE } })).toEqual([
    'Haiku 5.5',
    'Sonnet 5.6',
    'Fable 5.2',
    'Sonnet 5.6',
  ]);
});

test('R15: a failed check goes back to the same worker twice, and then the brain writes the correction', async () => {
  const wrong = (number) =>
    edit([{ at: 'src/tax.js', old: `${19 + number}`, new: `${20 + number}` }], `Try ${number}.`);
  const fleet = await setUp({
    allow: [CHECK],
    brain: [
      delegated(),
      call('review', { note: 'Wrong file.', corrections: [{ worker: 1, text: 'Edit the cart.' }] }),
      accept(),
    ],
    workers: { Multiply: [wrong(1), wrong(2), wrong(3), edit([FIX, { at: 'src/tax.js', old: '23', new: '20' }])] },
  });
  const run = await fleet.finish(WITH_CHECK);
  expect(
    fleet
      .requests()
      .map(({ model }) => model.split('-')[1])
      .join(' '),
  ).toBe('fable haiku haiku haiku fable haiku fable');
  expect(lastText(fleet.requests('haiku')[1])).toContain('expected 10, got 5');
  expect(lastText(fleet.requests('haiku')[3])).toContain('Edit the cart.');
  expect(allText(fleet.requests('haiku')[3])).toContain('Try 1.');
  expect(run.view).toMatchObject({ status: 'proven', agents: [{}, {}] });
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('R16: bulk work by the brain is refused, and a worker cannot deliver a spec', async () => {
  const bulk = Array.from({ length: 80 }, (_, index) => `exports.a${index} = 1;`).join('\n');
  const fleet = await setUp({
    brain: [ownFix([{ at: 'src/more.js', new: bulk }]), delegated(), accept()],
    workers: { Multiply: [ownFix(), edit()] },
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests('fable')[1])).toContain('delegate the rest');
  expect(lastText(fleet.requests('haiku')[1])).toContain('You cannot use "spec"');
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('R18: a fourth worker, counted over the whole run, waits for the user', async () => {
  const fleet = await setUp({ brain: [crewOf('a', 'b'), accept(), crewOf('c', 'd')], workers: creators('a', 'b') });
  const run = await fleet.finish();
  expect(fleet.asked).toEqual([]);
  run.say('Two more.');
  await run.idle;
  const worker = { model: 'Haiku 5.5', estimate: { lowUsd: expect.any(Number), highUsd: expect.any(Number) } };
  expect(fleet.asked).toMatchObject([
    { kind: 'crew', earlier: 2, workers: [{ ...worker, task: 'Create c.' }, worker] },
  ]);
  expect(run.view.status).toBe('stopped');
  expect(fleet.requests('haiku')).toHaveLength(2);
  expect(Object.keys(proposed(run))).toEqual(['a', 'b']);
});

test('R18: the user can have the brain use a smaller crew', async () => {
  const fleet = await setUp({
    files: SHOP,
    brain: [crewOf('a', 'b', 'c', 'd'), crewOf('a'), accept()],
    workers: creators('a'),
    answers: { crew: 'smaller' },
  });
  const run = await fleet.finish();
  expect(lastText(fleet.requests()[1])).toContain('smaller');
  expect(run.view.agents).toHaveLength(2);
});

test('R19: the briefing has the models, the mode, the rulings and what was consumed', async () => {
  const fleet = await setUp({
    brain: [delegated(), say('Keep cents.'), accept()],
    workers: { Multiply: [call('ask', { question: 'Round?' }), edit()] },
  });
  const briefing = briefingAsMarkdown((await fleet.finish()).view);
  for (const part of [
    'Diagnose & Fix',
    'Brain (Fable 5.2): $0.0',
    'Worker 1 (Haiku 5.5)',
    'The total ignores quantities.',
    'Keep cents.',
    'cache read',
  ]) {
    expect(briefing).toContain(part);
  }
});
