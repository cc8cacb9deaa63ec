// What every provider must do, through its maker's SDK.
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Catalogue, catalogueId } from '../../src/models/catalogue';
import { costOf } from '../../src/models/prices';
import { SERVICES } from '../../src/providers';
import { listen } from '../server/listen';
import { allText, call, hang, together } from '../server/script';
import { opened, user } from './endpoint';
import { APIS, serve } from './services';

const tools = [{ name: 'read', description: 'Reads a file.', inputSchema: { type: 'object' } }];
const READS = together(
  { text: 'I will look at both files, 先看 a.' },
  call('read', { at: 'a' }),
  call('read', { at: 'b' }),
);
const visible = ({ blocks }) => blocks.filter(({ type }) => type !== 'opaque');
const WHOLE = [
  { type: 'text', text: READS.text },
  ...READS.calls.map((each) => ({ type: 'call', id: expect.any(String), ...each })),
];

afterEach(() => vi.unstubAllEnvs());

test('every service is held to the contract', () => {
  expect(new Set(Object.values(APIS).map(([service]) => service))).toEqual(new Set(SERVICES));
});

describe.for(Object.keys(APIS))('%s', (api) => {
  test('streams a reply, takes its calls’ results back, and bills the cache as the server does', async () => {
    const { server, provider, ask, model } = await serve(api, [READS, { text: 'Done' }]);
    const image = { type: 'image', mediaType: 'image/png', base64: 'iVBORw0KGgo=' };
    const opening = user('word '.repeat(1500), 'low');
    opening.blocks.push(image);
    const first = await ask(model, [opening], { tools });
    expect([visible(first), first.streamed, first.cutOff]).toEqual([WHOLE, READS.text, false]);

    const results = visible(first)
      .slice(1)
      .map(({ id }, index) => ({ type: 'result', callId: id, text: `half ${'😀'[0]}`, failed: !!index }));
    const next = { role: 'user', blocks: [...results, ...user('And now?').blocks] };
    const second = await ask(model, [opening, first, next], { tools });

    expect(server.refused).toEqual([]);
    const { request } = server.exchanges[1];
    expect(allText(request)).toMatch(/Be brief.*先看 a.*"b".*half \uFFFD.*half \uFFFD.*And now/s);
    expect([request.effort ?? request.output_config.effort, request.max_tokens]).toEqual(['low', 16_000]);
    expect(second.usage.cacheRead).toBeGreaterThan(1500);
    for (const [index, { usage }] of [first, second].entries())
      expect(costOf(usage, provider.describe(model).price)).toBeCloseTo(server.exchanges[index].costUsd, 12);
  });

  test('gives the lowest tier a cheap model of its own', async () => {
    const { provider, model, cheapest } = await serve(api);
    const catalogue = new Catalogue([provider]);
    const worker = await catalogue.forTier('mechanical', catalogue.describe(catalogueId(provider, model)));
    expect(worker.id).toBe(catalogueId(provider, cheapest));
    expect(await provider.list()).toContainEqual(expect.objectContaining({ id: model }));
  });

  test('keeps a reply that has its stop reason, however the connection ends', async () => {
    const { ask, model } = await serve(api, [
      { ...READS, fault: 'noStop' },
      { ...READS, fault: 'dropAtStop' },
    ]);
    expect([visible(await ask(model)), visible(await ask(model))]).toEqual([WHOLE, WHOLE]);
  });

  test('marks a reply that was cut off, and a call that is not whole', async () => {
    const { ask, model } = await serve(api, [
      { text: 'So', stopReason: 'max_tokens' },
      { ...READS, fault: 'brokenJson' },
    ]);
    expect((await ask(model)).cutOff).toBe(true);
    expect(visible(await ask(model))[1]).toMatchObject({ name: 'read', input: undefined });
  });

  test.for([
    [{ fault: 'drop' }, { kind: 'transient' }],
    [{ fault: 'endsEarly' }, { kind: 'transient' }],
    [{ fault: 'errorEvent' }, { kind: 'transient', message: expect.stringContaining('Overloaded') }],
    [{ fault: { status: 429, retryAfter: 7 } }, { kind: 'transient', retryAfterSeconds: 7 }],
    [{ fault: { status: 500 } }, { kind: 'transient' }],
    [{ fault: { status: 402 } }, { kind: 'other', message: expect.stringContaining('no credit') }],
    [
      { fault: { status: 400, message: 'Not today' } },
      { kind: 'other', message: expect.stringMatching(/: Not today$/) },
    ],
    [{ stopReason: 'refusal' }, { kind: 'other', message: expect.stringContaining('declined') }],
  ])('says what kind of failure %j is, and tries it once', async ([change, error]) => {
    const { server, ask, model } = await serve(api, [{ ...READS, ...change }]);
    await expect(ask(model)).rejects.toMatchObject(error);
    expect(server.exchanges).toHaveLength(1);
  });

  test('tells a wrong key, a missing model and a full context apart', async () => {
    const id = APIS[api][2].replace('global.anthropic.', '');
    const { service, server, ask, model } = await serve(api, undefined, { models: [{ id, contextWindow: 50 }] });
    const wrong = opened(service, { ...server.env, [service.keyVariable]: 'wrong' });
    await expect(wrong.ask(model)).rejects.toMatchObject({ kind: 'key' });
    await expect(ask(`${model}-x`)).rejects.toMatchObject({ kind: 'missingModel' });
    await expect(ask(model, [user('word '.repeat(99))])).rejects.toMatchObject({ kind: 'contextFull' });
  });

  test('stops when told to', async () => {
    const stop = new AbortController();
    const { ask, model } = await serve(api, undefined, { answer: () => (stop.abort(), hang()) });
    await expect(ask(model, undefined, { signal: stop.signal })).rejects.toThrow();
  });

  test('sends nothing of what an SDK finds in the environment, and follows no redirect', async () => {
    for (const name of 'ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN OPENAI_API_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID'.split(
      ' ',
    ))
      vi.stubEnv(name, 'stray');
    for (const name of ['ANTHROPIC_CUSTOM_HEADERS', 'OPENAI_CUSTOM_HEADERS']) vi.stubEnv(name, 'X-Secret: stray');
    const { service, server, model } = await serve(api);
    const seen = [];
    const moved = await listen(({ headers, url }, response) => {
      seen.push(headers);
      response.writeHead(307, { location: server.url + url }).end();
    });
    const address = server.env[service.urlVariable].replace(server.url, moved.url);
    const { ask } = opened(service, { ...server.env, [service.urlVariable]: address });
    await expect(ask(model).finally(moved.close)).rejects.toThrow('redirect');
    expect([seen.length, server.exchanges]).toEqual([1, []]);
    expect(JSON.stringify(seen)).not.toContain('stray');
  });
});

test('no provider waits long on a connection that stays open after the stop reason', async () => {
  const served = await Promise.all(Object.keys(APIS).map((api) => serve(api, [{ ...READS, fault: 'stallAtStop' }])));
  for (const reply of await Promise.all(served.map(({ ask, model }) => ask(model))))
    expect(visible(reply)).toEqual(WHOLE);
});
