// What Chat Completions and Responses have in common.
import type { OpenAI } from 'openai';
import { UNSEEN_IMAGE, type Listener, type ModelRequest, type PromptBlock, type Reply } from '../../models/model';
import type { Effort, ReplyBlock } from '../../schemas/model';
import type { Allows } from '../common/extras';

/** Resolves once the request is accepted. */
export type Api = (
  client: OpenAI,
  model: string,
  request: ModelRequest,
  allows: Allows,
  signal: AbortSignal,
) => Promise<{ response: Response; read(listener: Listener): Promise<Reply> }>;

export function effortOf({ messages }: ModelRequest, allows: Allows): Effort | undefined {
  const effort = messages.flatMap((message) => (message.role === 'user' && message.effort) || []).at(-1);
  return effort && allows('effort') ? effort : undefined;
}

export type Part = { text: string; shared?: boolean } | { imageUrl: string };

/** A user's message, with its tool results apart. Half an emoji, which cutting text can leave, would be refused. */
export function partsOf(
  blocks: PromptBlock[],
  allows: Allows,
): { results: { callId: string; text: string }[]; parts: Part[] } {
  const results = blocks
    .filter((block) => block.type === 'result')
    .map(({ callId, text, failed }) => ({ callId, text: `${failed ? 'Error: ' : ''}${text.toWellFormed()}` }));
  const parts = blocks
    .filter((block) => block.type !== 'result')
    .map((block): Part => {
      if (block.type === 'text') return { text: block.text.toWellFormed(), shared: block.shared };
      return allows('image', block)
        ? { imageUrl: `data:${block.mediaType};base64,${block.base64}` }
        : { text: UNSEEN_IMAGE };
    });
  return { results, parts };
}

/** A reply's text, its calls with their input as JSON, and what this API asked to have back. */
export function contentsOf<Kept>(
  blocks: ReplyBlock[],
  api: string,
): { text: string; calls: { id: string; name: string; arguments: string }[]; kept?: Kept } {
  return {
    text: blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n'),
    calls: blocks
      .filter((block) => block.type === 'call')
      .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input ?? {}) })),
    kept: blocks.filter((block) => block.type === 'opaque').find((block) => block.api === api)?.block as Kept,
  };
}
