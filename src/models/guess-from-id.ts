// The last resort, for what a gateway or the editor does not declare about a model. Only Claude is recognised.
import type { ModelFacts } from './model';

/** The tier of each line of Claude. */
export const LINES = { haiku: 'mechanical', sonnet: 'routine', opus: 'hard', fable: 'top', mythos: 'top' } as const;

/** What comes before a slash names a vendor or a route, and says nothing about the model. */
export const bareId = (id: string): string => id.slice(id.lastIndexOf('/') + 1).toLowerCase();

export function guessFromId(id: string): ModelFacts {
  // An open model can be named after the Claude that it was trained on. Only such a one states its size.
  if (/distill|\d+b\b/.test(bareId(id))) return { effort: 'none' };
  const words = bareId(id).split(/[^a-z]+/);
  return {
    tier: Object.entries(LINES).find(([line]) => words.includes(line))?.[1],
    // A gateway may not pass on the largest context.
    contextTokens: words.includes('claude') ? 200_000 : undefined,
    // Claude from 4.6 on. To other makers' models the levels mean something else, or nothing.
    effort: /claude-[a-z]+-(4[-.][6-9]|[5-9]|\d\d)\b/.test(id) ? 'perMessage' : 'none',
  };
}

/** 4.5 for `claude-haiku-4-5-20251001` as for `claude-4.5-haiku`. */
const versionOf = (id: string): number => Number(/\b\d\d?([-.]\d)?\b/.exec(bareId(id))?.[0].replace('-', '.') ?? 0);

/** A name's variants, such as a faster and dearer one, are longer and come after it. */
export const newestFirst = (models: { id: string }[]): string[] =>
  models.map(({ id }) => id).sort((a, b) => versionOf(b) - versionOf(a) || a.length - b.length);
