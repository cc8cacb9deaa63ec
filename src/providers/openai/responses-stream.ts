import type { OpenAI } from 'openai';
import { NO_USAGE } from '../../models/ledger';
import type { Listener, Reply } from '../../models/model';
import { usageFrom } from '../../models/whole-prompt-usage';
import type { ReplyBlock } from '../../schemas/model';
import { failureWith } from '../common/answer';
import { follow, isCutOff, textBlocks, toCall, type Events } from '../common/reply';

export const RESPONSES = 'responses';

type Item = OpenAI.Responses.ResponseOutputItem;

export async function readResponse(
  events: Events<OpenAI.Responses.ResponseStreamEvent>,
  listener: Listener,
): Promise<Reply> {
  const streamed: Item[] = [];
  let ending: OpenAI.Responses.Response | undefined;

  await follow(events, (event) => {
    switch (event.type) {
      case 'error':
        throw failureWith({ code: event.code, message: event.message });
      case 'response.created':
        listener.onUsage(NO_USAGE);
        break;
      case 'response.output_text.delta':
        listener.onText(event.delta);
        break;
      case 'response.output_item.done':
        streamed.push(event.item);
        break;
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        ending = event.response;
    }
    return ending ? 'counted' : 'writing';
  });

  const { usage, error, output, status = 'completed', incomplete_details: incomplete } = ending!;
  if (usage) listener.onUsage(usageFrom(usage), true);
  if (error) throw failureWith(error);
  // Some gateways send the items only as each ends, and others only here.
  const items = output?.length ? output : streamed;
  const refusal = items.flatMap(contentOf).find((part) => part.type === 'refusal')?.refusal;
  const cutOff = isCutOff(refusal ? 'refusal' : (incomplete?.reason ?? status), refusal);
  const callIds = new Set<string>();
  const blocks = items.flatMap((item) => toBlocks(item, callIds));

  // Reasoning is accepted back only with the very items that followed it, so all are kept, if all are sound.
  const calls = blocks.filter((block) => block.type === 'call');
  const isSound =
    !cutOff && calls.every(({ id, input }) => input && items.some((item) => 'call_id' in item && item.call_id === id));
  const hasThought = items.some(({ type }) => type === 'reasoning');
  return {
    cutOff,
    blocks: isSound && hasThought ? [{ type: 'opaque', api: RESPONSES, block: items }, ...blocks] : blocks,
  };
}

const contentOf = (item: Item): OpenAI.Responses.ResponseOutputMessage['content'] =>
  item.type === 'message' ? item.content : [];

const toBlocks = (item: Item, callIds: Set<string>): ReplyBlock[] =>
  item.type === 'function_call'
    ? [toCall(item.call_id, item.name, item.arguments, callIds)]
    : contentOf(item).flatMap((part) => (part.type === 'output_text' ? textBlocks(part.text) : []));
