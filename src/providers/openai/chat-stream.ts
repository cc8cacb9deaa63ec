import type { OpenAI } from 'openai';
import { NO_USAGE } from '../../models/ledger';
import type { Listener, Reply } from '../../models/model';
import { usageFrom } from '../../models/whole-prompt-usage';
import { follow, isCutOff, textBlocks, toCall, type Events } from '../common/reply';

export const CHAT = 'chat';

/** Where servers put a model's thinking, or its signature. DeepSeek, Kimi and Gemini refuse a history without it. */
const THINKING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details', 'extra_content'];

type Fields = Record<string, unknown>;

export interface Thinking {
  ofMessage: Fields;
  ofCalls: Fields[];
}

interface ArrivingCall {
  index?: number;
  id?: string;
  name: string;
  json: string;
  thinking: Fields;
}

export async function readChat(events: Events<OpenAI.ChatCompletionChunk>, listener: Listener): Promise<Reply> {
  const calls: ArrivingCall[] = [];
  const ofMessage: Fields = {};
  let [text, refusal, reason] = ['', '', ''];
  let usage = NO_USAGE;

  await follow(events, (chunk) => {
    const choice = chunk.choices?.[0];
    const delta = choice?.delta ?? {};
    if (delta.content) listener.onText(delta.content);
    text += delta.content ?? '';
    refusal += delta.refusal ?? '';
    keepThinking(ofMessage, delta);
    for (const piece of delta.tool_calls ?? []) extendCalls(calls, piece);
    reason = choice?.finish_reason || reason;
    if (chunk.usage) usage = usageFrom(chunk.usage);
    listener.onUsage(usage, !!reason && usage !== NO_USAGE);
    if (!reason) return 'writing';
    return chunk.usage && !choice ? 'counted' : 'stopped';
  });

  const cutOff = isCutOff(refusal ? 'refusal' : reason, refusal);
  const thinking: Thinking = { ofMessage, ofCalls: calls.map((call) => call.thinking) };
  const hasThought = [ofMessage, ...thinking.ofCalls].some((fields) => Object.keys(fields).length);
  const callIds = new Set<string>();
  return {
    cutOff,
    blocks: [
      ...(hasThought ? [{ type: 'opaque', api: CHAT, block: thinking } as const] : []),
      // A local server may leave the thinking in the text.
      ...textBlocks(text.replace(/^\s*<think>.*?<\/think>\s*/s, '')),
      ...calls.map(({ id, name, json }) => toCall(id, name, json, callIds)),
    ],
  };
}

function keepThinking(kept: Fields, delta: object): void {
  for (const [field, piece] of Object.entries(delta) as [string, unknown][]) {
    if (!THINKING_FIELDS.includes(field) || piece === null) continue;
    if (typeof piece === 'string') kept[field] = ((kept[field] as string | undefined) ?? '') + piece;
    else kept[field] = Array.isArray(piece) ? [kept[field] ?? [], piece].flat() : piece;
  }
}

/** Gemini gives its calls no index, and some servers give them all the same one. */
function extendCalls(calls: ArrivingCall[], piece: Partial<OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall>): void {
  const { index, id } = piece;
  const [name, json] = [piece.function?.name ?? '', piece.function?.arguments ?? ''];
  let call = calls.findLast((earlier) => earlier.index === (index ?? earlier.index));
  const isAnother = name && (id ? id !== call?.id : typeof index !== 'number');
  if (!call || isAnother) calls.push((call = { index, id, name: '', json: '', thinking: {} }));
  call.name ||= name;
  call.json += typeof json === 'string' ? json : JSON.stringify(json);
  keepThinking(call.thinking, piece);
}
