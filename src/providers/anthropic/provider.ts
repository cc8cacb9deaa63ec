import type { Anthropic } from '@anthropic-ai/sdk';
import { t } from '@vscode/l10n';
import { guessFromId, LINES, newestFirst } from '../../models/guess-from-id';
import type { Listener, ModelFacts, ModelRequest, Provider, Reply, Service } from '../../models/model';
import { createClient, preloadSdk, type Endpoint } from './client';
import { notTheApi, refusalOf, toModelError } from './errors';
import { Extras } from './extras';
import { CLAUDE_MODELS, shortName } from './models';
import { toParams } from './request';
import { readStream } from './stream';
import { InputCounting } from './usage';

export const anthropic: Service = {
  name: '',
  label: 'Anthropic',
  keyVariable: 'ANTHROPIC_API_KEY',
  urlVariable: 'ANTHROPIC_BASE_URL',
  keyHint: () => t('Make one at console.anthropic.com. API use is billed apart from a Claude subscription.'),
  preload: preloadSdk,
  open: (key) => anthropicProvider({ name: '', baseUrl: process.env.ANTHROPIC_BASE_URL?.trim(), key }),
};

/** Anthropic's API, or an endpoint that speaks it. */
export function anthropicProvider(endpoint: Endpoint): Provider {
  const isGateway = !!endpoint.name;
  const listed = new Map<string, Partial<Anthropic.ModelInfo>>();
  const learnt = new Map<string, { extras: Extras; counting: InputCounting }>();

  /** From the table, else from the Models API once it has been read, else from the id. */
  function describe(model: string): ModelFacts {
    const { line, max_input_tokens: contextTokens, capabilities } = listed.get(model) ?? {};
    const guess = guessFromId(model);
    const takesEffort = capabilities?.effort?.supported ?? guess.effort !== 'none';
    return {
      tier: (line && LINES[line]) ?? guess.tier,
      contextTokens: contextTokens || guess.contextTokens,
      // A gateway can drop a beta without refusing it, and the effort would then never rise.
      effort: takesEffort ? (isGateway ? 'perRequest' : 'perMessage') : 'none',
      images: capabilities?.image_input?.supported,
      ...(!isGateway && { label: shortName(model), ...CLAUDE_MODELS.get(model) }),
    };
  }

  async function list(): ReturnType<Provider['list']> {
    if (endpoint.models?.length) return endpoint.models.map((id) => ({ id, label: id }));
    const models: Anthropic.ModelInfo[] = [];
    for await (const model of (await createClient(endpoint)).models.list({ limit: 100 }, { timeout: 15_000 })) {
      models.push(model);
      listed.set(model.id, model);
    }
    return models.map(({ id, display_name: label }) => ({ id, label: label || id }));
  }

  async function send(model: string, request: ModelRequest, listener: Listener): Promise<Reply> {
    const [client, sdk] = await Promise.all([createClient(endpoint), preloadSdk()]);
    if (!learnt.has(model)) learnt.set(model, { extras: new Extras(describe(model)), counting: new InputCounting() });
    const { extras, counting } = learnt.get(model)!;

    const { data: events, response } = await extras.negotiate(
      (allows) => {
        const { params, headers } = toParams(model, request, allows);
        return client.messages.create(params, { headers, signal: listener.signal }).withResponse();
      },
      (error) => refusalOf(error, sdk),
    );
    // Some servers answer any path with a page, or an error with status 200.
    if (/html|json/.test(response.headers.get('content-type') ?? '')) throw notTheApi(await response.text());
    return readStream(events, {
      ...listener,
      onUsage: (usage, isFinal) => listener.onUsage(counting.correct(usage, request), isFinal),
    });
  }

  async function fail(error: unknown, model?: string): Promise<never> {
    const host = URL.canParse(endpoint.baseUrl ?? '') && new URL(endpoint.baseUrl!).host;
    throw toModelError(error, await preloadSdk(), endpoint.name || host || anthropic.label, model);
  }

  return {
    name: endpoint.name,
    describe,
    list: () => list().catch(fail),
    send: (model, request, listener) => send(model, request, listener).catch((error) => fail(error, model)),
    async peersOf(model) {
      if (!isGateway) return [...CLAUDE_MODELS.keys()];
      // Beside another maker's model, Claude may well be the dearer one.
      return describe(model).tier ? newestFirst(await list()) : [];
    },
  };
}
