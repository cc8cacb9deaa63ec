import { t } from '@vscode/l10n';
import type { OpenAI } from 'openai';
import { guessFromId, newestFirst } from '../../models/guess-from-id';
import type { Listener, ModelFacts, ModelRequest, Provider, Reply, Service } from '../../models/model';
import { expectStream, failureWith } from '../common/answer';
import { headersIn, hostOf, type Endpoint } from '../common/endpoint';
import { withModelErrors, type Site } from '../common/errors';
import { Extras } from '../common/extras';
import type { Api } from './api';
import { chat } from './chat';
import { addressesFor, createClient, HEADERS_VARIABLE, OPENAI_URL } from './client';
import { GPT_MODELS, gptFactsOf, takesEffort, writesText } from './models';
import { responses } from './responses';
import { byFirstRoute, refusalOnRoute } from './routes';

const ADDRESS = 'OPENAI_BASE_URL';

export const openai: Service = {
  name: 'openai',
  label: 'OpenAI',
  keyVariable: 'OPENAI_API_KEY',
  urlVariable: ADDRESS,
  keyHint: () => t('Make one at platform.openai.com.'),
  // A local server takes no key.
  lacks: (hasKey, read) => (hasKey || read(ADDRESS) ? undefined : openai.keyVariable),
  open(key, read) {
    const headers: Endpoint['headers'] = () => ({
      'openai-organization': read('OPENAI_ORG_ID'),
      'openai-project': read('OPENAI_PROJECT_ID'),
      ...headersIn(read, HEADERS_VARIABLE),
    });
    return openaiProvider({ name: openai.name, baseUrl: read(ADDRESS), key, headers }, { hasListPrices: true });
  },
};

/** What vLLM and OpenRouter add to a model's entry. */
type Listed = OpenAI.Model & { max_model_len?: number; context_length?: number };

/** OpenAI's API, or an endpoint that speaks Chat Completions or Responses. */
export function openaiProvider(endpoint: Endpoint, { hasListPrices = false } = {}): Provider {
  const baseUrl = endpoint.baseUrl ?? OPENAI_URL;
  const addresses = addressesFor(baseUrl);
  const isOpenAi = addresses.includes(OPENAI_URL);
  const apis = isOpenAi || /\/responses\/*$/.test(baseUrl.trim()) ? [responses, chat] : [chat, responses];
  const listed = new Map<string, Listed>();
  const learnt = new Map<string, { api: Api; address: string; extras: Extras }[]>();
  const site: Site = {
    account: isOpenAi ? openai.label : (hostOf(baseUrl) ?? endpoint.name),
    notTheApi: (said) => t('This address does not answer as OpenAI’s API does. It said: {0}', said),
  };

  function describe(model: string): ModelFacts {
    const { tier, contextTokens, price } = gptFactsOf(model) ?? guessFromId(model);
    return {
      tier,
      contextTokens: listed.get(model)?.max_model_len ?? listed.get(model)?.context_length ?? contextTokens,
      price: hasListPrices ? price : undefined,
      effort: takesEffort(model) ? 'perRequest' : 'none',
    };
  }

  async function list({ afresh } = { afresh: false }): ReturnType<Provider['list']> {
    if (!afresh && endpoint.models?.length) return endpoint.models.map((id) => ({ id, label: id }));
    const models = await byFirstRoute(addresses, async (address) => {
      const client = await createClient(endpoint, address);
      const page = await client.get<Listed[] | { data?: Listed[] }>('/models', { timeout: 15_000 });
      const entries = Array.isArray(page) ? page : page?.data;
      if (!Array.isArray(entries)) throw failureWith('', 404);
      return entries;
    });
    for (const model of models) listed.set(model.id, model);
    const ids = newestFirst(models).filter(writesText);
    return ids.map((id) => ({ id, label: id }));
  }

  async function send(model: string, request: ModelRequest, listener: Listener): Promise<Reply> {
    const routes =
      learnt.get(model) ??
      apis.flatMap((api) => addresses.map((address) => ({ api, address, extras: new Extras(describe(model)) })));
    learnt.set(model, routes);
    const accepted = await byFirstRoute(routes, async ({ api, address, extras }) => {
      const client = await createClient(endpoint, address);
      const sent = await extras.negotiate(
        (allows) => api(client, model, request, allows, listener.signal),
        refusalOnRoute,
      );
      await expectStream(sent.response);
      return sent;
    });
    return accepted.read(listener);
  }

  return withModelErrors(site, {
    name: endpoint.name,
    describe,
    list,
    send,
    /** Tiers rank one maker's models, and say nothing of another's. */
    async peersOf(model) {
      if (!describe(model).tier) return [];
      if (hasListPrices && isOpenAi) return [...GPT_MODELS.keys()];
      return newestFirst(await list()).filter((id) => !gptFactsOf(id) === !gptFactsOf(model));
    },
  });
}
