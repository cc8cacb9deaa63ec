import { setTimeout as sleep } from 'node:timers/promises';
import type { Catalogue } from '../models/catalogue';
import { ModelError, type Message, type ModelRequest } from '../models/model';
import { costOf, estimateMessages, estimateTokens, promptTokens } from '../models/prices';
import { messageOf } from '../refusal';
import type { RunLog } from '../runs/log';
import type { Agent, RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import type { Fields } from '../schemas/events';
import type { ModelInfo, Usage } from '../schemas/model';
import { conversationOf } from './conversation';

const RETRIES = 5;
/** A longer wait than this is the user's to decide on. */
const MAX_WAIT_SECONDS = 300;
/** Bounds what a reply that broke off can have written, which the provider bills and never reports. */
const FASTEST_TOKENS_PER_SECOND = 200;
/** A command this slow, run a few times, outlasts the provider's usual five minutes of cache. */
const SLOW_COMMAND_SECONDS = 100;

export interface Reservation {
  /** The output limit that the money covers, which may be less than was asked for. */
  outputTokens: number;
  /** Output that may have been billed without being reported stays set aside. */
  release(unknownOutputTokens: number): void;
}

/** What the loop needs from the run around it. */
export interface AgentRuntime {
  models: Catalogue;
  /** When each rate-limited model may be called again. All agents share it, so they slow down together. */
  notBefore: Map<string, number>;
  mask: (text: string) => string;
  budget: {
    reserve(thread: Thread, model: ModelInfo, inputTokens: number, outputTokens: number): Promise<Reservation>;
  };
  /** Pauses on a failure that is not transient. True means try again. */
  recovery: { recover(thread: Thread, agent: Agent, error: ModelError): Promise<boolean> };
  /** The next piece of what an agent is writing, or undefined when it has finished. */
  progress: { showWriting(agent: string, text: string | undefined): void };
}

export interface RequestOptions {
  outputTokens: number;
  /** No further request is expected, so caching this one would only cost more. */
  isLast?: boolean;
  /** The turn is spent on another agent's question, so what the user has typed waits for the next. */
  isAside?: boolean;
  /** The provider has begun to answer, so what it cached can now be read by others. */
  onStart?(): void;
}

export const cacheFor = (state: RunState): ModelRequest['cache'] =>
  state.longestCommandSeconds > SLOW_COMMAND_SECONDS ? 'long' : 'short';

/** Gets an agent's next reply. A transient failure is retried, and the rest is put to the user. */
export async function request(
  runtime: AgentRuntime,
  thread: Thread,
  agent: string,
  options: RequestOptions,
): Promise<Fields<'replied'>> {
  const { log, state, signal } = thread;
  for (let failures = 0; ;) {
    const { role, model, system, tools } = state.agent(agent);
    const wait = (runtime.notBefore.get(model.id) ?? 0) - Date.now();
    // A timer can fire a moment early, and the provider's wait is a minimum.
    if (wait > 0) await sleep(wait + 5, undefined, { signal });

    if (role === 'brain' && !options.isAside) deliverMail(log, agent, runtime.mask);
    const messages = conversationOf(state.agent(agent));
    const isLikelyLast = role === 'brain' && expectsSpec(state, messages);
    const prompt = { system, tools, messages: isLikelyLast ? withSharedOpening(messages) : messages };
    const cache = options.isLast || isLikelyLast ? 'none' : cacheFor(state);
    const inputTokens = estimateTokens(system + JSON.stringify(tools)) + estimateMessages(prompt.messages);
    const reservation = await runtime.budget.reserve(thread, model, inputTokens, options.outputTokens);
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
      const reply = await runtime.models.send(
        model.id,
        { ...prompt, maxOutputTokens: reservation.outputTokens, cache },
        {
          signal,
          agent,
          onText: (text) => runtime.progress.showWriting(agent, text),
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
      failure.message = runtime.mask(failure.message);
      const seconds = Math.max(failure.retryAfterSeconds ?? 0, 2 ** failures);
      const retries =
        !signal.aborted && failure.kind === 'transient' && failures++ < RETRIES && seconds <= MAX_WAIT_SECONDS;
      const retryAt = retries ? Date.now() + seconds * 1000 : undefined;
      log.append('requestFailed', {
        agent,
        cause: failure.message,
        retryAt,
        whole: whole && !signal.aborted,
        ...bill(),
      });
      if (retryAt) {
        runtime.notBefore.set(model.id, Math.max(retryAt, runtime.notBefore.get(model.id) ?? 0));
        continue;
      }
    } finally {
      runtime.progress.showWriting(agent, undefined);
      const unknownTokens = whole ? 0 : ((Date.now() - sentAt) / 1000) * FASTEST_TOKENS_PER_SECOND;
      // Not before the reply's cost is in the log, or another request could take the same money.
      setImmediate(() => reservation.release(unknownTokens));
    }

    signal.throwIfAborted();
    if (!(await runtime.recovery.recover(thread, state.agent(agent), failure))) throw failure;
    failures = 0;
  }
}

/**
 * Whether the brain has had its first read, and is so likely to deliver that caching it would lose money. The short cache
 * pays if one diagnosis in five goes on: one in ten does where the failure's path is known. The long one needs one in two.
 */
function expectsSpec(state: RunState, messages: Message[]): boolean {
  const calls = messages[1]?.blocks.flatMap((block) => (block.type === 'call' ? block.name : [])) ?? [];
  const hasJustRead = messages.length === 3 && calls.includes('read') && !calls.includes('run');
  return state.task.mode === 'fix' && hasJustRead && (!!state.evidence?.evidence.ran || cacheFor(state) === 'long');
}

/** A request that caches nothing of its own still reads what the first one cached. */
function withSharedOpening(messages: Message[]): Message[] {
  const [opening] = messages;
  const last = opening?.role === 'user' ? opening.blocks.at(-1) : undefined;
  if (opening?.role !== 'user' || last?.type !== 'text') return messages;
  return messages.with(0, { ...opening, blocks: opening.blocks.with(-1, { ...last, shared: true }) });
}

/** Puts what the user has typed into the brain's history. */
function deliverMail(log: RunLog, agent: string, mask: AgentRuntime['mask']): void {
  const { unheard, userSaid } = log.state;
  if (!unheard.length) return;
  const text = mask(unheard.map((message) => `The user says: ${message.text}`).join('\n\n'));
  log.append('told', { agent, text, images: unheard.flatMap(({ images }) => images ?? []), heard: userSaid.length });
}
