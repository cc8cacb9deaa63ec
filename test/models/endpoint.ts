import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { anthropicProvider } from '../../src/providers/anthropic/provider';
import { startServer } from '../server';
import { listen } from '../server/listen';

export const user = (text, effort?) => ({ role: 'user', blocks: [{ type: 'text', text }], effort });

/** Gives `ask`, which sends a request and returns the reply, as the next message, with its usage. */
export function talkTo(provider) {
  async function ask(model, messages = [user('Hi')], { signal = new AbortController().signal, ...more } = {}) {
    let usage;
    let streamed = '';
    const reply = await provider.send(
      model,
      { system: 'Be brief.', tools: [], messages, maxOutputTokens: 16_000, cache: 'short', ...more },
      { signal, onText: (text) => (streamed += text), onUsage: (soFar) => (usage = soFar) },
    );
    return { role: 'assistant', ...reply, usage, streamed };
  }
  return { provider, ask };
}

/** A service as the variables of `env`, and no others, set it up. */
export const opened = (service, env) =>
  talkTo(
    service.open(
      async () => env[service.keyVariable],
      (name) => env[name],
    ),
  );

/** The Messages server, which is as strict as Anthropic. */
export async function strictEndpoint(models, { name = '', path = '' } = {}) {
  const server = await startServer({ models, answer: () => ({ text: 'Hello' }) });
  onTestFinished(server.close);
  const last = () => server.exchanges.at(-1).request;
  return {
    server,
    last,
    ...talkTo(anthropicProvider({ name, baseUrl: server.url + path, key: async () => server.key })),
  };
}

/** An endpoint with ways of its own. `answer` gives the events of a stream, or `{ status, type, body }`. */
export async function otherEndpoint(answer, providerAt = anthropicProvider) {
  const requests = [];
  const { url: baseUrl, close } = await listen(async (incoming, response) => {
    if (incoming.method === 'POST') requests.push(await json(incoming));
    const given = answer(requests.at(-1), incoming);
    const { status = 200, type = 'application/json', body } = Array.isArray(given) ? asStream(given) : given;
    response.writeHead(status, { 'content-type': type }).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  onTestFinished(close);
  return { requests, baseUrl, ...talkTo(providerAt({ name: 'other', baseUrl, key: async () => undefined })) };
}

const asStream = (events) => ({
  type: 'text/event-stream',
  body: events.map((event) => `event: ${event.type ?? 'message'}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
});

export const failure = (status, message) => ({ status, body: { error: { message } } });

export const events = ({
  blocks = [{ type: 'text', text: 'Hello' }],
  first = {},
  last = {},
  reason = 'end_turn',
} = {}) => [
  { type: 'message_start', message: { usage: first } },
  ...blocks.map((content_block, index) => ({ type: 'content_block_start', index, content_block })),
  { type: 'message_delta', delta: { stop_reason: reason }, usage: last },
  { type: 'message_stop' },
];
