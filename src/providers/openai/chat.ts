import type { OpenAI } from 'openai';
import type { Message } from '../../models/model';
import { outputLimit, type Allows } from '../common/extras';
import { contentsOf, effortOf, partsOf, type Api, type Part } from './api';
import { CHAT, readChat, type Thinking } from './chat-stream';
import { isReasoningGpt } from './models';

/** Chat Completions, which nearly every server speaks. */
export const chat: Api = async (client, model, request, allows, signal) => {
  // OpenAI says so when it wants the newer name. Others ignore that name, and the budget would not hold.
  const limitName = !isReasoningGpt(model) && allows('olderLimitName') ? 'max_tokens' : 'max_completion_tokens';
  const tools = request.tools.map(({ name, description, inputSchema: parameters }) => ({
    type: 'function' as const,
    function: { name, description, parameters },
  }));
  const params: OpenAI.ChatCompletionCreateParamsStreaming = {
    model,
    stream: true,
    stream_options: allows('usage') ? { include_usage: true } : undefined,
    [limitName]: outputLimit(request.maxOutputTokens, allows),
    reasoning_effort: effortOf(request, allows),
    tools: tools.length ? tools : undefined,
    messages: [
      { role: 'system', content: request.system },
      ...request.messages.flatMap((message) => toMessages(message, allows)),
    ],
  };
  const { data: events, response } = await client.chat.completions.create(params, { signal }).withResponse();
  return { response, read: (listener) => readChat(events, listener) };
};

function toMessages(message: Message, allows: Allows): OpenAI.ChatCompletionMessageParam[] {
  if (message.role === 'user') {
    const { results, parts } = partsOf(message.blocks, allows);
    return [
      ...results.map(({ callId, text }) => ({ role: 'tool' as const, tool_call_id: callId, content: text })),
      ...(parts.length ? [{ role: 'user' as const, content: toContent(parts) }] : []),
    ];
  }
  const { text, calls, kept } = contentsOf<Thinking>(message.blocks, CHAT);
  const thinking = kept && allows('thinking') ? kept : undefined;
  const toolCalls = calls.map(({ id, ...call }, index) => ({
    id,
    type: 'function' as const,
    function: call,
    ...thinking?.ofCalls[index],
  }));
  return [
    {
      role: 'assistant',
      content: text || null,
      tool_calls: calls.length ? toolCalls : undefined,
      ...thinking?.ofMessage,
    },
  ];
}

/** A server for text alone may take nothing but a string. */
const toContent = (parts: Part[]): OpenAI.ChatCompletionUserMessageParam['content'] =>
  parts.every((part) => 'text' in part)
    ? parts.map(({ text }) => text).join('\n\n')
    : parts.map((part) =>
        'text' in part ? { type: 'text', text: part.text } : { type: 'image_url', image_url: { url: part.imageUrl } },
      );
