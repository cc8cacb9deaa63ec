import { randomUUID } from 'node:crypto';
import type { HttpFault } from './errors';
import { countTokens, cutToTokens } from './tokens';
import { forcesTool } from './validate';

/** The reply is whole, but its last event never comes. */
type AfterStop = 'noStop' | 'dropAtStop' | 'stallAtStop';

export type Answer = {
  text?: string;
  calls?: { name: string; input: unknown }[];
  stopReason?: string;
  fault?: HttpFault | 'drop' | 'stall' | 'errorEvent' | 'endsEarly' | 'brokenJson' | AfterStop;
  chunkDelayMs?: number;
};

export const newId = (kind: string) => `${kind}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;

/** Each block of the answer, with the text that is streamed for it. */
function draft({ text, calls = [], fault }: Answer) {
  const drafts = calls.map(({ name, input = {} }) => {
    const json = JSON.stringify(input);
    const block = { type: 'tool_use', id: newId('toolu'), name, input, caller: { type: 'direct' } };
    return fault === 'brokenJson'
      ? { block: { ...block, input: {} }, source: json.slice(0, Math.ceil(json.length / 2)) }
      : { block, source: json };
  });
  return text ? [{ block: { type: 'text', text, citations: null }, source: text }, ...drafts] : drafts;
}

/** What the model writes for this answer, within `max_tokens` and the room left in its context. */
export function compose(answer: Answer, request, { model, tokens, sign }) {
  const room = Math.min(request.max_tokens, model.contextWindow - tokens);
  const written = [];
  let outputTokens = 0;
  let cutOff = room === 0;
  for (const { block, source } of draft(answer)) {
    const kept = cutToTokens(source, room - outputTokens);
    if (kept === source) {
      written.push({ block, source });
      outputTokens += countTokens(source);
      continue;
    }
    const cut = block.type === 'text' ? { text: kept } : { input: {} };
    if (kept) written.push({ block: { ...block, ...cut }, source: kept });
    [outputTokens, cutOff] = [room, true];
    break;
  }

  const limit = room < request.max_tokens ? 'model_context_window_exceeded' : 'max_tokens';
  const stopReason = cutOff ? limit : (answer.stopReason ?? (answer.calls?.length ? 'tool_use' : 'end_turn'));
  if (room > 0 && request.thinking?.type !== 'disabled' && !forcesTool(request)) {
    const thinking = request.thinking?.display === 'summarized' ? 'Working out the next step.' : '';
    const signature = sign(thinking, stopReason === 'pause_turn');
    written.unshift({ block: { type: 'thinking', thinking, signature }, source: thinking });
  }
  const refusal = { type: 'refusal', category: 'cyber', explanation: 'The request was declined.' };
  const ending = {
    stop_reason: stopReason,
    stop_sequence: stopReason === 'stop_sequence' ? (request.stop_sequences?.[0] ?? null) : null,
    stop_details: stopReason === 'refusal' ? refusal : null,
    container: null,
  };
  return { written, outputTokens, ending };
}

export const usageOf = (counts = {}) => ({
  input_tokens: 0,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 0 },
  output_tokens: 0,
  output_tokens_details: null,
  server_tool_use: null,
  service_tier: 'standard',
  speed: null,
  inference_geo: null,
  ...counts,
});

export const emptyMessage = (model: string) => ({
  id: newId('msg'),
  type: 'message',
  role: 'assistant',
  model,
  content: [],
  stop_reason: null,
  stop_sequence: null,
  stop_details: null,
  container: null,
  diagnostics: null,
});

const deltasOf = (source: string) => source.match(/.{1,16}/gsu) ?? [];

const STREAMED = {
  text: ({ source }) => [{ text: '' }, deltasOf(source).map((text) => ({ type: 'text_delta', text }))],
  tool_use: ({ source }) => [
    { input: {} },
    ['', ...deltasOf(source)].map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  ],
  thinking: ({ source, block }) => [
    { thinking: '', signature: '' },
    [
      ...deltasOf(source).map((thinking) => ({ type: 'thinking_delta', thinking })),
      { type: 'signature_delta', signature: block.signature },
    ],
  ],
};

/** The events between `message_start` and `message_delta`. */
export function contentEvents(written) {
  return written.flatMap((each, index) => {
    const [emptied, deltas] = STREAMED[each.block.type](each);
    return [
      { type: 'content_block_start', index, content_block: { ...each.block, ...emptied } },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
  });
}
