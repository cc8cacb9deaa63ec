import { hash } from 'node:crypto';
import type { OpenAI } from 'openai';
import type { Message } from '../../models/model';
import { outputLimit, type Allows } from '../common/extras';
import { contentsOf, effortOf, partsOf, type Api, type Part } from './api';
import { gptFactsOf, isReasoningGpt } from './models';
import { readResponse, RESPONSES } from './responses-stream';

type Item = OpenAI.Responses.ResponseInputItem;

/** Responses, the only API in which OpenAI's models keep their reasoning from one tool call to the next. */
export const responses: Api = async (client, model, request, allows, signal) => {
  const effort = effortOf(request, allows);
  const hintsCache = allows('cacheHints');
  // A model that charges for writing to the cache can be told what is worth it.
  const marksCache = hintsCache && !!gptFactsOf(model)?.price?.cacheWrite;
  const tools = request.tools.map(({ name, description, inputSchema: parameters }) => ({
    type: 'function' as const,
    name,
    description,
    parameters,
    // The default would make every optional parameter a required one.
    strict: false,
  }));
  const params: OpenAI.Responses.ResponseCreateParamsStreaming = {
    model,
    stream: true,
    // The provider keeps no copy of the conversation, so the reasoning has to travel with it.
    store: false,
    include: isReasoningGpt(model) && allows('keptThinking') ? ['reasoning.encrypted_content'] : undefined,
    max_output_tokens: outputLimit(request.maxOutputTokens, allows),
    reasoning: effort && { effort },
    prompt_cache_key: hintsCache ? hash('sha1', request.system) : undefined,
    prompt_cache_options: marksCache && request.cache === 'none' ? { mode: 'explicit' } : undefined,
    instructions: request.system,
    tools: tools.length ? tools : undefined,
    input: request.messages.flatMap((message) => toItems(message, allows, marksCache)),
  };
  const { data: events, response } = await client.responses.create(params, { signal }).withResponse();
  return { response, read: (listener) => readResponse(events, listener) };
};

function toItems(message: Message, allows: Allows, marksCache: boolean): Item[] {
  if (message.role === 'user') {
    const { results, parts } = partsOf(message.blocks, allows);
    return [
      ...results.map(({ callId, text }): Item => ({ type: 'function_call_output', call_id: callId, output: text })),
      ...(parts.length ? [{ role: 'user' as const, content: parts.map((part) => toContent(part, marksCache)) }] : []),
    ];
  }
  const { text, calls, kept } = contentsOf<Item[]>(message.blocks, RESPONSES);
  if (kept && allows('thinking', kept)) return kept;
  return [
    ...(text ? [{ role: 'assistant' as const, content: text }] : []),
    ...calls.map(({ id, ...call }): Item => ({ type: 'function_call', call_id: id, ...call })),
  ];
}

function toContent(part: Part, marksCache: boolean): OpenAI.Responses.ResponseInputContent {
  if ('imageUrl' in part) return { type: 'input_image', image_url: part.imageUrl, detail: 'auto' };
  const breakpoint = marksCache && part.shared ? ({ mode: 'explicit' } as const) : undefined;
  return { type: 'input_text', text: part.text, prompt_cache_breakpoint: breakpoint };
}
