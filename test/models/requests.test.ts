import { expect, test } from 'vitest';
import { costOf } from '../../src/models/prices';
import { clientOptions } from '../../src/providers/anthropic/client';
import { FABLE } from '../server/harness';
import { events, failure, otherEndpoint, strictEndpoint, user } from './endpoint';

const PNG = { type: 'image', mediaType: 'image/png', base64: 'iVBORw0KGgo=' };
const typesIn = ({ messages }) => messages.flatMap(({ content }) => content.map(({ type }) => type));

/** One turn at each effort. */
async function converse(ask, model, efforts) {
  const messages = [];
  for (const effort of efforts) {
    messages.push(user('word '.repeat(600), effort));
    messages.push(await ask(model, messages));
  }
  return messages;
}

test('effort rises without losing the cache', async () => {
  const { server, ask, last } = await strictEndpoint([FABLE]);
  const messages = await converse(ask, FABLE, ['low', 'medium', 'medium']);
  expect(server.refused).toEqual([]);
  expect(last().output_config).toEqual({ effort: 'low' });
  expect(last().messages.map((message) => message.output_config?.effort ?? message.role)).toEqual(
    'user assistant user medium assistant user'.split(' '),
  );
  expect(messages.at(-1).usage.cacheRead).toBeGreaterThan(1200);
});

test.for([
  ['claude-opus-4-8', 0],
  ['claude-opus-9', 1],
])('%s, which lacks per-message effort, is offered it %i times', async ([id, times]) => {
  const { server, ask, last } = await strictEndpoint([{ id, effortIn: ['request'] }, FABLE]);
  await converse(ask, id, ['low', 'medium', 'medium', 'high']);
  expect([server.refused.length, last().output_config]).toEqual([times, { effort: 'high' }]);
  await converse(ask, FABLE, ['low', 'high']);
  expect(last().output_config).toEqual({ effort: 'low' });
});

test.for([
  ['anthropic/claude-opus-5.6', { effort: 'medium' }],
  ['global.anthropic.claude-sonnet-4-6', { effort: 'medium' }],
  ['claude-haiku-4-5-20251001', undefined],
  ['coder:7b', undefined],
])('at a gateway, %s is asked for the effort %j', async ([model, config]) => {
  const { server, ask, last } = await strictEndpoint([model], { name: 'gateway' });
  await converse(ask, model, ['low', 'medium']);
  expect([server.refused, last().output_config]).toEqual([[], config]);
});

test.for(['claude-opus-5-5', 'claude-opus-4-8', 'claude-haiku-4-5-20251001'])('%s has its price', async (model) => {
  const { server, ask, provider } = await strictEndpoint([model]);
  const { usage } = (await converse(ask, model, ['low', 'low'])).at(-1);
  expect(costOf(usage, provider.describe(model).price)).toBeCloseTo(server.exchanges.at(-1).costUsd, 12);
});

test('thinking that is refused stays out, and later thinking goes back', async () => {
  const { server, ask, last } = await strictEndpoint([FABLE]);
  const messages = [user('Changed'), await ask(FABLE), user('Two')];
  await ask(FABLE, [...messages, await ask(FABLE, messages), user('Three')]);
  expect(server.refused).toHaveLength(1);
  expect(typesIn(last())).toEqual(['text', 'text', 'text', 'thinking', 'text', 'text']);
});

test('unsigned thinking goes back, unless the reply was cut off in it', async () => {
  const thinking = { type: 'thinking', thinking: 'Hm.' };
  const replies = [
    events({ blocks: [thinking, { type: 'text', text: 'So' }], reason: 'max_tokens' }),
    events({ blocks: [thinking], reason: 'max_tokens' }),
  ];
  const { ask, requests } = await otherEndpoint(() => replies.shift());
  const { blocks } = await ask('m', [user('Hi'), await ask('m'), user('Go on')]);
  expect([requests[1].messages[1].content[0], blocks]).toEqual([thinking, []]);
});

test('an image that is refused gives way to a note, and a later one is still shown', async () => {
  const { server, ask, last } = await strictEndpoint([FABLE]);
  const messages = [{ role: 'user', blocks: [{ ...PNG, mediaType: 'image/jpeg' }] }];
  await ask(FABLE, [...messages, await ask(FABLE, messages), { role: 'user', blocks: [PNG] }]);
  expect(server.refused).toHaveLength(1);
  expect(last().messages[0].content[0].text).toContain('cannot be shown');
  expect(typesIn(last()).at(-1)).toBe('image');
});

test('an endpoint that takes no effort, long cache, image or long reply is met on each, once', async () => {
  const { ask, requests } = await otherEndpoint((request) => {
    if (request.output_config) return { status: 422, body: { detail: [{ loc: ['body', 'output_config'] }] } };
    if (request.system[0].cache_control.ttl) return failure(400, 'system.0.cache_control.ttl: not permitted');
    if (request.max_tokens > 8192) return failure(400, 'The range of max_tokens is [1, 8192]');
    return typesIn(request).includes('image') ? failure(404, 'No route supports image input') : events();
  });
  const send = () => ask(FABLE, [{ role: 'user', blocks: [PNG], effort: 'low' }], { cache: 'long' });
  await send();
  await send();
  expect([requests.length, requests.at(-1).max_tokens]).toEqual([6, 8000]);
});

test('what the Models API declares outweighs the id, and needs no refusal to be learnt', async () => {
  const capabilities = { effort: { supported: true }, image_input: { supported: false } };
  const declared = { id: 'opus-sized', line: 'haiku', max_input_tokens: 32_000, capabilities };
  const { provider, ask, requests } = await otherEndpoint((request) =>
    request ? events() : { body: { data: [declared] } },
  );
  await provider.list();
  await ask('opus-sized', [{ role: 'user', blocks: [PNG], effort: 'low' }]);
  expect(provider.describe('opus-sized')).toMatchObject({ tier: 'mechanical', contextTokens: 32_000 });
  expect([requests.map(typesIn), requests[0].output_config]).toEqual([[['text']], { effort: 'low' }]);
});

test('nothing is learnt from a refusal that leaving things out does not mend', async () => {
  const { ask, requests } = await otherEndpoint(() => failure(400, 'Bad effort, max_tokens and image'));
  const send = () => expect(ask(FABLE, [user('Hi', 'low')])).rejects.toThrow('Bad effort');
  await send();
  const first = requests.splice(0);
  await send();
  expect(requests).toEqual(first);
});

test('half an emoji is not sent', async () => {
  const { ask, last } = await strictEndpoint([FABLE]);
  await ask(FABLE, [user('😀😀'.slice(0, 3))]);
  expect(last().messages[0].content[0].text).toBe('😀\uFFFD');
});

test.for(['/', '/v1', '/v1/', '/v1/messages', '/v1/chat/completions', '/v1/messages/ '])(
  'an address may end in "%s"',
  async (path) => {
    const { ask, provider } = await strictEndpoint([FABLE], { path });
    expect((await ask(FABLE)).blocks.at(-1).text).toBe('Hello');
    expect(await provider.list()).toEqual([{ id: FABLE, label: 'Claude Fable 5.2' }]);
  },
);

test('any address but Anthropic’s gets the older version and both forms of the key, named or not', async () => {
  const { server, ask } = await strictEndpoint([FABLE]);
  await ask(FABLE);
  expect(server.exchanges[0].headers).toMatchObject({
    'anthropic-version': '2023-06-01',
    'x-api-key': server.key,
    authorization: `Bearer ${server.key}`,
  });
  expect(clientOptions({ name: '' }, 'key').defaultHeaders).toBeUndefined();
});

test('an address with no scheme and a subscription’s login are refused before anything is sent', () => {
  expect(() => clientOptions({ name: '', baseUrl: 'localhost:11434' }, 'key')).toThrow('starts with https://');
  expect(() => clientOptions({ name: '' }, 'sk-ant-oat01-x')).toThrow('subscription');
});
