import * as z from 'zod';
import { refuseIf } from '../errors';
import { newId } from '../reply';
import {
  dataUrl,
  definition,
  effort,
  object,
  parsed,
  pieces,
  resultTurn,
  textBlock,
  thoughtBefore,
  typed,
  useBlock,
} from './common';

const explicit = object({ mode: z.literal('explicit') }).optional();
const replayed = { id: z.string().optional(), status: z.string().optional() };
const part = z.union([
  typed('input_text', { text: z.string(), prompt_cache_breakpoint: explicit }),
  typed('input_image', { image_url: dataUrl, detail: z.enum(['auto', 'low', 'high']) }),
]);

const schema = object({
  model: z.string(),
  stream: z.literal(true),
  store: z.literal(false),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  max_output_tokens: z.int().min(16),
  reasoning: object({ effort }).optional(),
  prompt_cache_key: z.string().max(64).optional(),
  prompt_cache_options: explicit,
  instructions: z.string(),
  tools: z.array(typed('function', { ...definition, strict: z.literal(false) })).optional(),
  input: z.array(
    z.union([
      object({ role: z.literal('user'), content: z.array(part).min(1) }),
      object({ role: z.literal('assistant'), content: z.string() }),
      typed('message', {
        ...replayed,
        role: z.literal('assistant'),
        content: z.array(typed('output_text', { text: z.string(), annotations: z.array(z.never()) })),
      }),
      typed('reasoning', { id: z.string(), summary: z.array(z.never()), encrypted_content: z.string().optional() }),
      typed('function_call', { ...replayed, call_id: z.string().max(64), name: z.string(), arguments: z.string() }),
      typed('function_call_output', { call_id: z.string(), output: z.string() }),
    ]),
  ),
});

function toTurn(item) {
  if (item.type === 'function_call_output') return resultTurn(item.call_id, item.output);
  if (item.type === 'function_call')
    return { role: 'assistant', content: [useBlock(item.call_id, item.name, item.arguments)] };
  const parts = typeof item.content === 'string' ? [{ text: item.content }] : item.content;
  return { role: item.role, content: parts.map((each) => ('text' in each ? textBlock(each.text) : each)) };
}

/** Responses, with nothing stored. */
export const responses = {
  read(body) {
    const { input, instructions, tools, max_output_tokens, reasoning } = parsed(schema, body);
    input.forEach(({ type, id, encrypted_content }, index) => {
      if (type !== 'reasoning') return;
      refuseIf(!encrypted_content, `Item '${id}' not found. Items are not persisted when store is false.`, 404);
      refuseIf(
        encrypted_content !== thoughtBefore(input[index + 1]?.id ?? ''),
        `Item '${id}' of type 'reasoning' was provided without its required following item.`,
      );
    });
    const messages = input.filter(({ type }) => type !== 'reasoning').map(toTurn);
    return { system: instructions, tools, messages, max_tokens: max_output_tokens, effort: reasoning?.effort };
  },

  write({ text, calls, stopReason, counts }, body) {
    const content = [{ type: 'output_text', text, annotations: [] }];
    const said = [
      ...(text ? [{ type: 'message', id: newId('msg'), status: 'completed', role: 'assistant', content }] : []),
      ...calls.map(({ id, name, json }) => ({
        type: 'function_call',
        id: newId('fc'),
        status: 'completed',
        call_id: id,
        name,
        arguments: json,
      })),
    ];
    const encrypted_content = body.include && thoughtBefore(said[0]?.id ?? '');
    const output = [{ type: 'reasoning', id: newId('rs'), summary: [], encrypted_content }, ...said];
    const reason = { max_tokens: 'max_output_tokens', refusal: 'content_filter' }[stopReason];
    const status = reason ? 'incomplete' : 'completed';
    const usage = {
      input_tokens: counts.prompt,
      input_tokens_details: { cached_tokens: counts.cached, cache_write_tokens: counts.written },
      output_tokens: counts.output,
      total_tokens: counts.prompt + counts.output,
    };
    return {
      content: [
        { type: 'response.created', response: { status: 'in_progress', output: [] } },
        ...output.flatMap((item, output_index) => [
          ...pieces(item.content ? text : '').map((delta) => ({ type: 'response.output_text.delta', delta })),
          ...pieces(item.arguments ?? '').map((delta) => ({ type: 'response.function_call_arguments.delta', delta })),
          { type: 'response.output_item.done', output_index, item },
        ]),
      ],
      stop: {
        type: `response.${status}`,
        response: { status, output, usage, error: null, incomplete_details: reason ? { reason } : null },
      },
      after: [],
    };
  },

  errorEvent: { type: 'error', code: 'server_error', message: 'Overloaded' },
};
