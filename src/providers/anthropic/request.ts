import type { Anthropic } from '@anthropic-ai/sdk';
import { UNSEEN_IMAGE, type ModelRequest, type PromptBlock } from '../../models/model';
import type { Effort, ReplyBlock } from '../../schemas/model';
import { outputLimit, type Allows } from '../common/extras';

/** Lets effort change in mid-conversation. Changing the request's own effort would lose the cached history. */
const EFFORT_BETA = 'mid-conversation-output-config-2026-07-01';

type Mark = Anthropic.CacheControlEphemeral;
type Block = Anthropic.ContentBlockParam & { cache_control?: Mark | null };

export function toParams(
  model: string,
  request: ModelRequest,
  allows: Allows,
): { params: Anthropic.MessageCreateParamsStreaming; headers: Record<string, string> } {
  const mark: Mark = { type: 'ephemeral', ttl: request.cache === 'long' && allows('longCache') ? '1h' : undefined };
  const efforts = request.messages.flatMap((message) => (message.role === 'user' && message.effort) || []);
  const hasEffort = efforts.length > 0 && allows('effort');
  const byMessage = hasEffort && new Set(efforts).size > 1 && allows('effortByMessage');
  const messages: Anthropic.MessageParam[] = [];

  let effort = efforts[0];
  for (const message of request.messages) {
    if (message.role === 'assistant') {
      messages.push({ role: 'assistant', content: message.blocks.flatMap((block) => fromReply(block, allows)) });
      continue;
    }
    const content = message.blocks.map((block) => fromPrompt(block, mark, allows));
    if (message === request.messages.at(-1) && request.cache !== 'none') content.at(-1)!.cache_control = mark;
    messages.push({ role: 'user', content });
    if (byMessage && message.effort && message.effort !== effort) messages.push(changeTo((effort = message.effort)));
  }

  const tools = request.tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema as Anthropic.Tool.InputSchema,
  }));
  return {
    params: {
      model,
      max_tokens: outputLimit(request.maxOutputTokens, allows),
      stream: true,
      system: [{ type: 'text', text: request.system, cache_control: mark }],
      messages,
      tools: tools.length ? tools : undefined,
      output_config: hasEffort ? { effort: efforts.at(byMessage ? 0 : -1) } : undefined,
    },
    headers: byMessage ? { 'anthropic-beta': EFFORT_BETA } : {},
  };
}

const changeTo = (effort: Effort): Anthropic.MessageParam =>
  ({ role: 'system', content: [], output_config: { effort } }) as Anthropic.MessageParam;

/** Cutting text to a length can leave half an emoji, for which the API refuses the whole request. */
function fromPrompt(block: PromptBlock, mark: Mark, allows: Allows): Block {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text.toWellFormed(), cache_control: block.shared ? mark : undefined };
    case 'image':
      return allows('image', block)
        ? { type: 'image', source: { type: 'base64', media_type: block.mediaType, data: block.base64 } }
        : { type: 'text', text: UNSEEN_IMAGE };
    case 'result':
      return {
        type: 'tool_result',
        tool_use_id: block.callId,
        content: block.text.toWellFormed(),
        is_error: block.failed || undefined,
      };
  }
}

function fromReply(block: ReplyBlock, allows: Allows): Block[] {
  switch (block.type) {
    case 'text':
      return [block];
    case 'call':
      return [{ type: 'tool_use', id: block.id, name: block.name, input: block.input ?? {} }];
    case 'opaque':
      return !block.api && allows('thinking', block) ? [block.block as Block] : [];
  }
}
