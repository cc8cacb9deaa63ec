import type { Usage, Price } from '../schemas/model';
import { USAGE_KINDS } from './ledger';
import type { Message } from './model';

export const promptTokens = (usage: Usage): number =>
  usage.input + usage.cacheWrite + usage.longCacheWrite + usage.cacheRead;

export function costOf(usage: Usage, price: Price): number {
  const rates = price.above && promptTokens(usage) > price.above.tokens ? price.above : price;
  return USAGE_KINDS.reduce((sum, kind) => sum + usage[kind] * (rates[kind] ?? rates.input), 0) / 1e6;
}

/** Every rate times a factor, without the noise of floating point. */
export function scaled({ above, ...rates }: Price, factor: number): Price {
  const each = Object.entries(rates).map(([kind, rate]) => [kind, Number((rate * factor).toPrecision(12))]);
  const price = Object.fromEntries(each) as Price;
  if (!above) return price;
  const { tokens, ...dearer } = above;
  return { ...price, above: { ...scaled(dearer, factor), tokens } };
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
