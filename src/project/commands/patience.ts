// How long a command is waited for.
import { setTimeout as sleep } from 'node:timers/promises';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Each question is asked while the command runs on, and its signal aborts when it no longer needs an answer. */
export interface Patience {
  timeLimitSeconds: number;
  /** Asked at the limit. True grants as long again. */
  extend?: (signal: AbortSignal) => Promise<boolean>;
  /** Asked when it has printed nothing for so long, and then for twice as long each time. True ends it. */
  silence?: { seconds: number; isStuck(seconds: number, signal: AbortSignal): Promise<boolean> };
  /** Called just before it is ended for either reason. */
  lastLook?: () => Promise<unknown>;
}

/** A command's own time, which stands still while a question is open. */
export class CommandClock {
  private started = performance.now();
  private lastOutput = 0;
  private onOutput?: AbortController;

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  noteOutput(): void {
    this.lastOutput = this.seconds;
    this.onOutput?.abort();
  }

  /** Resolves, with the command's own time, when it is to be ended. */
  async runOut({ timeLimitSeconds, extend, silence, lastLook }: Patience, signal: AbortSignal): Promise<number> {
    let [limit, quiet] = [timeLimitSeconds, silence?.seconds ?? Infinity];
    for (;;) {
      const left = Math.min(limit, this.lastOutput + quiet) - this.seconds;
      if (left > 0) await sleep(Math.min(left * 1000, LONGEST_TIMER_MS), undefined, { signal });
      else if (this.seconds >= limit) {
        if (!(await this.ask(() => extend?.(signal)))) break;
        limit += timeLimitSeconds;
      } else {
        const withdrawn = AbortSignal.any([signal, (this.onOutput = new AbortController()).signal]);
        if (await this.ask(() => silence!.isStuck(quiet, withdrawn))) break;
        quiet *= 2;
      }
      signal.throwIfAborted();
    }
    const { seconds } = this;
    await lastLook?.();
    return seconds;
  }

  private async ask(question: () => Promise<boolean> | undefined): Promise<boolean> {
    const asked = performance.now();
    const answer = await question();
    this.started += performance.now() - asked;
    this.lastOutput = Math.min(this.lastOutput, this.seconds);
    return !!answer;
  }
}
