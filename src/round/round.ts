import { ModelError } from '../models/model';
import { messageOf } from '../refusal';
import type { RunLog } from '../runs/log';
import { Thread } from '../runs/thread';
import type { Fields } from '../schemas/events';

export type Ending = Fields<'roundEnded'>;

/** Ends a round from wherever it is, as the reason of its abort signal. */
class EarlyEnding extends Error {
  constructor(readonly ending: Ending) {
    super(ending.cause ?? ending.outcome);
  }
}

export function endingFor(error: unknown): Ending {
  if (error instanceof EarlyEnding) return error.ending;
  const isFull = error instanceof ModelError && error.kind === 'contextFull';
  return { outcome: isFull ? 'contextFull' : 'failed', cause: messageOf(error) };
}

/** One stretch of work, from the user's word to an outcome, and how to stop it or a part of it. */
export class Round {
  readonly thread: Thread;
  private readonly whole = new AbortController();
  private readonly parts = new Map<string, AbortController>();

  constructor(log: RunLog) {
    this.thread = new Thread(log, String(log.state.round), this.whole.signal);
  }

  /** Returns the error for the caller to throw. */
  stop(ending: Ending = { outcome: 'stopped' }): Error {
    const reason = new EarlyEnding(ending);
    this.whole.abort(reason);
    return reason;
  }

  /** The signal of a part that the user can stop by itself: a worker, or the whole suite. */
  partSignal(name: string): AbortSignal {
    const controller = this.part(name);
    // A stop counts once: a worker can be put to work again.
    if (controller.signal.aborted) this.parts.delete(name);
    else controller.signal.addEventListener('abort', () => this.parts.delete(name));
    return AbortSignal.any([this.whole.signal, controller.signal]);
  }

  /** Also stops a part that is still waiting to start. */
  stopPart(name: string): void {
    this.part(name).abort();
  }

  private part(name: string): AbortController {
    if (!this.parts.has(name)) this.parts.set(name, new AbortController());
    return this.parts.get(name)!;
  }
}
