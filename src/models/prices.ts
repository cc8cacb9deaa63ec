import type { Usage, Price } from '../schemas/model';
import { USAGE_KINDS } from './ledger';
import type { Message } from './model';

const anthropic = (input: number, output: number, cacheRead: number): Price => ({
  input,
  output,
  cacheRead,
  cacheWrite: input * 1.25,
  longCacheWrite: input * 2,
});

const priced = (price: Price, ...names: string[]): [string, Price][] => names.map((name) => [`claude-${name}`, price]);

/** Anthropic's list prices in January 2027, for every model that it serves. Its Models API gives none. */
export const LIST_PRICES: Record<string, Price> = Object.fromEntries([
  ...priced(anthropic(8, 40, 0.2), 'fable-5-2', 'mythos-5-2'),
  ...priced(anthropic(10, 50, 0.25), 'fable-5-1', 'mythos-5-1'),
  ...priced(anthropic(10, 50, 1), 'fable-5', 'mythos-5'),
  ...priced(anthropic(4, 20, 0.2), 'opus-5-6', 'opus-5-5'),
  ...priced(anthropic(5, 25, 0.5), 'opus-5', 'opus-4-8', 'opus-4-7', 'opus-4-6', 'opus-4-5', 'opus-4-5-20251101'),
  ...priced(anthropic(2, 10, 0.1), 'sonnet-5-6', 'sonnet-5-5'),
  ...priced(anthropic(2, 10, 0.2), 'sonnet-5'),
  ...priced(anthropic(3, 15, 0.3), 'sonnet-4-6'),
  ...priced({ ...anthropic(0.1, 0.5, 0.01), above: { tokens: 100_000, ...anthropic(0.5, 2.5, 0.05) } }, 'haiku-5-5'),
  ...priced(anthropic(1, 5, 0.1), 'haiku-4-5', 'haiku-4-5-20251001'),
]);

export const promptTokens = (usage: Usage): number =>
  usage.input + usage.cacheWrite + usage.longCacheWrite + usage.cacheRead;

export function costOf(usage: Usage, price: Price): number {
  const rates = price.above && promptTokens(usage) > price.above.tokens ? price.above : price;
  return USAGE_KINDS.reduce((sum, kind) => sum + usage[kind] * (rates[kind] ?? rates.input), 0) / 1e6;
}

/** Errs high, for reserving money and room: Anthropic gives 2.5 characters to a token of prose, and code is denser. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 2);

/** The API scales a larger image down to about this. */
const IMAGE_TOKENS = 5000;

export const estimateMessages = (messages: Message[]): number =>
  messages
    .flatMap((message) => [...message.blocks])
    .map((block) =>
      block.type === 'image' ? IMAGE_TOKENS : estimateTokens('text' in block ? block.text : JSON.stringify(block)),
    )
    .reduce((sum, tokens) => sum + tokens, 0);
