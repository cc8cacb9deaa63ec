import { expect, onTestFinished, test } from 'vitest';
import { Catalogue } from '../../src/models/catalogue';
import { costOf } from '../../src/models/prices';
import { addressesFor } from '../../src/providers/openai/client';
import { openai, openaiProvider } from '../../src/providers/openai/provider';
import { startOpenAi } from '../server/openai';
import { call } from '../server/script';
import { failure, opened, otherEndpoint, user } from './endpoint';
import { serve } from './services';

const GPT = 'gpt-6.3-astra';
const tools = [{ name: 'read', description: 'Reads a file.', inputSchema: { type: 'object' } }];
const chunk = (delta, finish_reason = null, usage?) => ({ choices: [{ delta, finish_reason }], usage });
const HELLO = [chunk({ content: 'Hello' }, 'stop')];
const other = (answer) => otherEndpoint(answer, openaiProvider);

const resultsOf = ({ blocks }) => ({
  role: 'user',
  blocks: blocks.flatMap(({ type, id }) => (type === 'call' ? { type: 'result', callId: id, text: 'x' } : [])),
});

async function twoTurns(ask, model, second = ask) {
  const messages = [user('Hi', 'low')];
  const reply = await ask(model, messages, { tools });
  await second(model, [...messages, reply, resultsOf(reply)], { tools });
  return reply;
}

test('Responses gets its encrypted reasoning back', async () => {
  const { server, ask } = await serve('Responses', [call('read')]);
  await twoTurns(ask, GPT);
  expect(server.refused).toEqual([]);
  expect(server.exchanges[1].body.input[1]).toMatchObject({ type: 'reasoning', encrypted_content: expect.any(String) });
});

test('a model that needs its reasoning back gets it, and its output limit under the name that it knows', async () => {
  const { server, ask } = await serve('Chat Completions', [call('read')], { models: ['deepseek'] });
  await twoTurns(ask, 'deepseek');
  expect(server.refused).toEqual([]);
  expect(server.exchanges[1].request).toMatchObject({ max_tokens: 16_000, effort: undefined });
});

test('a history goes on in another API without the first one’s reasoning', async () => {
  const [first, second] = [await serve('Responses', [call('read')]), await serve('Messages')];
  await twoTurns(first.ask, GPT, (_, ...rest) => second.ask(second.model, ...rest));
  await twoTurns(
    (_, ...rest) => second.ask(second.model, ...rest),
    GPT,
    (_, [hi, reply]) => first.ask(GPT, [hi, reply, hi]),
  );
  expect([first.server.refused, second.server.refused]).toEqual([[], []]);
});

test('a server that asks for Responses, or for the newer limit, has to ask only once', async () => {
  const models = [
    { id: GPT, toolsNeedResponses: true },
    { id: 'my-deployment', isGpt: true },
  ];
  const server = await startOpenAi({ models, answer: () => call('read') });
  onTestFinished(server.close);
  const { ask } = opened(openai, server.env);
  for (const { id } of models) await twoTurns(ask, id);
  expect(server.refused).toHaveLength(2);
  expect(server.exchanges.map(({ api, request }) => [api, request.effort, request.max_tokens])).toEqual([
    ...Array(2).fill(['responses', 'low', 16_000]),
    ...Array(2).fill(['chat', undefined, 16_000]),
  ]);
});

test('a last request writes only the shared background to the cache', async () => {
  const { server, ask } = await serve('Responses');
  const blocks = [
    { type: 'text', text: 'Background', shared: true },
    { type: 'text', text: 'Part' },
  ];
  await ask(GPT, [{ role: 'user', blocks }], { cache: 'none' });
  const { prompt_cache_options: options, input } = server.exchanges[0].body;
  expect([options.mode, input[0].content.map((part) => !!part.prompt_cache_breakpoint)]).toEqual([
    'explicit',
    [true, false],
  ]);
});

test.for([
  ['no index', [{ id: 'a' }, { id: 'b' }]],
  [
    'one index',
    [
      { index: 0, id: 'a' },
      { index: 0, id: 'b' },
    ],
  ],
  ['no id', [{ id: '' }, { id: '' }]],
  [
    'one id',
    [
      { index: 0, id: 'a' },
      { index: 1, id: 'a' },
    ],
  ],
])('calls with %s stay apart, and each keeps its signature', async ([, marks]) => {
  const extra_content = { google: { thought_signature: 'c2ln' } };
  const pieces = marks.map((mark, at) => ({
    ...mark,
    function: { name: 'read', arguments: JSON.stringify({ at }) },
    ...(at === 0 && { extra_content }),
  }));
  const { ask, requests } = await other(() => [
    ...pieces.map((piece) => chunk({ tool_calls: [piece] })),
    chunk({}, 'stop'),
  ]);
  const calls = (await twoTurns(ask, 'gemini-4-pro')).blocks.filter(({ type }) => type === 'call');
  expect(calls.map(({ input }) => input)).toEqual([{ at: 0 }, { at: 1 }]);
  expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2);
  expect(requests[1].messages[2].tool_calls.map((each) => each.extra_content)).toEqual([extra_content, undefined]);
});

test.for([
  ['', {}],
  [JSON.stringify('{"at":1}'), { at: 1 }],
  [{ at: 1 }, { at: 1 }],
  ['[1]', undefined],
])('the arguments %j are the input %j', async ([given, input]) => {
  const piece = { index: 0, id: 'a', function: { name: 'read', arguments: given } };
  const { ask } = await other(() => [chunk({ tool_calls: [piece] }, 'tool_calls')]);
  expect((await ask('m')).blocks).toEqual([{ type: 'call', id: 'a', name: 'read', input }]);
});

test('thinking that a local server leaves in the text is not the answer', async () => {
  const { ask } = await other(() => [chunk({ content: '<think>\nHm.</think>\n\nYes.' }, 'stop')]);
  expect((await ask('qwen3')).blocks).toEqual([{ type: 'text', text: 'Yes.' }]);
});

test.for([
  ['OpenAI', { completion_tokens: 50, total_tokens: 1150, prompt_tokens_details: { cached_tokens: 1000 } }],
  ['Gemini', { completion_tokens: 5, total_tokens: 1150, prompt_tokens_details: { cached_tokens: 1000 } }],
  ['DeepSeek', { completion_tokens: 50, prompt_cache_hit_tokens: 1000 }],
])('each token is counted once as %s reports it', async ([, counts]) => {
  const { ask } = await other(() => [chunk({ content: 'Hello' }, 'stop', { prompt_tokens: 1100, ...counts })]);
  expect((await ask('m')).usage).toEqual({ input: 100, cacheRead: 1000, cacheWrite: 0, longCacheWrite: 0, output: 50 });
});

test('a server that takes no usage option, effort, reasoning, image or long reply is met on each', async () => {
  const { ask, requests } = await other((request) => {
    const sent = JSON.stringify(request);
    const extra = ['stream_options', 'reasoning_effort', 'reasoning_content', 'image_url'].find((name) =>
      sent.includes(name),
    );
    if (extra)
      return { status: 422, body: { detail: [{ loc: ['body', extra], msg: 'Extra inputs are not permitted' }] } };
    if (request.max_tokens > 8192) return failure(400, 'The range of max_tokens is [1, 8192]');
    return [chunk({ reasoning_content: 'Hm.' }), ...HELLO];
  });
  const messages = [
    { role: 'user', effort: 'low', blocks: [{ type: 'image', mediaType: 'image/png', base64: 'iVBO' }] },
  ];
  await ask('gpt-oss:20b', [...messages, await ask('gpt-oss:20b', messages), user('Go on')]);
  expect([requests.length, requests.at(-1).max_tokens]).toEqual([7, 8000]);
});

test.for([
  [
    'Gemini’s bad key',
    { status: 400, body: [{ error: { code: 400, message: 'Please pass a valid API key' } }] },
    'key',
  ],
  ['Gemini’s rate limit', failure(429, 'You exceeded your current quota. Please retry in 20s.'), 'transient'],
  ['Gemini’s context', failure(400, 'The input token count (9) exceeds the maximum allowed (8).'), 'contextFull'],
  [
    'vLLM’s context',
    { status: 400, body: { object: 'error', message: 'The maximum context length is 8' } },
    'contextFull',
  ],
  ['LM Studio’s wrong path', { body: { error: 'Unexpected endpoint or method.' } }, 'missingModel'],
  ['a failure behind a gateway', [chunk({ content: 'So' }, 'error')], 'transient'],
])('%s is told apart', async ([, answer, kind]) => {
  await expect((await other(() => answer)).ask('m')).rejects.toMatchObject({ kind });
});

test.for([
  ['http://localhost:1234', ['http://localhost:1234/v1', 'http://localhost:1234']],
  ['http://v1.test/v1/chat/completions/ ', ['http://v1.test/v1']],
  ['https://gemini.test/v1beta/openai/', ['https://gemini.test/v1beta/openai']],
  ['https://glm.test/api/paas/v4/responses', ['https://glm.test/api/paas/v4']],
])('the address %s means %j', ([pasted, addresses]) => {
  expect(addressesFor(pasted)).toEqual(addresses);
});

test('a server without /v1 is found, and its list gives the context and leaves out what writes no text', async () => {
  const data = [{ id: 'coder', max_model_len: 32_768 }, { id: 'text-embedding-3' }];
  const { ask, provider } = await other(
    (_, { url }) => ({ '/models': { body: { data } }, '/chat/completions': HELLO })[url] ?? { status: 404, body: '' },
  );
  expect(await provider.list()).toEqual([{ id: 'coder', label: 'coder' }]);
  expect([provider.describe('coder').contextTokens, (await ask('coder')).streamed]).toEqual([32_768, 'Hello']);
});

test('a price is known only for OpenAI’s listed models, and rises for a long prompt', () => {
  const { describe } = opened(openai, {}).provider;
  const usage = { input: 1e6, cacheRead: 1e6, cacheWrite: 1e6, longCacheWrite: 0, output: 1e6 };
  expect(costOf(usage, describe('gpt-6.2-sol').price)).toBeCloseTo(4 + 0.2 + 5 + 15);
  expect(describe('gpt-5-2025-08-07').price).toEqual(describe('gpt-5').price);
  expect(describe('gpt-5-pro').price).toBeUndefined();
  expect(openaiProvider({ name: 'gate', baseUrl: 'http://gate.test' }).describe(GPT).price).toBeUndefined();
});

test('at a gateway, tiers are filled and outranked only by the brain’s own maker', async () => {
  const models = [
    'anthropic/claude-opus-5.6',
    'anthropic/claude-haiku-5.5',
    'openai/gpt-6-luna',
    'openai/gpt-5',
    'qwen',
  ];
  const catalogue = new Catalogue([openaiProvider({ name: 'gate', baseUrl: 'http://gate.test', models })]);
  const [opus, haiku, luna, gpt5, qwen] = models.map((id) => catalogue.describe(`gate/${id}`));
  const workers = await Promise.all([opus, gpt5, qwen].map((brain) => catalogue.forTier('mechanical', brain)));
  expect(workers).toEqual([haiku, luna, undefined]);
  expect([await catalogue.strongerThan(luna), await catalogue.strongerThan(gpt5)]).toEqual([gpt5, undefined]);
});
