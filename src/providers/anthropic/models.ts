import type { ModelFacts } from '../../models/model';
import type { Price } from '../../schemas/model';

const rates = (input: number, output: number, cacheRead: number): Price => ({
  input,
  output,
  cacheRead,
  cacheWrite: input * 1.25,
  longCacheWrite: input * 2,
});
const HAIKU_RATES = { ...rates(0.1, 0.5, 0.01), above: { tokens: 100_000, ...rates(0.5, 2.5, 0.05) } };

const TABLE = [
  ['top', 1_000_000, 'perMessage', rates(8, 40, 0.2), 'fable-5-2', 'mythos-5-2'],
  ['top', 1_000_000, 'perMessage', rates(10, 50, 0.25), 'fable-5-1', 'mythos-5-1'],
  ['top', 1_000_000, 'perRequest', rates(10, 50, 1), 'fable-5', 'mythos-5'],
  ['hard', 1_000_000, 'perMessage', rates(4, 20, 0.2), 'opus-5-6', 'opus-5-5'],
  ['hard', 1_000_000, 'perMessage', rates(5, 25, 0.5), 'opus-5'],
  ['hard', 1_000_000, 'perRequest', rates(5, 25, 0.5), 'opus-4-8', 'opus-4-7', 'opus-4-6'],
  ['hard', 200_000, 'none', rates(5, 25, 0.5), 'opus-4-5', 'opus-4-5-20251101'],
  ['routine', 1_000_000, 'perMessage', rates(2, 10, 0.1), 'sonnet-5-6', 'sonnet-5-5'],
  ['routine', 1_000_000, 'perRequest', rates(2, 10, 0.2), 'sonnet-5'],
  ['routine', 1_000_000, 'perRequest', rates(3, 15, 0.3), 'sonnet-4-6'],
  ['mechanical', 1_000_000, 'perMessage', HAIKU_RATES, 'haiku-5-5'],
  ['mechanical', 200_000, 'none', rates(1, 5, 0.1), 'haiku-4-5', 'haiku-4-5-20251001'],
] as const;

/** What Anthropic serves in January 2027, each tier's default first. Its Models API gives no prices. */
export const CLAUDE_MODELS = new Map<string, ModelFacts>(
  TABLE.flatMap(([tier, contextTokens, effort, price, ...names]) =>
    names.map((name) => [`claude-${name}`, { tier, contextTokens, effort, price }] as const),
  ),
);

/** The newest of each tier. */
export const CURRENT_MODELS = TABLE.filter(([tier], row) => tier !== TABLE[row - 1]?.[0]).map(
  ([, , , , name]) => `claude-${name}`,
);

/** "Opus 5.6" for `claude-opus-5-6`. */
export function shortName(id: string): string | undefined {
  const [, initial, rest, version] = /^claude-([a-z])([a-z]+)-(\d+(?:-\d)?)(?:-\d{8})?$/.exec(id) ?? [];
  return version && `${initial!.toUpperCase()}${rest} ${version.replace('-', '.')}`;
}
