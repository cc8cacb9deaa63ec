import { buffer } from 'node:stream/consumers';
import { PromptCache } from './cache';
import { Refused, refuseIf } from './errors';
import { listen } from './listen';
import { describeModel, findModel, modelInfo, MODELS, modelsPage } from './models';
import { type Answer, newId, usageOf } from './reply';
import { countRequest, messagesRequest } from './request-schema';
import { respond, sendError, sendJson } from './respond';
import { checkHeaders, validate } from './validate';

export { MODELS } from './models';
export { prefixTokens } from './prompt';
export { countTokens } from './tokens';

const MAX_BODY_BYTES = 32 * 1024 * 1024;

type Options = {
  answer: (request) => Answer | Promise<Answer>;
  key?: string;
  /** Keys that belong to no single workspace, each with the one that it has to name. */
  workspaces?: Record<string, string>;
  /** The clock for cache lifetimes, in milliseconds. */
  now?: () => number;
  /** Everything that is served: ids, or objects such as `{ id, contextWindow }`. */
  models?: (string | { id: string })[];
  port?: number;
  /** Called whenever an exchange is billed or ends. */
  onChange?: () => void;
};

type Exchange = {
  request;
  headers;
  /** The whole message, once it has been sent. */
  reply?;
  /** What `answer` threw. */
  error?: string;
  /** What the client has been told: nothing after an HTTP error, the prompt and one token in a broken stream. */
  usage;
  costUsd: number;
  finished: boolean;
  receivedAt: number;
  endedAt?: number;
};

/** JSON allows the escape of half a surrogate pair, which is what slicing an emoji leaves. The API does not. */
function wellFormed(_, value) {
  if (typeof value === 'string' && !value.isWellFormed()) throw new Error('unpaired surrogate in string');
  return value;
}

export function parseBody(body: Buffer) {
  refuseIf(body.length > MAX_BODY_BYTES, 'Request exceeds the maximum size', 413);
  try {
    return JSON.parse(body.toString(), wellFormed);
  } catch (error) {
    throw new Refused(`The request body is not valid JSON: ${error.message}`);
  }
}

/** A local Messages API that refuses, streams, caches and bills as the real one is documented to. */
export async function startServer({
  answer,
  key = 'sk-ant-test-key',
  workspaces = {},
  now = Date.now,
  models = MODELS,
  port = 0,
  onChange = () => {},
}: Options) {
  const served = models.map(describeModel);
  const cache = new PromptCache(now);
  const exchanges: Exchange[] = [];
  const refused: { status: number; message: string }[] = [];

  async function route(incoming, response) {
    const receivedAt = performance.now();
    const { headers, method } = incoming;
    const { pathname, searchParams } = new URL(incoming.url, url);
    const endpoint = `${method} ${pathname}`;
    const body = await buffer(incoming);
    const workspace = workspaces[headers['x-api-key']];
    checkHeaders(headers, workspace ? headers['x-api-key'] : key);
    refuseIf(
      workspace && headers['anthropic-workspace-id'] !== workspace,
      'anthropic-workspace-id header must be a valid workspace ID.',
    );

    if (endpoint === 'GET /v1/models') return sendJson(response, modelsPage(served, searchParams));
    const id = endpoint.match(/^GET \/v1\/models\/(.+)/)?.[1];
    if (id) return sendJson(response, modelInfo(findModel(served, decodeURIComponent(id))));
    if (endpoint === 'POST /v1/messages/count_tokens') {
      return sendJson(response, { input_tokens: validate(countRequest, parseBody(body), headers, served).tokens });
    }
    refuseIf(endpoint !== 'POST /v1/messages', `Not found: ${endpoint}`, 404);

    const request = parseBody(body);
    const checked = validate(messagesRequest, request, headers, served);
    const exchange = { request, headers, usage: usageOf(), costUsd: 0, finished: false, receivedAt };
    exchanges.push(exchange);
    const lookup = cache.lookUp(request, checked.parts, checked.model);
    await respond(response, exchange, { answer, checked, lookup, onChange });
  }

  const { url, close } = await listen((incoming, response) => {
    response.setHeader('request-id', newId('req'));
    route(incoming, response).catch((error) => {
      if (response.destroyed) return;
      const fault = { status: error instanceof Refused ? error.status : 500, message: error.message };
      refused.push(fault);
      sendError(response, fault);
    });
  }, port);

  return { url, key, env: { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url }, exchanges, refused, close };
}
