import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { anthropicProvider } from '../../src/providers/anthropic/provider';
import { startServer } from '../server';

export const user = (text, effort?) => ({ role: 'user', blocks: [{ type: 'text', text }], effort });

/** Gives `ask`, which sends a request and returns the reply, as the next message, with its usage. */
function talkTo(endpoint) {
  const provider = anthropicProvider(endpoint);
  async function ask(model, messages = [user('Hi')], more = {}) {
    let usage;
    const reply = await provider.send(
      model,
      { system: 'Be brief.', tools: [], messages, maxOutputTokens: 16_000, cache: 'short', ...more },
      { signal: new AbortController().signal, onText() {}, onUsage: (soFar) => (usage = soFar) },
    );
    return { role: 'assistant', ...reply, usage };
  }
  return { provider, ask };
}

/** The Messages server, which is as strict as Anthropic. */
export async function strictEndpoint(models, { name = '', path = '' } = {}) {
  const server = await startServer({ models, answer: () => ({ text: 'Hello' }) });
  onTestFinished(server.close);
  const last = () => server.exchanges.at(-1).request;
  return { server, last, ...talkTo({ name, baseUrl: server.url + path, key: async () => server.key }) };
}

/** An endpoint with ways of its own. `answer` gives the events of a stream, or `{ status, type, body }`. */
export async function otherEndpoint(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method === 'POST') requests.push(await json(incoming));
    const given = answer(requests.at(-1));
    const { status = 200, type = 'application/json', body } = Array.isArray(given) ? asStream(given) : given;
    response.writeHead(status, { 'content-type': type }).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  return { requests, ...talkTo({ name: 'other', baseUrl, key: async () => undefined }) };
}

const asStream = (events) => ({
  type: 'text/event-stream',
  body: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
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
