import type { Message, PromptBlock } from '../models/model';
import type { Agent } from '../runs/state';
import type { Prompt } from '../schemas/events';
import type { Effort } from '../schemas/model';

/** An agent's history as the log has it. Later events only ever add to its end, so a provider's cache holds. */
export function conversationOf({ history }: Agent): Message[] {
  const messages: Message[] = [];
  const unanswered = new Set<string>();

  const add = (blocks: PromptBlock[], effort?: Effort): void => {
    const last = messages.at(-1);
    if (last?.role !== 'user') return void messages.push({ role: 'user', blocks, effort });
    last.blocks.push(...blocks);
    last.effort = effort ?? last.effort;
  };
  // A provider refuses a history with a call that has no result, which a stop or a crash leaves.
  const closeCalls = (): void => {
    for (const callId of unanswered)
      add([{ type: 'result', callId, text: 'Stopped before it finished.', failed: true }]);
    unanswered.clear();
  };

  for (const event of history) {
    if (event.type === 'called' && unanswered.delete(event.callId)) {
      add([{ type: 'result', callId: event.callId, text: event.text, failed: event.failed }]);
    } else if (event.type === 'told' && (event.text || event.images?.length)) {
      closeCalls();
      add(promptOf(event), event.effort);
    } else if (event.type === 'replied' && event.blocks.some((block) => block.type !== 'opaque')) {
      messages.push({ role: 'assistant', blocks: event.blocks });
      for (const block of event.blocks) if (block.type === 'call') unanswered.add(block.id);
    }
  }
  closeCalls();
  return messages;
}

function promptOf({ shared, text, images = [] }: Prompt): PromptBlock[] {
  return [
    ...(shared ? [{ type: 'text', text: shared, shared: true } as const] : []),
    ...images.map((image) => ({ type: 'image', ...image }) as const),
    ...(text ? [{ type: 'text', text } as const] : []),
  ];
}
