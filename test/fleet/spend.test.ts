import { expect, test, vi } from 'vitest';
import { Catalogue } from '../../src/models/catalogue';
import { spendOf } from '../../src/models/ledger';
import { anthropicProvider } from '../../src/providers/anthropic/provider';
import { parseUsd } from '../../src/schemas/dollars';
import { formatCost } from '../../src/wording/labels';
import { events, otherEndpoint } from '../models/endpoint';
import { MODELS, startServer } from '../server';
import { isBrain } from '../server/prompt';
import { call, say, script } from '../server/script';
import { FABLE, proposed, setUp } from '../support/fleet';
import { accept, assignment, CHECK, delegated, edit, FIXED_CART, ownFix, WITH_CHECK } from '../support/shop';

const billed = (fleet) => fleet.server.exchanges.reduce((sum, { costUsd }) => sum + costUsd, 0);
const search = (pattern) => call('search', { pattern });

test("each agent's tokens and dollars equal the server's own account", async () => {
  const fleet = await setUp({
    brain: [search('price'), delegated(assignment('Multiply.', undefined, { tier: 'routine' })), accept()],
    workers: { Multiply: [search('quantity'), edit()] },
  });
  const { agents } = (await fleet.finish()).view;
  for (const { model, spend } of agents) {
    const own = fleet.server.exchanges.filter(({ request }) => request.model === model.id);
    const sum = (key) => own.reduce((total, { usage }) => total + usage[key], 0);
    expect(spend).toMatchObject({
      requests: own.length,
      atLeast: false,
      usage: {
        input: sum('input_tokens'),
        cacheWrite: sum('cache_creation_input_tokens'),
        cacheRead: sum('cache_read_input_tokens'),
        output: sum('output_tokens'),
      },
    });
  }
  expect(agents[0].spend.usage.cacheRead).toBeGreaterThan(0);
  expect(spendOf(agents).usd).toBeCloseTo(billed(fleet), 12);
});

test('tools, system prompt and earlier messages repeat exactly from turn to turn', async () => {
  const fleet = await setUp({ brain: [search('price'), search('rate'), ownFix()] });
  await fleet.finish();
  const sent = fleet
    .requests()
    .map(({ tools, system, messages }) =>
      JSON.stringify([tools, system, ...messages], (key, value) => (key === 'cache_control' ? undefined : value)),
    );
  expect(sent).toHaveLength(3);
  for (const [index, later] of sent.slice(1).entries()) expect(later.startsWith(sent[index].slice(0, -1))).toBe(true);
});

test('where checks are slow, the history is cached for an hour', async () => {
  const fleet = await setUp({ allow: [CHECK], brain: [ownFix()] });
  const run = fleet.host.copy.run.bind(fleet.host.copy);
  vi.spyOn(fleet.host.copy, 'run').mockImplementation(async (...args) => ({ ...(await run(...args)), seconds: 240 }));
  const { view } = await fleet.finish(WITH_CHECK);
  expect(view.agents[0].spend.usage).toMatchObject({
    cacheWrite: 0,
    longCacheWrite: fleet.server.exchanges[0].usage.cache_creation_input_tokens,
  });
  expect(spendOf(view.agents).usd).toBeCloseTo(billed(fleet), 12);
});

test.for([
  ['not cached where it is known what the failure ran', WITH_CHECK, false],
  ['cached after a report alone', {}, true],
])('the first read is %s, and what came before it is read from the cache', async ([, task, isCached]) => {
  const look = call('read', { places: ['src/cart.js'] });
  const fleet = await setUp({ allow: [CHECK], brain: [look, search('rate'), say('No idea.')] });
  await fleet.finish(task);
  const [first, second, third] = fleet.server.exchanges.map(({ usage }) => usage);
  expect(second.cache_read_input_tokens).toBe(first.cache_creation_input_tokens);
  expect(second.cache_creation_input_tokens > 0).toBe(isCached);
  expect(third.input_tokens).toBe(0);
});

test('a model with no known price never reads as $0, and the user can give it one', async () => {
  const costWith = async (prices) => {
    const fleet = await setUp({ server: { models: ['local'] }, settings: { prices }, brain: [say('Fine.')] });
    return formatCost((await fleet.finish({}, { brain: 'local' })).view.agents[0].spend);
  };
  expect(await costWith({})).toBe('price unknown');
  expect(await costWith({ local: { input: 100, output: 100 } })).toMatch(/^\$0\.\d*[1-9]/);
});

test('a model with no known price is bounded by requests', async () => {
  let count = 0;
  const fleet = await setUp({ server: { models: ['local'] }, answer: () => search(`word${count++}`) });
  expect((await fleet.finish({}, { brain: 'local' })).view.status).toBe('stopped');
  expect(fleet.asked).toMatchObject([{ kind: 'unpriced', requests: 60 }]);
});

test('an endpoint that reports no usage is bounded by requests too, whatever its price', async () => {
  let count = 0;
  const searching = () => ({
    type: 'tool_use',
    id: `call${count}`,
    name: 'search',
    input: { pattern: `word${count++}` },
  });
  const { provider } = await otherEndpoint(() => events({ blocks: [searching()], reason: 'tool_use' }));
  const fleet = await setUp({});
  fleet.host.models = new Catalogue([provider], { prices: { 'other/model': { input: 1, output: 1 } } });
  const { view } = await fleet.finish({}, { brain: 'other/model' });
  expect(fleet.asked).toMatchObject([{ kind: 'unpriced', requests: 60 }]);
  expect(formatCost(view.agents[0].spend)).toBe('price unknown');
});

test('a request that could pass the budget waits for the user, and a yes raises the budget', async () => {
  const fleet = await setUp({
    brain: [ownFix()],
    answers: { budget: () => (expect(fleet.requests()).toEqual([]), 'yes') },
  });
  const run = await fleet.finish({}, { budgetUsd: 0.05 });
  expect(fleet.asked).toMatchObject([{ kind: 'budget', spentUsd: 0, budgetUsd: run.view.budgetUsd }]);
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('a budget of ten cents does a small job unasked', async () => {
  const fleet = await setUp({ brain: [ownFix()] });
  const run = await fleet.finish({}, { budgetUsd: 0.1 });
  expect([fleet.asked, proposed(run)]).toEqual([[], { 'src/cart.js': FIXED_CART }]);
});

test('the user names a budget, and the least that the question states is enough', async () => {
  const typed = ['lots', '0.001'];
  const fleet = await setUp({
    brain: [say('Fine.')],
    answers: { budget: ({ next }) => ({ choice: 'yes', text: typed.shift() ?? `$${next.leastBudgetUsd}` }) },
  });
  const { view } = await fleet.finish({}, { budgetUsd: 0.01 });
  expect(fleet.asked).toHaveLength(3);
  expect(view).toMatchObject({ status: 'answered', budgetUsd: fleet.asked[0].next.leastBudgetUsd });
  expect(billed(fleet)).toBeLessThanOrEqual(fleet.asked[0].next.lowUsd);
  expect(view.cards.filter(({ kind }) => kind === 'user')).toHaveLength(1);
});

test('an amount is read as people type it', () => {
  const amounts = {
    ' $0.50 ': 0.5,
    '.5': 0.5,
    '0,50': 0.5,
    '0,125': 0.125,
    '$1,000': 1000,
    '２。５ 美元': 2.5,
    '3 USD': 3,
  };
  for (const [typed, usd] of Object.entries(amounts)) expect(parseUsd(typed), typed).toBe(usd);
  for (const typed of ['', '.', '0', '-1', '1e9', '50 cents', '1.2.3', '¥5'])
    expect(parseUsd(typed), typed).toBeUndefined();
});

test('a run that takes over gets what is left of the budget', async () => {
  const fleet = await setUp({ brain: [say('Unsure.'), say('Sure.')] });
  const first = await fleet.finish({}, { budgetUsd: 1 });
  const leftUsd = 1 - billed(fleet);
  expect(fleet.track(first.handOver({ brain: FABLE, mode: 'advise' })).view.budgetUsd).toBeCloseTo(leftUsd, 12);
});

test.for([
  [{ status: 400 }, /refused/],
  [{ status: 402 }, /account at 127\.0\.0\.1:\d+ has no credit/],
  [{ status: 429, retryAfter: 3600 }, /wait 60 minutes/],
])('giving up on a worker’s %j ends the run, and nothing more is sent', async ([fault, cause]) => {
  const crew = delegated(assignment('a', 'a'), assignment('b', 'a'));
  const fleet = await setUp({ answer: (request) => (isBrain(request) ? crew : { fault }) });
  const { view } = await fleet.finish();
  expect(view).toMatchObject({ status: 'failed', cause: expect.stringMatching(cause) });
  expect(fleet.requests()).toHaveLength(2);
});

test('three workers that never stop asking cannot pass the budget together', async () => {
  let count = 0;
  const crew = delegated(...[...'abc'].map((name) => assignment(name, name, { tier: 'routine' })));
  const fleet = await setUp({
    answer: (request) => (isBrain(request) ? crew : { ...search(`word${count++}`), text: 'word '.repeat(3000) }),
  });
  const run = await fleet.finish({}, { budgetUsd: 0.6 });
  expect(fleet.asked.map(({ kind }) => kind)).toEqual(['budget']);
  expect(run.view.status).toBe('stopped');
  expect(billed(fleet)).toBeGreaterThan(0.4);
  expect(billed(fleet)).toBeLessThanOrEqual(0.6);
});

test('a small crew whose estimate passes the budget is confirmed too, and going ahead raises the budget', async () => {
  const fleet = await setUp({
    brain: [delegated(assignment('Multiply.', undefined, { tier: 'own' })), accept()],
    workers: { Multiply: [edit()] },
    answers: { crew: 'yes' },
  });
  const run = await fleet.finish({}, { budgetUsd: 0.2 });
  expect(fleet.asked).toMatchObject([{ kind: 'crew', budgetUsd: run.view.budgetUsd }]);
  expect(run.view.budgetUsd).toBeGreaterThan(0.2);
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
});

test('a crew can go ahead without raising the budget', async () => {
  const fleet = await setUp({
    brain: [delegated(assignment('Multiply.', undefined, { tier: 'own' })), accept()],
    workers: { Multiply: [edit()] },
    answers: { crew: 'within' },
  });
  const run = await fleet.finish({}, { budgetUsd: 0.2 });
  expect([fleet.asked[0].kind, run.view.budgetUsd, proposed(run)]).toEqual([
    'crew',
    0.2,
    { 'src/cart.js': FIXED_CART },
  ]);
});

test('one choice of model serves every tier that has none', async () => {
  const crew = delegated(assignment('Multiply.'), assignment('Look.', 'src/tax.js', { tier: 'routine' }));
  const fleet = await setUp({
    server: { models: ['large', 'small'] },
    brain: [crew, accept()],
    workers: { Multiply: [edit()], Look: [say('Nothing to do.')] },
    answers: { substitute: { choice: 'yes', text: 'own/small' } },
  });
  fleet.host.models = new Catalogue([
    anthropicProvider({ name: 'own', baseUrl: fleet.server.url, key: async () => fleet.server.key }),
  ]);
  const { view } = await fleet.finish({}, { brain: 'own/large' });
  expect(fleet.asked).toMatchObject([{ kind: 'substitute', missing: 'mechanical' }]);
  expect(view.agents.map(({ model }) => model.id)).toEqual(['own/large', 'own/small', 'own/small']);
});

test.for([[['a']], [['a', 'b']]])('an agent that repeats %j without progress is stopped', async ([patterns]) => {
  let count = 0;
  const fleet = await setUp({ answer: () => search(patterns[count++ % patterns.length]) });
  expect((await fleet.finish()).view).toMatchObject({ status: 'failed', cause: expect.stringContaining('repeating') });
  expect(count).toBeLessThanOrEqual(7);
});

test.for(['yes', 'no'])("a missing tier moves to the brain's model only after a yes: %s", async (choice) => {
  const fleet = await setUp({
    server: { models: MODELS.filter((model) => !(model.id ?? model).includes('haiku')) },
    expectRefusals: true,
    brain: [delegated(), accept()],
    workers: { Multiply: [edit()] },
    answers: { substitute: choice },
  });
  const run = await fleet.finish();
  expect(fleet.asked).toMatchObject([{ kind: 'substitute', missing: 'Haiku 5.5', model: { id: FABLE } }]);
  expect([run.view.agents[1].model.id, fleet.requests().length]).toEqual(
    choice === 'yes' ? [FABLE, 3] : ['claude-haiku-5-5', 1],
  );
});

test("a brain at Anthropic directs a local worker, and neither endpoint gets the other's key", async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'key-from-the-environment');
  vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'token-from-the-environment');
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'X-Secret: header-from-the-environment');
  const fleet = await setUp({ brain: [delegated(), accept()] });
  const local = await startServer({
    key: 'none',
    models: ['coder:7b'],
    answer: script({ workers: { Multiply: [edit()] } }),
  });
  fleet.host.models = new Catalogue(
    [
      anthropicProvider({ name: '', baseUrl: fleet.server.url, key: async () => fleet.server.key }),
      anthropicProvider({ name: 'local', baseUrl: `${local.url}/v1`, key: async () => undefined }),
    ],
    { workers: { mechanical: 'local/coder:7b' } },
  );
  const run = await fleet.finish().finally(() => (vi.unstubAllEnvs(), local.close()));
  expect(proposed(run)).toEqual({ 'src/cart.js': FIXED_CART });
  expect(JSON.stringify(local.exchanges)).not.toMatch(/sk-ant|from-the-environment|effort/);
  expect(formatCost(spendOf(run.view.agents))).toMatch(/^at least/);
});
