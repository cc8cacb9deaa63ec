// What can go wrong with a request, as a change to the answer that it would have had.
import { call } from '../server/script';

const http =
  (status, more = {}) =>
  (answer) => ({ ...answer, fault: { status, ...more } });
const broken = (fault) => (answer) => ({ ...answer, fault });
const stopping = (stopReason) => (answer) => ({ ...answer, stopReason });

/** These pass by themselves, or the model can mend them. */
export const TRANSIENT = {
  429: http(429),
  '429 with retry-after': http(429, { retryAfter: 40 }),
  500: http(500),
  529: http(529),
  'a dropped connection': broken('drop'),
  'an error in mid-stream': broken('errorEvent'),
  'a stream that ends early': broken('endsEarly'),
  'broken tool JSON': (answer) => (answer.calls?.length ? { ...answer, fault: 'brokenJson' } : answer),
  'an unknown tool': () => call('teleport', {}),
  'output cut at the limit': (answer) => ({ ...answer, text: answer.text && 'Cut', stopReason: 'max_tokens' }),
};

/** These pause the run, with the cause and a way to try again. */
export const PAUSING = {
  401: http(401),
  'no credit': http(402),
  403: http(403),
  404: http(404),
  'the monthly cap': http(429, { errorCode: 'enforced_spend_limit_reached' }),
  'an hour’s retry-after': http(429, { retryAfter: 3600 }),
  'a refusal': stopping('refusal'),
};

export const FILLING = {
  413: http(413),
  'a prompt that is too long': http(400, { message: 'prompt is too long: 1000001 tokens > 1000000 maximum' }),
  'a full context': stopping('model_context_window_exceeded'),
};
