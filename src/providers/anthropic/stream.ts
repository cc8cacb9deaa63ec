import type { Anthropic } from '@anthropic-ai/sdk';
import type { Listener, Reply } from '../../models/model';
import type { ReplyBlock } from '../../schemas/model';
import { follow, isCutOff, textBlocks, toCall, type Events } from '../common/reply';
import { toUsage, updateCounts, type Counts } from './usage';

interface Arriving {
  block: Anthropic.ContentBlock;
  json: string;
}

/** Collects a reply. The SDK's own collector would pass off half a tool call as a whole one. */
export async function readStream(events: Events<Anthropic.RawMessageStreamEvent>, listener: Listener): Promise<Reply> {
  const arriving: Arriving[] = [];
  let counts: Counts = {};
  let ending: Anthropic.RawMessageDeltaEvent['delta'] | undefined;
  const count = (update: object | undefined): void => {
    counts = updateCounts(counts, update);
    listener.onUsage(toUsage(counts), !!ending);
  };

  await follow(events, (event) => {
    if (event.type === 'message_start') count(event.message.usage);
    if (event.type === 'content_block_start') arriving[event.index] = { block: event.content_block, json: '' };
    if (event.type === 'content_block_delta') extend(arriving[event.index]!, event.delta, listener);
    if (event.type === 'message_delta') {
      if (event.delta?.stop_reason) ending = event.delta;
      count(event.usage);
    }
    if (!ending) return 'writing';
    return event.type === 'message_stop' ? 'counted' : 'stopped';
  });
  const cutOff = isCutOff(ending!.stop_reason!, ending!.stop_details?.explanation);
  // Anthropic signs a block as it ends, and refuses one that was cut off. Others sign none, and need theirs back.
  const last = arriving.at(-1)?.block;
  if (cutOff && last?.type === 'thinking' && !last.signature) arriving.pop();
  const callIds = new Set<string>();
  return { cutOff, blocks: arriving.flatMap((each) => toBlocks(each, callIds)) };
}

function extend(arriving: Arriving, delta: Anthropic.RawContentBlockDelta, listener: Listener): void {
  const { block } = arriving;
  if (delta.type === 'input_json_delta') arriving.json += delta.partial_json;
  if (delta.type === 'thinking_delta' && block.type === 'thinking') block.thinking += delta.thinking;
  if (delta.type === 'signature_delta' && block.type === 'thinking') block.signature = delta.signature;
  if (delta.type === 'text_delta' && block.type === 'text') {
    block.text += delta.text;
    listener.onText(delta.text);
  }
}

function toBlocks({ block, json }: Arriving, callIds: Set<string>): ReplyBlock[] {
  if (block.type === 'text') return textBlocks(block.text);
  if (block.type === 'tool_use')
    return [toCall(block.id, block.name, json || JSON.stringify(block.input ?? {}), callIds)];
  return [{ type: 'opaque', block }];
}
