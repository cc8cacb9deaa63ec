import type { Anthropic } from '@anthropic-ai/sdk';
import { t } from '@vscode/l10n';
import { contextFull, ModelError, type Listener, type Reply } from '../../models/model';
import type { ReplyBlock } from '../../schemas/model';
import { toUsage, updateCounts, type Counts } from './usage';

interface Arriving {
  block: Anthropic.ContentBlock;
  json: string;
}

/** Collects a reply. The SDK's own collector would pass off half a tool call as a whole one. */
export async function readStream(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  listener: Listener,
): Promise<Reply> {
  const arriving: Arriving[] = [];
  let counts: Counts = {};
  let ending: Anthropic.RawMessageDeltaEvent['delta'] | undefined;
  let isWhole = false;
  const count = (update: object | undefined): void => {
    counts = updateCounts(counts, update);
    listener.onUsage(toUsage(counts), !!ending);
  };

  for await (const event of events) {
    if (event.type === 'message_start') count(event.message.usage);
    if (event.type === 'content_block_start') arriving[event.index] = { block: event.content_block, json: '' };
    if (event.type === 'content_block_delta') extend(arriving[event.index]!, event.delta, listener);
    if (event.type === 'message_delta') {
      ending = event.delta;
      count(event.usage);
    }
    isWhole ||= event.type === 'message_stop';
  }
  // The SDK ends quietly both on an abort and on a stream that stops short.
  if (!isWhole || !ending) throw new ModelError('transient', t('The model’s reply broke off.'));
  const cutOff = isCutOff(ending);
  // Anthropic signs a block as it ends, and refuses one that was cut off. Others sign none, and need theirs back.
  const last = arriving.at(-1)?.block;
  if (cutOff && last?.type === 'thinking' && !last.signature) arriving.pop();
  return { cutOff, blocks: arriving.flatMap(toBlock) };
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

/** Throws for a reply that is of no use at all. */
function isCutOff({ stop_reason: reason, stop_details: details }: Anthropic.RawMessageDeltaEvent['delta']): boolean {
  switch (reason) {
    case 'end_turn':
    case 'stop_sequence':
    case 'tool_use':
      return false;
    case 'max_tokens':
      return true;
    case 'model_context_window_exceeded':
      throw contextFull();
    case 'refusal':
      throw new ModelError('other', `${t('The model declined to answer.')} ${details?.explanation ?? ''}`.trim());
    default:
      throw new ModelError('other', t('The model stopped for a reason that Fleet does not know: {0}', String(reason)));
  }
}

function toBlock({ block, json }: Arriving): ReplyBlock[] {
  if (block.type === 'text') return block.text.trim() ? [{ type: 'text', text: block.text }] : [];
  if (block.type === 'tool_use')
    return [{ type: 'call', id: block.id, name: block.name, input: parseInput(json || JSON.stringify(block.input)) }];
  return [{ type: 'opaque', block }];
}

function parseInput(json: string): Record<string, unknown> | undefined {
  try {
    return json.trimStart().startsWith('{') ? (JSON.parse(json) as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
