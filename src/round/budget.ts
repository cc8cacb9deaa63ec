import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import { untilAborted } from '../abort';
import { cacheFor, type Reservation } from '../agent/request';
import { NO_USAGE, spendOf } from '../models/ledger';
import type { ModelRequest } from '../models/model';
import { costOf, promptTokens } from '../models/prices';
import type { Thread } from '../runs/thread';
import type { RunView } from '../runs/view';
import { parseUsd } from '../schemas/dollars';
import type { ModelInfo, Price } from '../schemas/model';
import { agreed } from '../schemas/questions';
import { formatUsd } from '../wording/labels';
import type { User } from './user';

/** The output limit shrinks to what the budget covers, but not below room for a short reply. */
const LEAST_OUTPUT_TOKENS = 1000;
/** The budget that is suggested leaves room for a reply of this length. */
const AMPLE_OUTPUT_TOKENS = 4000;
/** What models with no known price may use before the user is asked, and again after each yes. */
const UNPRICED_ALLOWANCE = { requests: 60, tokens: 3_000_000 };

/** No request is sent unless the budget covers the most that it could cost. */
export class Budget {
  private readonly reserved = new Map<Promise<void>, number>();
  private readonly turns = pLimit(1);
  private unreportedUsd = 0;

  constructor(
    private readonly view: RunView,
    private readonly user: User,
  ) {}

  get spentUsd(): number {
    return spendOf(this.view.agents).usd;
  }

  get leftUsd(): number {
    return this.view.budgetUsd - this.spentUsd - this.unreportedUsd;
  }

  /** One at a time, so that parallel workers cannot slip past the budget together. */
  reserve(thread: Thread, { price }: ModelInfo, inputTokens: number, outputTokens: number): Promise<Reservation> {
    return this.turns(async () => {
      thread.signal.throwIfAborted();
      await this.untilStored(thread);
      await this.boundUnpriced(thread);
      const atMost = (output: number): number =>
        price ? worstCase(price, cacheFor(thread.state), inputTokens, output) : 0;
      for (;;) {
        const free = this.leftUsd - [...this.reserved.values()].reduce((sum, usd) => sum + usd, 0);
        if (!atMost(outputTokens) || atMost(outputTokens) <= free)
          return this.take(atMost(outputTokens), outputTokens, price);
        // Requests under way will cost less than they have reserved.
        if (this.reserved.size) await untilAborted(Promise.race(this.reserved.keys()), thread.signal);
        else if (atMost(LEAST_OUTPUT_TOKENS) > free) await this.askForMore(thread, atMost, outputTokens);
        else
          return this.take(
            free,
            Math.floor((outputTokens * (free - atMost(0))) / (atMost(outputTokens) - atMost(0))),
            price,
          );
      }
    });
  }

  private take(usd: number, outputTokens: number, price?: Price): Reservation {
    let end!: () => void;
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.reserved.set(ended, usd);
    const release = (unknownTokens: number): void => {
      if (price) this.unreportedUsd += costOf({ ...NO_USAGE, output: Math.min(unknownTokens, outputTokens) }, price);
      this.reserved.delete(ended);
      end();
    };
    return { outputTokens, release };
  }

  /** Nothing is bought while the run could not keep it. */
  private async untilStored(thread: Thread): Promise<void> {
    while (thread.log.unsavedBecause) {
      const cause = t('Fleet cannot store this run: {0}', thread.log.unsavedBecause);
      await this.user.mustAgree(thread, { kind: 'retry', cause, failure: 'other' }, { outcome: 'failed', cause });
    }
  }

  /** An amount that is no higher, or is none, changes nothing, so the user is asked again. */
  private async askForMore(thread: Thread, atMost: (output: number) => number, outputTokens: number): Promise<void> {
    const { view, spentUsd } = this;
    const budgetFor = (output: number): number =>
      Math.ceil((spentUsd + this.unreportedUsd + atMost(output)) * 100) / 100;
    const next = {
      lowUsd: atMost(LEAST_OUTPUT_TOKENS),
      highUsd: atMost(outputTokens),
      leastBudgetUsd: budgetFor(LEAST_OUTPUT_TOKENS),
    };
    const suggested = Math.max(view.budgetUsd * 2, budgetFor(AMPLE_OUTPUT_TOKENS));
    const cause = t(
      'The next request could pass the budget of {0}. It needs a budget of at least {1}.',
      formatUsd(view.budgetUsd),
      formatUsd(next.leastBudgetUsd),
    );
    const question = { kind: 'budget', spentUsd, budgetUsd: suggested, next } as const;
    const { text } = await this.user.mustAgree(thread, question, { outcome: 'stopped', cause });
    const budgetUsd = text ? (parseUsd(text) ?? 0) : suggested;
    await thread.record('budgetRaised', { budgetUsd: Math.max(budgetUsd, view.budgetUsd) });
  }

  private async boundUnpriced(thread: Thread): Promise<void> {
    const { requests, usage } = spendOf(this.view.agents.filter(({ spend }) => spend.unpriced));
    const tokens = promptTokens(usage) + usage.output;
    const granted = thread.state.answersTo('unpriced').findLast(({ answer }) => agreed(answer))?.question ?? {
      requests: 0,
      tokens: 0,
    };
    if (
      requests - granted.requests < UNPRICED_ALLOWANCE.requests &&
      tokens - granted.tokens < UNPRICED_ALLOWANCE.tokens
    )
      return;
    const cause = t('Models with no known price have used {0} requests and {1} tokens.', requests, tokens);
    await this.user.mustAgree(thread, { kind: 'unpriced', requests, tokens }, { outcome: 'stopped', cause });
  }
}

function worstCase(price: Price, cache: ModelRequest['cache'], inputTokens: number, output: number): number {
  const kinds = ['input', cache === 'long' ? 'longCacheWrite' : 'cacheWrite'];
  return Math.max(...kinds.map((kind) => costOf({ ...NO_USAGE, [kind]: inputTokens, output }, price)));
}
