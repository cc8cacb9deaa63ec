// Claude as a cloud serves it: the same API and models, under the cloud's own login and ids.
import { t } from '@vscode/l10n';
import { guessFromId } from '../../models/guess-from-id';
import { ModelError, OptionError, type ModelFacts, type Provider, type Service } from '../../models/model';
import { scaled } from '../../models/prices';
import { isSdkError } from '../common/answer';
import { checkedKey } from '../common/endpoint';
import { innermostMessage, withModelErrors, type Site } from '../common/errors';
import { CLAUDE_MODELS, CURRENT_MODELS, shortName } from './models';
import { messagesSender, type MessagesClient } from './send';

/** Keeping requests within a region costs this much more than Anthropic's list price. */
const REGIONAL_PREMIUM = 1.1;

interface Cloud {
  /** Without a key, the SDK looks for the cloud's usual login. */
  connect(key?: string): Promise<MessagesClient>;
  /** What stands before a model's name to say where it runs, for each place on offer. */
  prefixes: string[];
  isGlobal(model: string): boolean;
}

/** `eu.anthropic.claude-opus-4-6-v1` is that prefix and `claude-opus-4-6`. Vertex writes `@` before a date. */
function split(model: string): { prefix: string; name: string } {
  const [, prefix = '', name = ''] = /^(.*?)(claude-.*?)(?:-v\d+(?::\d+)?)?$/.exec(model) ?? [];
  return { prefix, name: name.replace('@', '-') };
}

export function cloudProvider(service: Service, key: () => Promise<string | undefined>, cloud: Cloud): Provider {
  // Logging in can take a request or a command of its own, so the client is kept while it works.
  let kept: { key?: string; client: Promise<MessagesClient> } | undefined;
  const site: Site = {
    account: service.label,
    notTheApi: (said) => t('{0} is not at this address. It said: {1}', service.label, said),
    recognise: (error) =>
      isSdkError(error) && /^Failed to \w+ .*credentials/.test(error.message)
        ? new ModelError('key', t('Fleet found no login for {0}: {1}', service.label, innermostMessage(error)))
        : undefined,
  };

  async function connect(): Promise<MessagesClient> {
    const given = await key();
    if (!kept || kept.key !== given) kept = { key: given, client: cloud.connect(given && checkedKey(given, true)) };
    return kept.client;
  }

  function describe(model: string): ModelFacts {
    const { name } = split(model);
    const { price, effort, ...facts } = CLAUDE_MODELS.get(name) ?? guessFromId(name);
    return {
      ...facts,
      label: shortName(name),
      // A cloud takes up a beta later than Anthropic does.
      effort: effort === 'none' ? 'none' : 'perRequest',
      price: price && scaled(price, cloud.isGlobal(model) ? 1 : REGIONAL_PREMIUM),
    };
  }

  const send = messagesSender(connect, describe);
  const modelsAfter = (prefix: string): string[] => CURRENT_MODELS.map((name) => prefix + name);
  return withModelErrors(site, {
    name: service.name,
    describe,
    list: () => Promise.resolve(cloud.prefixes.flatMap(modelsAfter).map((id) => ({ id, label: id }))),
    // Code stays in the region that the brain's id keeps it in.
    peersOf: (model) => Promise.resolve(describe(model).tier ? modelsAfter(split(model).prefix) : []),
    send: (model, request, listener) =>
      send(model, request, listener).catch((error: unknown) => {
        kept = undefined;
        throw error;
      }),
  });
}

/** A region becomes part of the address that the login is sent to. */
export function checkedRegion(variable: string, region: string): string {
  if (/^[a-z\d-]+$/.test(region)) return region;
  throw new OptionError(variable, t('{0} is not the name of a region: {1}', variable, region));
}
