// Against a stand-in that behaves as GitHub Copilot's models do. entry-points.test.ts goes through the real API.
import { expect, test, vi } from 'vitest';
import { EditorProvider } from '../../../src/editor/models/editor-provider';
import { Catalogue } from '../../../src/models/catalogue';

const offered = vi.hoisted(() => []);
vi.mock('vscode', () => ({
  lm: { selectChatModels: async () => offered },
  LanguageModelChatMessage: { User: (content) => ({ content }), Assistant: (content) => ({ content }) },
  LanguageModelTextPart: class {
    constructor(public value) {}
  },
  LanguageModelToolCallPart: class {
    constructor(public callId) {}
  },
  LanguageModelToolResultPart: class {
    constructor(public callId) {}
  },
  LanguageModelError: class extends Error {},
  CancellationTokenSource: class {
    token = { onCancellationRequested() {} };
    dispose() {}
  },
}));

const model = (more = {}) => ({
  vendor: 'copilot',
  id: 'large',
  name: 'Large',
  maxInputTokens: 1000,
  countTokens: async (text) => Math.ceil(text.length / 4),
  sendRequest: vi.fn(async () => ({ stream: [] })),
  ...more,
});

function providerOf(...models) {
  offered.splice(0, Infinity, ...models);
  return new EditorProvider();
}

const text = (text) => ({ type: 'text', text });
const send = (to, blocks, role = 'user') =>
  providerOf(to).send(
    'copilot/large',
    { system: 'Rules.', tools: [], messages: [{ role, blocks }] },
    { signal: new AbortController().signal, onUsage() {} },
  );

test('aliases, and models that serve only the editor’s agent sessions, are not offered', async () => {
  const provider = providerOf(
    model(),
    model({ id: 'alias' }),
    ...['copilotcli', 'agent-host-claude', 'remote-laptop-copilot'].map((vendor) => model({ vendor })),
    model({ vendor: 'own' }),
  );

  expect((await provider.list()).map(({ id }) => id)).toEqual(['copilot/large', 'own/large']);
});

test('a default stays with the brain’s vendor, and has the name and context that the editor declares', async () => {
  const catalogue = new Catalogue([
    providerOf(
      model({ vendor: 'one', id: 'sonnet-5', name: 'Sonnet 5' }),
      model({ vendor: 'one', id: 'haiku-4', name: 'Haiku 4' }),
      model({ vendor: 'two', id: 'haiku-9', name: 'Haiku 9' }),
      model({ vendor: 'two', id: 'opus-9', name: 'Opus 9' }),
      model({ vendor: 'two', id: 'gpt-5', name: 'GPT-5' }),
    ),
  ]);
  const brain = catalogue.describe('editor/one/sonnet-5');

  expect(await catalogue.forTier('mechanical', brain)).toEqual({ id: 'editor/one/haiku-4', label: 'Haiku 4' });
  expect(catalogue.contextTokensOf(brain.id)).toBe(1000);
  expect(await catalogue.strongerThan(brain)).toBeUndefined();
  expect(await catalogue.strongerThan(catalogue.describe('editor/two/gpt-5'))).toBeUndefined();
});

test('a conversation that would be cut to fit is not sent', async () => {
  const large = model();
  await send(large, [text('x'.repeat(3000))]);

  await expect(send(large, [text('x'.repeat(5000))])).rejects.toMatchObject({ kind: 'contextFull' });
  expect(large.sendRequest).toHaveBeenCalledOnce();
});

test.for([
  [{ name: 'ChatRateLimited', message: 'Slow down.' }, 'transient'],
  [{ message: 'Message exceeds token limit.' }, 'contextFull'],
  [{ name: 'ChatQuotaExceeded', message: 'No requests are left.' }, 'other'],
])('the error %j is of the kind %s', async ([error, kind]) => {
  const failing = model({ sendRequest: () => Promise.reject(Object.assign(new Error(), error)) });

  await expect(send(failing, [text('Hello.')])).rejects.toMatchObject({ kind });
});

test('all that a model wrote around a call goes back to it as one text', async () => {
  const large = model();
  await send(large, [text('Before.'), { type: 'call', id: 'one', name: 'read' }, text('After.')], 'assistant');

  expect(large.sendRequest.mock.calls[0][0][1].content).toEqual([{ value: 'Before.\nAfter.' }, { callId: 'one' }]);
});

test('tool results are followed by text, by which Copilot’s Auto picks a model', async () => {
  const auto = model();
  await send(auto, [{ type: 'result', callId: 'one', text: 'Contents.' }]);

  expect(auto.sendRequest.mock.calls[0][0].slice(1).map(({ content }) => content)).toEqual([
    [{ callId: 'one' }],
    [{ value: expect.stringMatching(/\S/) }],
  ]);
});

test('reported usage is taken, and a model that reports it was cut off where it does not', async () => {
  const counts = { prompt_tokens: 900, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 800 } };
  const streams = [[], [{ mimeType: 'usage', data: Buffer.from(JSON.stringify(counts)) }], []];
  const provider = providerOf(model({ sendRequest: async () => ({ stream: streams.shift() }) }));
  const [usages, cutOffs] = [[], []];
  const listener = { signal: new AbortController().signal, onUsage: (usage) => usages.push(usage) };
  while (streams.length)
    cutOffs.push((await provider.send('copilot/large', { system: '', tools: [], messages: [] }, listener)).cutOff);

  expect(usages[1]).toMatchObject({ input: 100, cacheRead: 800, output: 7 });
  expect(cutOffs).toEqual([false, false, true]);
});
