import { bareId } from '../../models/guess-from-id';
import type { ModelFacts } from '../../models/model';
import { scaled } from '../../models/prices';
import type { Price } from '../../schemas/model';

const rates = (input: number, output: number, cacheRead: number): Price => ({ input, output, cacheRead });

/** The newer models charge for writing to the cache, and more for a long prompt. */
function newerRates(input: number, output: number, cacheRead: number): Price {
  const short = { ...rates(input, output, cacheRead), cacheWrite: input * 1.25 };
  return { ...short, above: { ...scaled(short, 2), output: output * 1.5, tokens: 272_000 } };
}

const TABLE = [
  ['top', 922_000, newerRates(8, 40, 0.4), 'gpt-6.3-astra', 'gpt-6.2-astra'],
  ['top', 922_000, newerRates(10, 50, 1), 'gpt-6-astra'],
  ['hard', 922_000, newerRates(2, 10, 0.1), 'gpt-6.2-sol', 'gpt-6.1-sol'],
  ['hard', 922_000, newerRates(2, 10, 0.2), 'gpt-6-sol'],
  ['hard', 272_000, newerRates(4, 20, 0.4), 'gpt-5.6-sol'],
  ['hard', 272_000, rates(5, 30, 0.5), 'gpt-5.5'],
  ['hard', 272_000, rates(1.25, 10, 0.125), 'gpt-5'],
  ['routine', 922_000, newerRates(1, 5, 0.05), 'gpt-6.1-terra'],
  ['routine', 272_000, newerRates(2, 12, 0.2), 'gpt-5.6-terra'],
  ['routine', 272_000, rates(0.25, 2, 0.025), 'gpt-5-mini'],
  ['mechanical', 922_000, newerRates(0.1, 0.5, 0.01), 'gpt-6-luna'],
  ['mechanical', 272_000, newerRates(0.2, 1.2, 0.02), 'gpt-5.6-luna'],
  ['mechanical', 272_000, rates(0.05, 0.4, 0.005), 'gpt-5-nano'],
] as const;

/** OpenAI's standard rates of December 2026, each tier's default first. Its Models API gives only ids. */
export const GPT_MODELS = new Map<string, ModelFacts>(
  TABLE.flatMap(([tier, contextTokens, price, ...ids]) =>
    ids.map((id) => [id, { tier, contextTokens, price }] as const),
  ),
);

/** Under a gateway's prefix, and with a snapshot's date. */
export const gptFactsOf = (id: string): ModelFacts | undefined =>
  GPT_MODELS.get(bareId(id).replace(/-\d{4}-\d\d-\d\d$/, ''));

export const isReasoningGpt = (id: string): boolean => /^(gpt-([5-9]|[12]\d)|o\d)\b/.test(bareId(id));

/** To other models the levels mean something else, or nothing. */
export const takesEffort = (id: string): boolean =>
  isReasoningGpt(id) || /^(gpt-oss|gemini-(2\.5|[3-9]))/.test(bareId(id));

/** A list of models has those for speech, pictures and search too. */
export const writesText = (id: string): boolean =>
  !/embed|rerank|whisper|tts|transcribe|audio|realtime|image|dall-e|sora|veo-|moderation|davinci|babbage/i.test(id);
