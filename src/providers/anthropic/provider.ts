import type { Anthropic } from '@anthropic-ai/sdk';
import { t } from '@vscode/l10n';
import { guessFromId, LINES, newestFirst } from '../../models/guess-from-id';
import { OptionError, type ModelError, type ModelFacts, type Provider, type Service } from '../../models/model';
import { answerOf } from '../common/answer';
import { headersIn, hostOf, type Endpoint } from '../common/endpoint';
import { withModelErrors, type Site } from '../common/errors';
import { createClient, HEADERS_VARIABLE } from './client';
import { CLAUDE_MODELS, shortName } from './models';
import { messagesSender } from './send';

const WORKSPACE = { variable: 'ANTHROPIC_WORKSPACE_ID', header: 'anthropic-workspace-id' };

export const anthropic: Service = {
  name: '',
  label: 'Anthropic',
  keyVariable: 'ANTHROPIC_API_KEY',
  urlVariable: 'ANTHROPIC_BASE_URL',
  options: {
    [WORKSPACE.variable]: () => t('The id of a workspace, from Settings › Workspaces at platform.claude.com'),
  },
  keyHint: () => t('Make one at platform.claude.com. Max, Ultra and Team plans include API credit.'),
  lacks: (hasKey) => (hasKey ? undefined : anthropic.keyVariable),
  open(key, read) {
    const headers: Endpoint['headers'] = () => {
      const custom = headersIn(read, HEADERS_VARIABLE);
      return { ...custom, [WORKSPACE.header]: read(WORKSPACE.variable) ?? custom[WORKSPACE.header] };
    };
    return anthropicProvider({ name: '', baseUrl: read('ANTHROPIC_BASE_URL'), key, headers });
  },
};

/** Anthropic's API, or with a name an endpoint that speaks it. */
export function anthropicProvider(endpoint: Endpoint): Provider {
  const isGateway = !!endpoint.name;
  const listed = new Map<string, Partial<Anthropic.ModelInfo>>();
  const send = messagesSender(() => createClient(endpoint), describe);
  const site: Site = {
    account: endpoint.name || (hostOf(endpoint.baseUrl) ?? anthropic.label),
    notTheApi: (said) =>
      t(
        'This address does not answer as Anthropic’s API does. Many providers serve that under /anthropic. It said: {0}',
        said,
      ),
    recognise: isGateway ? undefined : workspaceError,
  };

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

  async function list({ afresh } = { afresh: false }): ReturnType<Provider['list']> {
    if (!afresh && endpoint.models?.length) return endpoint.models.map((id) => ({ id, label: id }));
    const models: Anthropic.ModelInfo[] = [];
    for await (const model of (await createClient(endpoint)).models.list({ limit: 100 }, { timeout: 15_000 })) {
      models.push(model);
      listed.set(model.id, model);
    }
    return models.map(({ id, display_name: label }) => ({ id, label: label || id }));
  }

  return withModelErrors(site, {
    name: endpoint.name,
    describe,
    list,
    send,
    async peersOf(model) {
      if (!isGateway) return [...CLAUDE_MODELS.keys()];
      // Beside another maker's model, Claude may well be the dearer one.
      return describe(model).tier ? newestFirst(await list()) : [];
    },
  });
}

/** A key that was made for no single workspace must name one in every request. */
function workspaceError(error: unknown): ModelError | undefined {
  const answer = answerOf(error);
  const isNamed = answer?.said.includes(WORKSPACE.header);
  if (!isNamed && !(answer?.status === 404 && /^workspace\b/i.test(answer.said))) return undefined;
  const advice = t('This key needs the id of its workspace, in {0}.', WORKSPACE.variable);
  return new OptionError(WORKSPACE.variable, `${advice} ${answer!.said}`);
}
