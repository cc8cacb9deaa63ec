import { hash } from 'node:crypto';
import type { ModelFacts } from '../../models/model';
import { refusalOf } from './errors';

/**
 * What a request can do without, and the words by which a refusal blames it. This covers what cannot be declared: one
 * bad image or signature, or a gateway that takes less than its model. The first that fits is left out first.
 */
const EXTRAS = [
  ['thinking', /signature|thinking|reasoning(?!.effort)|encrypted|not persisted/i],
  ['keptThinking', /encrypted|include/i],
  ['effortByMessage', /effort|output_config|beta|system|role/i],
  ['effort', /effort|output_config|reasoning|thinking/i],
  ['longCache', /\bttl\b|cache_control/i],
  ['cacheHints', /prompt_cache/i],
  ['usage', /stream_options|include_usage/i],
  ['olderLimitName', /max_completion_tokens/i],
  ['outputLimit', /max_\w*tokens/i],
  ['image', /image|vision|multimodal/i],
] as const;
type Extra = (typeof EXTRAS)[number][0];

/** Whether to send an extra. With an `instance`, a refusal holds for that one, and not for all of its kind to come. */
export type Allows = (extra: Extra, instance?: unknown) => boolean;

/** No model's own output limit is lower. */
const LEAST_OUTPUT_TOKENS = 4096;

export const outputLimit = (tokens: number, allows: Allows): number =>
  tokens <= LEAST_OUTPUT_TOKENS || allows('outputLimit', tokens) ? tokens : outputLimit(Math.floor(tokens / 2), allows);

const idOf = (extra: Extra, instance?: unknown): string => hash('sha256', JSON.stringify([extra, instance]));

/** What one model is declared to lack or has refused, so that it is not offered again. */
export class Extras {
  private readonly refused = new Set<string>();
  private readonly declared: Partial<Record<Extra, boolean>>;

  constructor({ effort, images }: ModelFacts) {
    this.declared = { effort: effort !== 'none', effortByMessage: effort === 'perMessage', image: images };
  }

  /** Sends a request until it is accepted, each time without the extra that the last refusal blamed. */
  async negotiate<Response>(send: (allows: Allows) => Promise<Response>, blameIn = refusalOf): Promise<Response> {
    const suspects = new Set<string>();
    for (;;) {
      const sent = new Map<string, Extra>();
      try {
        const response = await send((extra, instance) => {
          const id = idOf(extra, instance);
          if (this.declared[extra] !== false && !this.refused.has(id) && !suspects.has(id)) sent.set(id, extra);
          return sent.has(id);
        });
        // Only a success shows that the blame was right.
        for (const id of suspects) this.refused.add(id);
        return response;
      } catch (error) {
        const kinds = new Set(sent.values());
        const [blamed] = EXTRAS.find(([extra, words]) => kinds.has(extra) && words.test(blameIn(error))) ?? [];
        if (!blamed) throw error;
        for (const [id, extra] of sent) if (extra === blamed) suspects.add(id);
      }
    }
  }
}
