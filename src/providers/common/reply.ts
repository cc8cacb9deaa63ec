// Reading a streamed reply, whichever API sends it.
import { randomUUID } from 'node:crypto';
import { t } from '@vscode/l10n';
import { contextFull, ModelError } from '../../models/model';
import type { Call, ReplyBlock } from '../../schemas/model';
import { isSdkError } from './answer';
import { connectionFailed } from './errors';

/** How long to wait, after the stop reason, for the usage that may follow it. */
const USAGE_WAIT_MS = 3000;

export type Events<Event> = AsyncIterable<Event> & { controller: AbortController };

/** `stopped` once the stop reason has come, and `counted` once nothing more can. */
export type Stage = 'writing' | 'stopped' | 'counted';

/** Hands over each event. A reply is complete at its stop reason, whatever the connection does next. */
export async function follow<Event>(events: Events<Event>, take: (event: Event) => Stage): Promise<void> {
  let lastWait: NodeJS.Timeout | undefined;
  try {
    for await (const event of events) {
      const stage = take(event);
      if (stage === 'counted') return;
      if (stage === 'stopped') lastWait ??= setTimeout(() => events.controller.abort(), USAGE_WAIT_MS);
    }
  } catch (error) {
    if (!lastWait) throw isSdkError(error) || error instanceof ModelError ? error : connectionFailed(error);
  } finally {
    clearTimeout(lastWait);
  }
  // An SDK ends quietly both on an abort and on a stream that stops short.
  if (!lastWait) throw brokeOff();
}

const brokeOff = (): ModelError => new ModelError('transient', t('The model’s reply broke off.'));

/** Throws for a reply that is of no use at all. A gateway may pass on the reason of the API behind it. */
export function isCutOff(reason: string, explanation?: string | null): boolean {
  switch (reason.toLowerCase()) {
    case 'end_turn':
    case 'stop_sequence':
    case 'tool_use':
    case 'stop':
    case 'eos':
    case 'tool_calls':
    case 'function_call':
    case 'completed':
      return false;
    case 'max_tokens':
    case 'max_output_tokens':
    case 'length':
      return true;
    case 'model_context_window_exceeded':
      throw contextFull();
    case 'refusal':
    case 'content_filter':
      throw new ModelError('other', `${t('The model declined to answer.')} ${explanation ?? ''}`.trim());
    case 'error':
    case 'network_error':
    case 'insufficient_system_resource':
      throw brokeOff();
    default:
      throw new ModelError('other', t('The model stopped for a reason that Fleet does not know: {0}', reason));
  }
}

export const textBlocks = (text: string): ReplyBlock[] => (text.trim() ? [{ type: 'text', text }] : []);

/** Some servers give a call no id, or give every call the same. `taken` has those of the reply so far. */
export function toCall(given: string | undefined, name: string, json: string, taken: Set<string>): Call {
  const id = given && !taken.has(given) ? given : `call_${randomUUID().slice(-12)}`;
  taken.add(id);
  return { type: 'call', id, name, input: parseInput(json.trim() || '{}') };
}

function parseInput(json: string): Call['input'] {
  try {
    const input: unknown = JSON.parse(json);
    // Some gateways encode it a second time.
    if (typeof input === 'string') return parseInput(input);
    return input && typeof input === 'object' && !Array.isArray(input) ? (input as Call['input']) : undefined;
  } catch {
    return undefined;
  }
}
