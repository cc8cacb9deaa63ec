import { t } from '@vscode/l10n';
import type { ModelInfo, Price, Tier } from '../schemas/model';
import { ModelError, type Listener, type ModelRequest, type Provider, type Reply } from './model';
import { LIST_PRICES } from './prices';

/** Anthropic's lines, weakest first, with the newest model of each. */
const LINES = [
  { line: /haiku/i, tier: 'mechanical', model: 'claude-haiku-5-5' },
  { line: /sonnet/i, tier: 'routine', model: 'claude-sonnet-5-6' },
  { line: /opus/i, tier: 'hard', model: 'claude-opus-5-6' },
  { line: /fable|mythos/i, tier: undefined, model: 'claude-fable-5-2' },
] as const;

/** What the picker shows until the user chooses. */
export const FIRST_BRAIN = 'claude-fable-5-2';

/** A model's place among the lines, or -1 for a model of another maker. */
const rankOf = (id: string): number => LINES.findIndex(({ line }) => line.test(id));

/** 4.5 for `claude-haiku-4-5-20251001` as for `anthropic/claude-4.5-haiku`. */
const versionOf = (id: string): number => Number(/\b\d\d?([-.]\d)?\b/.exec(id)?.[0].replace('-', '.') ?? 0);

export const isLowestTier = (id: string): boolean => rankOf(id) === 0;

/** Of a model that Fleet does not know, little can be assumed. A gateway may not pass on the largest context. */
export function contextTokensOf(id: string): number {
  if (id in LIST_PRICES && !id.includes('-4-5')) return 1_000_000;
  return id.includes('claude') ? 200_000 : 64_000;
}

export interface ModelSettings {
  /** The user's own choice of model for a tier. */
  workers?: Partial<Record<Tier, string>>;
  prices?: Record<string, Price>;
}

/** Every model the user can reach, by id: `model` at Anthropic, `provider/model` elsewhere. */
export class Catalogue {
  constructor(
    private readonly providers: Provider[],
    private readonly settings: ModelSettings = {},
  ) {}

  describe(id: string): ModelInfo {
    const [, initial, rest, version] = /^claude-([a-z])([a-z]+)-(\d+(?:-\d)?)(?:-\d{8})?$/.exec(id) ?? [];
    const label = version ? `${initial!.toUpperCase()}${rest} ${version.replace('-', '.')}` : this.labelElsewhere(id);
    return { id, label, price: this.settings.prices?.[id] ?? LIST_PRICES[id] };
  }

  async send(id: string, request: ModelRequest, listener: Listener): Promise<Reply> {
    const provider = this.providerOf(id);
    if (!provider) throw new ModelError('missingModel', t('No provider serves the model {0}.', id));
    return provider.send(id.slice(prefixOf(provider).length), request, listener);
  }

  /**
   * The model for a worker (R13): the user's choice, else that tier at the brain's own provider and never above
   * the brain. Undefined when the provider has none.
   */
  async forTier(tier: Tier, brain: ModelInfo): Promise<ModelInfo | undefined> {
    const chosen = this.settings.workers?.[tier];
    if (chosen) return this.describe(chosen);
    const rank = LINES.findIndex((line) => line.tier === tier);
    const brainRank = rankOf(brain.id);
    if (tier === 'own' || (brainRank >= 0 && rank >= brainRank)) return brain;
    // Beside another maker's model at a gateway, Claude may well be the dearer one.
    const provider = this.providerOf(brain.id);
    return brainRank < 0 && provider?.name && !provider.vendorOf ? undefined : this.beside(brain, rank);
  }

  /** The strongest model above this one at the same provider. */
  async strongerThan(brain: ModelInfo): Promise<ModelInfo | undefined> {
    for (let rank = LINES.length - 1; rank > rankOf(brain.id); rank--) {
      const model = await this.beside(brain, rank);
      if (model) return model;
    }
    return undefined;
  }

  /** Code goes to no provider or vendor but one the user chose, so a default never leaves the brain's. */
  private async beside(brain: ModelInfo, rank: number): Promise<ModelInfo | undefined> {
    const provider = this.providerOf(brain.id);
    if (!provider) return undefined;
    if (!provider.name) return this.describe(LINES[rank]!.model);
    const vendor = provider.vendorOf?.(brain.id.slice(prefixOf(provider).length));
    const listed = (await provider.list().catch(() => [])).map(({ id }) => id);
    const ids = listed.filter((id) => rankOf(id) === rank && provider.vendorOf?.(id) === vendor);
    // A name's variants, such as a faster and dearer one, are longer.
    const newest = ids.sort((a, b) => versionOf(b) - versionOf(a) || a.length - b.length)[0];
    return newest === undefined ? undefined : this.describe(prefixOf(provider) + newest);
  }

  private labelElsewhere(id: string): string {
    const provider = this.providerOf(id);
    return provider?.labelOf?.(id.slice(prefixOf(provider).length)) ?? id;
  }

  private providerOf(id: string): Provider | undefined {
    // A gateway's own model ids can hold a slash.
    if (this.providers.length === 1 && !this.providers[0]!.name) return this.providers[0];
    const name = id.slice(0, Math.max(0, id.indexOf('/')));
    return this.providers.find((provider) => provider.name === name);
  }
}

export const prefixOf = (provider: Provider): string => (provider.name ? `${provider.name}/` : '');
