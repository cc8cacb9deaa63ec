import { t } from '@vscode/l10n';
import type { ModelInfo, Price, Tier } from '../schemas/model';
import { ModelError, type Listener, type ModelFacts, type ModelRequest, type Provider, type Reply } from './model';

const WEAKEST_FIRST: ModelFacts['tier'][] = ['mechanical', 'routine', 'hard', 'top'];
/** Of a model whose provider says nothing, little can be assumed. */
const LEAST_CONTEXT_TOKENS = 64_000;

export interface CatalogueOptions {
  /** The user's own choice of model for a tier. */
  workers?: Partial<Record<Tier, string>>;
  /** By provider: the worker that the user chose for its brains, in any tier that has no model there. */
  endpoints?: { name: string; worker?: string }[];
  prices?: Record<string, Price>;
  /** Serves an id that starts with no provider's name, since a gateway's own ids can hold a slash. */
  fallback?: Provider;
  /** Gets a line about each request, with no key or content in it. */
  onRequest?(line: string): void;
}

/** Every model the user can reach, by id: `provider/model`, or just `model` at the provider that has no name. */
export class Catalogue {
  constructor(
    readonly providers: Provider[],
    private readonly options: CatalogueOptions = {},
  ) {}

  /** The same models and one provider more, perhaps with other workers. */
  with(provider: Provider, workers = this.options.workers): Catalogue {
    return new Catalogue([provider, ...this.providers], { ...this.options, workers });
  }

  describe(id: string): ModelInfo {
    const { label = id, price } = this.factsOf(id);
    return { id, label, price: this.options.prices?.[id] ?? price };
  }

  isLowestTier(id: string): boolean {
    return this.rankOf(id) === 0;
  }

  contextTokensOf(id = ''): number {
    return this.factsOf(id).contextTokens ?? LEAST_CONTEXT_TOKENS;
  }

  /** Rejects with a `ModelError`, or with the signal's reason. */
  async send(id: string, request: ModelRequest, listener: Listener): Promise<Reply> {
    const { provider, model } = this.route(id);
    if (!provider) throw new ModelError('missingModel', t('No provider serves the model {0}.', id));
    const started = performance.now();
    let result = 'answered';
    try {
      return await provider.send(model, request, listener);
    } catch (error) {
      result = listener.signal.aborted ? 'stopped' : `failed (${error instanceof ModelError ? error.kind : 'other'})`;
      listener.signal.throwIfAborted();
      throw error;
    } finally {
      const ms = Math.round(performance.now() - started);
      this.options.onRequest?.(`${id}, ${request.messages.length} messages: ${result} after ${ms} ms`);
    }
  }

  /**
   * The model for a worker (R13): the user's choice, else that tier at the brain's own provider and never above
   * the brain, else the endpoint's own worker. Undefined when there is none.
   */
  async forTier(tier: Tier, brain: ModelInfo): Promise<ModelInfo | undefined> {
    const chosen = this.options.workers?.[tier];
    if (chosen) return this.describe(chosen);
    if (tier === 'own') return brain;
    const [rank, brainRank] = [WEAKEST_FIRST.indexOf(tier), this.rankOf(brain.id)];
    if (brainRank >= 0 && rank >= brainRank) return brain;
    const peer = (await this.peersOf(brain)).find(({ id }) => this.rankOf(id) === rank);
    const spare = this.options.endpoints?.find(({ name }) => name === providerNameOf(brain.id))?.worker;
    return peer ?? (spare ? this.describe(spare) : undefined);
  }

  /** The strongest model above this one at the same provider. Nothing is known to be above a model of no tier. */
  async strongerThan(brain: ModelInfo): Promise<ModelInfo | undefined> {
    if (this.rankOf(brain.id) < 0) return undefined;
    const [strongest] = (await this.peersOf(brain)).sort((a, b) => this.rankOf(b.id) - this.rankOf(a.id));
    return strongest && this.rankOf(strongest.id) > this.rankOf(brain.id) ? strongest : undefined;
  }

  private async peersOf(brain: ModelInfo): Promise<ModelInfo[]> {
    const { provider, model } = this.route(brain.id);
    const peers = (await provider?.peersOf(model).catch(() => [])) ?? [];
    return peers.map((peer) => this.describe(catalogueId(provider!, peer)));
  }

  private rankOf(id: string): number {
    return WEAKEST_FIRST.indexOf(this.factsOf(id).tier);
  }

  private factsOf(id: string): ModelFacts {
    const { provider, model } = this.route(id);
    return provider?.describe(model) ?? {};
  }

  private route(id: string): { provider?: Provider; model: string } {
    const provider = this.providers.find(({ name }) => name === providerNameOf(id)) ?? this.options.fallback;
    return { provider, model: provider?.name ? id.slice(provider.name.length + 1) : id };
  }
}

export const catalogueId = ({ name }: Provider, model: string): string => (name ? `${name}/${model}` : model);

export const providerNameOf = (id: string): string => id.slice(0, Math.max(0, id.indexOf('/')));
