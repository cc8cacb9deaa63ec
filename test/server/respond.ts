import { setTimeout as sleep } from 'node:timers/promises';
import { errorBody, type HttpFault } from './errors';
import { costOf } from './models';
import { type Answer, compose, contentEvents, emptyMessage, usageOf } from './reply';

/** A slow answer's stream is opened and kept alive, as it is while a real model thinks. */
const PING_MS = 15_000;

const sendEvent = (response, event) => response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);

export function sendJson(response, body, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendError(response, fault: HttpFault) {
  const body = errorBody(fault, response.getHeader('request-id'));
  if (response.headersSent) {
    sendEvent(response, body);
    response.end();
    return;
  }
  if (fault.retryAfter !== undefined) response.setHeader('retry-after', fault.retryAfter);
  sendJson(response, body, fault.status);
}

export const BREAK_OFF = {
  drop: (response) => response.socket.end(),
  stall: () => {},
  endsEarly: (response) => response.end(),
  errorEvent: (response) => sendError(response, { status: 529 }),
};

export const AFTER_STOP = { noStop: BREAK_OFF.endsEarly, dropAtStop: BREAK_OFF.drop, stallAtStop: BREAK_OFF.stall };

/** Answers one valid request, and keeps its exchange up to date. */
export async function respond(response, exchange, { answer, checked, lookup, onChange }) {
  const { request } = exchange;
  const message = emptyMessage(request.model);
  const bill = (output_tokens) => {
    lookup.commit();
    exchange.usage = usageOf({ ...lookup.usage, output_tokens });
    exchange.costUsd = costOf(checked.model, exchange.usage);
    onChange();
    return exchange.usage;
  };
  const end = (finished = false) => {
    exchange.finished ||= finished;
    exchange.endedAt ??= performance.now();
    clearInterval(pings);
    onChange();
  };
  const ping = () => {
    if (!response.headersSent) {
      response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-cache' });
      sendEvent(response, { type: 'message_start', message: { ...message, usage: bill(1) } });
    }
    sendEvent(response, { type: 'ping' });
  };
  const pings = request.stream ? setInterval(ping, PING_MS) : undefined;
  response.on('close', end);

  let given: Answer;
  try {
    given = request.max_tokens === 0 ? {} : await answer(request);
    if (typeof given !== 'object' || !given) throw new Error(`The answer must be an object, not ${given}`);
  } catch (error) {
    exchange.error = error.message;
    given = { fault: { status: 400, message: error.message } };
  }
  clearInterval(pings);
  if (response.destroyed) return;
  const { fault, chunkDelayMs } = given;
  if (typeof fault === 'object') {
    end();
    return sendError(response, fault);
  }

  const { written, outputTokens, ending } = compose(given, request, checked);
  const complete = () => {
    exchange.reply = { ...message, content: written.map(({ block }) => block), ...ending, usage: bill(outputTokens) };
    end(fault !== 'noStop');
    return exchange.reply;
  };
  const breakOff = BREAK_OFF[fault];

  if (!request.stream) {
    if (fault === 'errorEvent') return breakOff(response);
    if (!breakOff && fault !== 'noStop') return sendJson(response, complete());
    response.writeHead(200, { 'content-type': 'application/json' }).write(JSON.stringify(message).slice(0, -1));
    return fault === 'noStop' ? response.end() : breakOff(response);
  }

  ping();
  const events = contentEvents(written);
  // A stream breaks off inside its last block, so that the client holds something unfinished.
  const lastBlock = events.findLastIndex(({ type }) => type === 'content_block_start');
  for (const event of breakOff ? events.slice(0, Math.ceil((lastBlock + events.length) / 2)) : events) {
    if (chunkDelayMs && event.delta) await sleep(chunkDelayMs, undefined, { ref: false });
    if (response.destroyed) return;
    sendEvent(response, event);
  }
  if (breakOff) return breakOff(response);
  sendEvent(response, { type: 'message_delta', delta: ending, usage: complete().usage });
  if (AFTER_STOP[fault]) return AFTER_STOP[fault](response);
  sendEvent(response, { type: 'message_stop' });
  response.end();
}
