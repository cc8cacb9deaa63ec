import type { Anthropic } from '@anthropic-ai/sdk';
import type { ModelRequest } from '../../models/model';
import { estimateMessages, promptTokens } from '../../models/prices';
import type { Usage } from '../../schemas/model';

/** An endpoint built on another API may add that API's count of the whole prompt. */
export type Counts = Partial<Anthropic.Usage> & { prompt_tokens?: number };

/** A cache holds whole pages of tokens, and a few tokens follow the last mark. */
const UNCACHED_TAIL = 256;

/** Later counts replace earlier ones, but a prompt of no tokens is a gateway's way to say nothing about it. */
export function updateCounts(earlier: Counts, update: object | undefined): Counts {
  const said: Counts = Object.fromEntries(Object.entries(update ?? {}).filter(([, value]) => value !== null));
  return { ...earlier, ...(promptTokens(toUsage(said)) ? said : { output_tokens: said.output_tokens }) };
}

export function toUsage(counts: Counts): Usage {
  const [written, cacheRead] = [counts.cache_creation_input_tokens ?? 0, counts.cache_read_input_tokens ?? 0];
  const longCacheWrite = Math.min(written, counts.cache_creation?.ephemeral_1h_input_tokens ?? 0);
  return {
    input: counts.prompt_tokens ? Math.max(0, counts.prompt_tokens - written - cacheRead) : (counts.input_tokens ?? 0),
    cacheWrite: written - longCacheWrite,
    longCacheWrite,
    cacheRead,
    output: counts.output_tokens ?? 0,
  };
}

/**
 * Some endpoints count cached tokens in `input_tokens` too, and none says so. This learns one model's way from the first
 * usage that can be read only one way. Until then usage is taken as given, which errs towards a higher cost.
 */
export class InputCounting {
  private includesCached?: boolean;

  correct(usage: Usage, request: ModelRequest): Usage {
    const cached = promptTokens(usage) - usage.input;
    const uncached = usage.input - cached;
    if (uncached < 0) this.includesCached = false;
    else if (cached && request.cache !== 'none') {
      // A write takes in the whole prompt. Without one, the last reply and its answer cannot be in the cache yet.
      const fresh = UNCACHED_TAIL + (cached > usage.cacheRead ? 0 : estimateMessages(request.messages.slice(-2)));
      // Far more input than is new, and the excess is just what was cached.
      if (usage.input > 2 * fresh && uncached <= fresh) this.includesCached ??= true;
    }
    return this.includesCached ? { ...usage, input: uncached } : usage;
  }
}
