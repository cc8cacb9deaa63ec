import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import { untilAborted } from '../abort';
import type { Reservation } from '../agent/surroundings';
import { NO_USAGE, spendOf } from '../models/ledger';
import { costOf, promptTokens } from '../models/prices';
import type { Thread } from '../runs/thread';
import type { ModelInfo, Price } from '../schemas/model';
import { agreed } from '../schemas/questions';
import { formatUsd } from '../wording/labels';
import type { Round } from './round';

/** The output limit shrinks to what the budget covers, but not below room for a useful reply. */
const LEAST_OUTPUT_TOKENS = 4000;
/** What models with no known price may use before the user is asked, and again after each yes. */
const UNPRICED_ALLOWANCE = { requests: 60, tokens: 3_000_000 };

/** No request is sent unless the budget covers the most that it could cost. */
export class Budget {
  private readonly reserved = new Map<Promise<void>, number>();
  private readonly turns = pLimit(1);
  private unreportedUsd = 0;

  constructor(private readonly round: Round) {}

  get spentUsd(): number {
    return spendOf(this.round.view.agents).usd;
  }

  get leftUsd(): number {
    return this.round.view.budgetUsd - this.spentUsd - this.unreportedUsd;
  }

  /** Decisions about money are made one at a time, so that parallel workers cannot slip past the budget together. */
  inTurn<Value>({ signal }: Thread, decide: () => Promise<Value>): Promise<Value> {
    return this.turns(() => {
      signal.throwIfAborted();
      return decide();
    });
  }

  reserve(thread: Thread, { price }: ModelInfo, inputTokens: number, outputTokens: number): Promise<Reservation> {
    return this.inTurn(thread, async () => {
      await this.boundUnpriced(thread);
      const atMost = (output: number): number => (price ? this.worstCase(price, inputTokens, output) : 0);
      for (;;) {
        const free = this.leftUsd - [...this.reserved.values()].reduce((sum, usd) => sum + usd, 0);
        if (!atMost(outputTokens) || atMost(outputTokens) <= free)
          return this.take(atMost(outputTokens), outputTokens, price);
        // Requests under way will cost less than they have reserved.
        if (this.reserved.size) await untilAborted(Promise.race(this.reserved.keys()), thread.signal);
        else if (atMost(LEAST_OUTPUT_TOKENS) > free) await this.askForMore(thread, atMost(outputTokens));
        else
          return this.take(
            free,
            Math.floor((outputTokens * (free - atMost(0))) / (atMost(outputTokens) - atMost(0))),
            price,
          );
      }
    });
  }

  private worstCase(price: Price, inputTokens: number, output: number): number {
    const kinds = ['input', this.round.cache === 'long' ? 'longCacheWrite' : 'cacheWrite'];
    return Math.max(...kinds.map((kind) => costOf({ ...NO_USAGE, [kind]: inputTokens, output }, price)));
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

  private async askForMore(thread: Thread, neededUsd: number): Promise<void> {
    const { round, spentUsd } = this;
    const budgetUsd = Math.max(round.view.budgetUsd * 2, Math.ceil((spentUsd + neededUsd) * 10) / 10);
    if (!agreed(await round.ask(thread, { kind: 'budget', spentUsd, budgetUsd }))) {
      throw round.stop({
        outcome: 'stopped',
        cause: t('The next request could pass the budget of {0}.', formatUsd(round.view.budgetUsd)),
      });
    }
    await thread.record('budgetRaised', { budgetUsd });
  }

  private async boundUnpriced(thread: Thread): Promise<void> {
    const { round } = this;
    const { requests, usage } = spendOf(round.view.agents.filter(({ spend }) => spend.unpriced));
    const tokens = promptTokens(usage) + usage.output;
    const granted = round.answersTo('unpriced').findLast(({ answer }) => agreed(answer))?.question ?? {
      requests: 0,
      tokens: 0,
    };
    if (
      requests - granted.requests < UNPRICED_ALLOWANCE.requests &&
      tokens - granted.tokens < UNPRICED_ALLOWANCE.tokens
    )
      return;
    if (agreed(await round.ask(thread, { kind: 'unpriced', requests, tokens }))) return;
    throw round.stop({
      outcome: 'stopped',
      cause: t('Models with no known price have used {0} requests and {1} tokens.', requests, tokens),
    });
  }
}
