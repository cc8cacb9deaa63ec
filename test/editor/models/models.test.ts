import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { Keys } from '../../../src/editor/models/keys';
import { Models } from '../../../src/editor/models/models';
import { user } from '../../models/endpoint';
import { startServer } from '../../server';
import { startOpenAi } from '../../server/openai';

const written = vi.hoisted(() => new Map());
vi.mock('vscode', () => ({
  workspace: { getConfiguration: () => written, onDidChangeConfiguration() {} },
  lm: { selectChatModels: async () => [], onDidChangeChatModels() {} },
  LanguageModelChatMessage: {},
  LanguageModelTextPart: {},
  EventEmitter: class {
    event() {}
  },
}));
afterEach(() => vi.unstubAllEnvs());

/** With OpenAI's variables in the environment, and nothing saved. */
async function modelsWith(settings) {
  const openai = await startOpenAi({ answer: () => ({ text: 'From OpenAI' }) });
  onTestFinished(openai.close);
  const env = { ...openai.env, ANTHROPIC_API_KEY: '', AWS_REGION: 'us-east-1' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  written.clear();
  for (const [name, value] of Object.entries(settings)) written.set(name, value);
  return new Models(new Keys({ get: async () => undefined, onDidChange() {} }), { info() {} });
}

test.for([
  [{}, []],
  [{ workers: { hard: 'openai/gpt-6.2-sol' } }, ['OpenAI']],
  [{ providerOptions: { AWS_REGION: 'eu-west-1' } }, ['Amazon Bedrock']],
])('the environment alone connects no provider: with %j, %j are listed', async ([settings, groups]) => {
  const usable = await (await modelsWith(settings)).usable();
  expect([...new Set(usable.map(({ group }) => group))]).toEqual(groups);
});

test.for([
  ['claude-fable-5-2', 0],
  ['openai/gpt-6.2-sol', 1],
])('with the brain %s, %i keys of the environment are Fleet’s to keep from commands', async ([brain, count]) => {
  const models = await modelsWith({});
  await models.prepare(brain);
  expect(models.keys.known).toHaveLength(count);
});

test('an endpoint with a provider’s name keeps its models, and does not get that provider’s key', async () => {
  const gateway = await startServer({ key: 'none', models: ['gpt-5'], answer: () => ({ text: 'From the gateway' }) });
  onTestFinished(gateway.close);
  const { catalogue } = await modelsWith({ endpoints: [{ name: 'openai', url: gateway.url }] });
  const request = { system: 'Rules.', tools: [], messages: [user('Hi')], maxOutputTokens: 99 };
  const listener = { signal: new AbortController().signal, onText() {}, onUsage() {} };

  expect((await catalogue.send('openai/gpt-5', request, listener)).blocks.at(-1).text).toBe('From the gateway');
  expect(catalogue.describe('openai/gpt-5').price).toBeUndefined();
});
