import { buffer } from 'node:stream/consumers';
import { errorBody, Refused, refuseIf } from '../errors';
import { parseBody } from '../index';
import { listen } from '../listen';
import { turnsOf } from '../prompt';
import { newId } from '../reply';
import { AFTER_STOP, BREAK_OFF, sendJson } from '../respond';
import { countTokens, sum } from '../tokens';
import { checkToolPairs } from '../validate';
import { chat } from './chat';
import { responses } from './responses';

const PATHS = { chat: '/v1/chat/completions', responses: '/v1/responses' };
const LEAST_CACHED = 1024;

/** Dollars a million tokens: new, read from the cache, written to it, and output. */
const PRICES = {
  'gpt-6.3-astra': [8, 0.4, 10, 40],
  'gpt-6.2-sol': [2, 0.1, 2.5, 10],
  'gpt-6.1-terra': [1, 0.05, 1.25, 5],
  'gpt-6-luna': [0.1, 0.01, 0.125, 0.5],
};

function sendError(response, { status, message, retryAfter }) {
  const hasNoCredit = status === 402;
  const error = hasNoCredit
    ? { message: 'You exceeded your current quota.', type: 'insufficient_quota', code: 'insufficient_quota' }
    : errorBody({ status, message }).error;
  if (retryAfter) response.setHeader('retry-after', retryAfter);
  sendJson(response, { error }, hasNoCredit ? 429 : status);
}

const sendEvent = (response, event) =>
  response.write(
    `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
  );

/**
 * A local OpenAI API that refuses, streams, caches and bills. `answer` gets each request as the Messages server would
 * give it, so one script serves both.
 */
export async function startOpenAi({
  answer,
  key = 'made-up-openai-key',
  apis = Object.keys(PATHS),
  models = Object.keys(PRICES),
}) {
  const served = models
    .map((model) => (typeof model === 'string' ? { id: model } : model))
    .map((model) => ({ isGpt: model.id.startsWith('gpt-'), contextWindow: 922_000, ...model }));
  const [exchanges, refused, cache] = [[], [], new Set()];

  function count({ model, system, tools, messages }, writesCache) {
    const parts = [[model, system, tools], ...messages].map((part) => JSON.stringify(part));
    const tokensOf = (length) => sum(parts.slice(0, length).map(countTokens));
    const prompt = tokensOf(parts.length);
    const cached = tokensOf(parts.findLastIndex((_, last) => cache.has(parts.slice(0, last + 1).join())) + 1);
    const writes = writesCache && prompt >= LEAST_CACHED;
    if (writes) cache.add(parts.join());
    return { prompt, cached, written: writes ? prompt - cached : 0 };
  }

  async function route(incoming, response) {
    const { headers, url: path } = incoming;
    const bytes = await buffer(incoming);
    refuseIf(headers.authorization !== `Bearer ${key}`, 'Incorrect API key provided.', 401);
    if (path === '/v1/models') return sendJson(response, { object: 'list', data: served.map(({ id }) => ({ id })) });
    const name = apis.find((each) => PATHS[each] === path);
    if (!name) return response.writeHead(404).end('404 page not found');

    const [api, body] = [{ chat, responses }[name], parseBody(bytes)];
    const model = served.find(({ id }) => id === body.model);
    refuseIf(!model, `The model \`${body.model}\` does not exist or you do not have access to it.`, 404);
    const request = { model: model.id, ...api.read(body, model) };
    checkToolPairs(turnsOf(request));
    const counts = count(request, !body.prompt_cache_options);
    refuseIf(counts.prompt > model.contextWindow, 'Your input exceeds the context window of this model.');

    const exchange = { api: name, body, request, headers, costUsd: 0 };
    exchanges.push(exchange);
    const { text = '', calls: given = [], stopReason, fault } = await answer(request);
    if (typeof fault === 'object') return sendError(response, fault);
    const calls = given.map(({ name, input }) => ({
      id: newId('call'),
      name,
      json: JSON.stringify(input).slice(0, fault === 'brokenJson' ? -2 : undefined),
    }));
    counts.output = countTokens(text + calls.map(({ json }) => json).join());
    const billed = [counts.prompt - counts.cached - counts.written, counts.cached, counts.written, counts.output];
    exchange.costUsd = sum(billed.map((tokens, kind) => tokens * (PRICES[model.id]?.[kind] ?? 0))) / 1e6;

    const { content, stop, after } = api.write({ text, calls, stopReason, counts }, body, model);
    const send = (...events) => events.forEach((event) => sendEvent(response, event));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send(...content);
    if (fault === 'errorEvent') send(api.errorEvent);
    if (BREAK_OFF[fault]) return BREAK_OFF[fault === 'errorEvent' ? 'endsEarly' : fault](response);
    send(stop);
    if (AFTER_STOP[fault]) return AFTER_STOP[fault](response);
    send(...after);
    response.end();
  }

  const { url, close } = await listen((incoming, response) =>
    route(incoming, response).catch((error) => {
      const fault = { status: error instanceof Refused ? error.status : 400, message: error.message };
      refused.push(fault);
      sendError(response, fault);
    }),
  );
  return { url, key, env: { OPENAI_API_KEY: key, OPENAI_BASE_URL: `${url}/v1` }, exchanges, refused, close };
}
