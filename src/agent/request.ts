import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from '../models/model';
import { costOf, estimateMessages, estimateTokens, promptTokens } from '../models/prices';
import { messageOf } from '../refusal';
import type { RunLog } from '../runs/log';
import type { Thread } from '../runs/thread';
import type { Fields } from '../schemas/events';
import type { ModelInfo, Usage } from '../schemas/model';
import { conversationOf } from './conversation';
import type { Surroundings } from './surroundings';

const RETRIES = 5;
/** A longer wait than this is the user's to decide on. */
const MAX_WAIT_SECONDS = 300;
/** Bounds what a reply that broke off can have written, which the provider bills and never reports. */
const FASTEST_TOKENS_PER_SECOND = 200;

export interface RequestOptions {
  outputTokens: number;
  /** No further request is expected, so caching this one would only cost more. */
  isLast?: boolean;
  /** The turn is spent on another agent's question, so what the user has typed waits for the next. */
  isAside?: boolean;
  /** The provider has begun to answer, so what it cached can now be read by others. */
  onStart?(): void;
}

export function modelOf(log: RunLog, agent: string): ModelInfo {
  const isOwn = (event: { agent: string }): boolean => event.agent === agent;
  return (log.all('modelChanged').findLast(isOwn) ?? log.all('joined').find(isOwn))!.model;
}

/** Gets an agent's next reply. What can pass is retried, and the rest is put to the user. */
export async function request(
  around: Surroundings,
  thread: Thread,
  agent: string,
  options: RequestOptions,
): Promise<Fields<'replied'>> {
  const { log, signal } = thread;
  for (let failures = 0; ;) {
    const model = modelOf(log, agent);
    const wait = (around.notBefore.get(model.id) ?? 0) - Date.now();
    // A timer can fire a moment early, and the provider's wait is a minimum.
    if (wait > 0) await sleep(wait + 5, undefined, { signal });

    if (!options.isAside) around.deliverMail(agent);
    const { system, tools } = log.all('joined').find((event) => event.agent === agent)!;
    const prompt = { system, tools, messages: conversationOf(log, agent) };
    const inputTokens = estimateTokens(system + JSON.stringify(tools)) + estimateMessages(prompt.messages);
    const reservation = await around.reserve(thread, model, inputTokens, options.outputTokens);
    const sentAt = Date.now();
    let usage: Usage | undefined;
    let whole = true;
    const bill = (): { usage?: Usage; usd?: number } => ({
      usage,
      // An endpoint that counts no prompt has not said what the request cost.
      usd: usage && model.price && promptTokens(usage) ? costOf(usage, model.price) : undefined,
    });

    let failure: ModelError;
    try {
      signal.throwIfAborted();
      log.append('requested', { agent });
      const reply = await around.models.send(
        model.id,
        { ...prompt, maxOutputTokens: reservation.outputTokens, cache: options.isLast ? 'none' : around.cache },
        {
          signal,
          onText: (text) => around.showWriting(agent, text),
          onUsage(soFar, isFinal = false) {
            [usage, whole] = [soFar, isFinal];
            options.onStart?.();
          },
        },
      );
      whole = true;
      return { agent, ...reply, ...bill() };
    } catch (error) {
      failure = error instanceof ModelError ? error : new ModelError('other', messageOf(error));
      failure.message = around.mask(failure.message);
      const seconds = Math.max(failure.retryAfterSeconds ?? 0, 2 ** failures);
      const passes =
        !signal.aborted && failure.kind === 'transient' && failures++ < RETRIES && seconds <= MAX_WAIT_SECONDS;
      const retryAt = passes ? Date.now() + seconds * 1000 : undefined;
      log.append('requestFailed', {
        agent,
        cause: failure.message,
        retryAt,
        whole: whole && !signal.aborted,
        ...bill(),
      });
      if (retryAt) {
        around.notBefore.set(model.id, Math.max(retryAt, around.notBefore.get(model.id) ?? 0));
        continue;
      }
    } finally {
      around.showWriting(agent, undefined);
      const unknownTokens = whole ? 0 : ((Date.now() - sentAt) / 1000) * FASTEST_TOKENS_PER_SECOND;
      // Not before the reply's cost is in the log, or another request could take the same money.
      setImmediate(() => reservation.release(unknownTokens));
    }

    signal.throwIfAborted();
    if (!(await around.recover(thread, agent, failure))) throw failure;
    failures = 0;
  }
}
