import type { Usage } from '../schemas/model';

interface Cached {
  cached_tokens?: number;
  cache_write_tokens?: number;
  cache_creation_input_tokens?: number;
}

/** Usage as OpenAI's two APIs report it, and Copilot: the prompt's count takes in the cached tokens. */
export interface WholePromptCounts {
  prompt_tokens?: number;
  input_tokens?: number;
  prompt_tokens_details?: Cached | null;
  input_tokens_details?: Cached | null;
  /** DeepSeek's name, and Kimi's. */
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
  completion_tokens?: number;
  output_tokens?: number;
  total_tokens?: number;
}

export function usageFrom(counts: WholePromptCounts): Usage {
  const prompt = counts.prompt_tokens ?? counts.input_tokens ?? 0;
  const details = counts.prompt_tokens_details ?? counts.input_tokens_details;
  const cacheRead = details?.cached_tokens ?? counts.prompt_cache_hit_tokens ?? counts.cached_tokens ?? 0;
  const cacheWrite = details?.cache_write_tokens ?? details?.cache_creation_input_tokens ?? 0;
  return {
    input: Math.max(0, prompt - cacheRead - cacheWrite),
    cacheWrite,
    longCacheWrite: 0,
    cacheRead,
    // Gemini bills its thinking as output, and counts it only in the total.
    output: Math.max(counts.completion_tokens ?? counts.output_tokens ?? 0, (counts.total_tokens ?? 0) - prompt),
  };
}
