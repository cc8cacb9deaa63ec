import { hash } from 'node:crypto';
import type { ModelFacts } from '../../models/model';

/**
 * What a request can do without, and the words by which a refusal blames it. This covers what cannot be declared: one
 * bad image or signature, or a gateway that takes less than its model. The first that fits is left out first.
 */
const EXTRAS = [
  ['thinking', /signature|thinking/i],
  ['effortByMessage', /effort|output_config|beta|system|role/i],
  ['effort', /effort|output_config/i],
  ['longCache', /\bttl\b|cache_control/i],
  ['outputLimit', /max_\w*tokens/i],
  ['image', /image|vision|multimodal/i],
] as const;
type Extra = (typeof EXTRAS)[number][0];

/** Whether to send an extra. With an `instance`, a refusal holds for that one, and not for all of its kind to come. */
export type Allows = (extra: Extra, instance?: unknown) => boolean;

const idOf = (extra: Extra, instance?: unknown): string => hash('sha256', JSON.stringify([extra, instance]));

/** What one model is declared to lack or has refused, so that it is not offered again. */
export class Extras {
  private readonly refused = new Set<string>();
  private readonly declared: Partial<Record<Extra, boolean>>;

  constructor({ effort, images }: ModelFacts) {
    this.declared = { effort: effort !== 'none', effortByMessage: effort === 'perMessage', image: images };
  }

  /** Sends a request until it is accepted, each time without the extra that the last refusal blamed. */
  async negotiate<Response>(
    send: (allows: Allows) => Promise<Response>,
    refusalOf: (error: unknown) => string,
  ): Promise<Response> {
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
        const [blamed] = EXTRAS.find(([extra, words]) => kinds.has(extra) && words.test(refusalOf(error))) ?? [];
        if (!blamed) throw error;
        for (const [id, extra] of sent) if (extra === blamed) suspects.add(id);
      }
    }
  }
}
