import type { Usage } from '../schemas/model';

export const NO_USAGE: Usage = { input: 0, cacheWrite: 0, longCacheWrite: 0, cacheRead: 0, output: 0 };
export const USAGE_KINDS = Object.keys(NO_USAGE) as (keyof Usage)[];

/** What an agent, or a whole run, has consumed. */
export interface Spend {
  requests: number;
  usage: Usage;
  /** The cost of the requests whose price is known. */
  usd: number;
  /** Requests to a model with no known price. They are not in `usd`. */
  unpriced: number;
  /** A request broke off before its final count arrived. */
  atLeast: boolean;
}

export const NO_SPEND: Spend = { requests: 0, usage: NO_USAGE, usd: 0, unpriced: 0, atLeast: false };

export function totalSpend(spends: Spend[]): Spend {
  const total = { ...NO_SPEND, usage: { ...NO_USAGE } };
  for (const spend of spends) {
    total.requests += spend.requests;
    total.usd += spend.usd;
    total.unpriced += spend.unpriced;
    total.atLeast ||= spend.atLeast;
    for (const kind of USAGE_KINDS) total.usage[kind] += spend.usage[kind];
  }
  return total;
}

export const spendOf = (agents: { spend: Spend }[]): Spend => totalSpend(agents.map(({ spend }) => spend));
