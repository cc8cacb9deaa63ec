import { expect, test } from 'vitest';
import { Catalogue } from '../../src/models/catalogue';
import { anthropicProvider } from '../../src/providers/anthropic/provider';

const direct = new Catalogue([anthropicProvider({ name: '' })]);
const gateway = (...models) => new Catalogue([anthropicProvider({ name: 'gate', models })]);

test.for([
  ['claude-sonnet-4-6', 'claude-sonnet-4-20250514', 'claude-3-7-sonnet-20250219'],
  ['anthropic/claude-sonnet-5.6', 'anthropic/claude-sonnet-5.6-fast', 'anthropic/claude-sonnet-5'],
])('at a gateway, the default is the newest plain model: %s', async (ids) => {
  const catalogue = gateway(...ids.toReversed());
  expect((await catalogue.forTier('routine', catalogue.describe('gate/claude-fable-5-2'))).id).toBe(`gate/${ids[0]}`);
});

test('at a gateway, another maker’s brain is not given Claude as a worker unasked', async () => {
  const catalogue = gateway('anthropic/claude-opus-5.6', 'small/coder');
  expect(await catalogue.forTier('hard', catalogue.describe('gate/small/coder'))).toBeUndefined();
});

test.for([
  ['claude-opus-5', 'Opus 5', 1_000_000],
  ['claude-haiku-4-5-20251001', 'Haiku 4.5', 200_000],
])('%s has a name, a price and a context', ([id, label, tokens]) => {
  expect(direct.describe(id)).toEqual({ id, label, price: expect.any(Object) });
  expect(direct.contextTokensOf(id)).toBe(tokens);
});

test('nothing is stronger than Mythos', async () => {
  expect(await direct.strongerThan(direct.describe('claude-mythos-5-2'))).toBeUndefined();
});

test('at a gateway that lists both, Haiku is not offered as stronger than GPT-5', async () => {
  const catalogue = gateway('claude-haiku-5-5', 'gpt-5');
  expect(await catalogue.strongerThan(catalogue.describe('gate/gpt-5'))).toBeUndefined();
});

test('an endpoint’s name says nothing about its models', async () => {
  const models = ['claude-haiku-5-5', 'claude-opus-5-6'];
  const catalogue = new Catalogue([anthropicProvider({ name: 'haiku-gw', models })]);
  const [haiku, opus] = models.map((id) => catalogue.describe(`haiku-gw/${id}`));

  expect([haiku, opus].map(({ id }) => catalogue.isLowestTier(id))).toEqual([true, false]);
  expect(await catalogue.forTier('mechanical', opus)).toEqual(haiku);
  expect(await catalogue.strongerThan(haiku)).toEqual(opus);
});

test('an id that names no provider is sent nowhere, unless one is the fallback', async () => {
  const provider = { name: '', send: async (model) => model };
  const send = (options) => new Catalogue([provider], options).send('maker/model', { messages: [] }, {});

  await expect(send({})).rejects.toMatchObject({ kind: 'missingModel' });
  expect(await send({ fallback: provider })).toBe('maker/model');
});

test.for(['octopus-v2', 'qwen3.5-27b-claude-4.6-opus', 'coder-haiku-distilled', 'sonnetizer', 'haiku-team/gpt-oss'])(
  '%s is no Claude, and has no tier',
  (id) => expect(gateway().providers[0].describe(id).tier).toBeUndefined(),
);
