import * as z from 'zod';
import { refuseIf } from '../errors';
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

const role = (name, shape) => object({ role: z.literal(name), ...shape });
const part = z.union([
  typed('text', { text: z.string() }),
  typed('image_url', { image_url: object({ url: dataUrl }) }),
]);
const call = typed('function', {
  id: z.string().min(1),
  function: object({ name: z.string(), arguments: z.string() }),
});

const schema = object({
  model: z.string(),
  stream: z.literal(true),
  stream_options: object({ include_usage: z.boolean() }).optional(),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  reasoning_effort: effort.optional(),
  tools: z
    .array(typed('function', { function: object(definition) }))
    .min(1)
    .optional(),
  messages: z.array(
    z.discriminatedUnion('role', [
      role('system', { content: z.string() }),
      role('user', { content: z.union([z.string(), z.array(part).min(1)]) }),
      role('tool', { tool_call_id: z.string(), content: z.string() }),
      role('assistant', {
        content: z.string().nullable(),
        tool_calls: z.array(call).min(1).optional(),
        reasoning_content: z.string().optional(),
      }),
    ]),
  ),
});

function toTurn({ role, content, tool_call_id, tool_calls = [] }) {
  if (role === 'tool') return resultTurn(tool_call_id, content);
  const calls = tool_calls.map(({ id, function: call }) => useBlock(id, call.name, call.arguments));
  return { role, content: Array.isArray(content) ? content : [...(content ? [textBlock(content)] : []), ...calls] };
}

/** Chat Completions. A GPT is served as OpenAI serves it, and any other model as DeepSeek does, with its reasoning. */
export const chat = {
  read(body, model) {
    const { messages, max_tokens, max_completion_tokens, reasoning_effort, tools } = parsed(schema, body);
    refuseIf(
      model.isGpt && max_tokens,
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    );
    refuseIf(
      model.toolsNeedResponses && tools && reasoning_effort,
      `Function tools with reasoning_effort are not supported for ${model.id} in /v1/chat/completions. Please use /v1/responses instead.`,
    );
    for (const { role, content, tool_calls, reasoning_content } of messages) {
      refuseIf(role === 'assistant' && !content && !tool_calls, 'An assistant message needs content or tool_calls.');
      refuseIf(
        tool_calls && !model.isGpt && reasoning_content !== thoughtBefore(tool_calls[0].id),
        'The reasoning_content in the thinking mode must be passed back to the API.',
      );
    }
    return {
      system: messages[0].content,
      tools: tools?.map((tool) => tool.function),
      messages: messages.slice(1).map(toTurn),
      max_tokens: model.isGpt ? max_completion_tokens : max_tokens,
      effort: reasoning_effort,
    };
  },

  write({ text, calls, stopReason, counts }, body, model) {
    const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }], usage: null });
    const thought = model.isGpt ? '' : thoughtBefore(calls[0]?.id ?? text);
    const reason = { max_tokens: 'length', refusal: 'content_filter' }[stopReason];
    const usage = {
      prompt_tokens: counts.prompt,
      prompt_tokens_details: { cached_tokens: counts.cached, cache_write_tokens: counts.written },
      completion_tokens: counts.output,
      total_tokens: counts.prompt + counts.output,
    };
    return {
      content: [
        chunk({ role: 'assistant', content: '', refusal: null }),
        ...pieces(thought).map((reasoning_content) => chunk({ content: null, reasoning_content })),
        ...pieces(text).map((content) => chunk({ content })),
        ...calls.flatMap(({ id, name, json }, index) => [
          chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
          ...pieces(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
        ]),
      ],
      stop: chunk({}, reason ?? (calls.length ? 'tool_calls' : 'stop')),
      after: [...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []), '[DONE]'],
    };
  },

  errorEvent: { error: { message: 'Overloaded', type: 'server_error' } },
};
