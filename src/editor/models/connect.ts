// First use: the ways to reach a model.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { providerNameOf } from '../../models/catalogue';
import type { Service } from '../../models/model';
import { FIRST_BRAIN, SERVICES } from '../../providers';
import { baseUrlOf } from '../../providers/anthropic/client';
import { Refusal } from '../../refusal';
import { EDITOR, endpointSchema, readSettings, saveSetting, wrongSetting, type EndpointSetting } from '../settings';
import { endpointService, type Models } from './models';
import { chooseBrain } from './pickers';
import { setKey } from './set-key';

export async function connect(models: Models): Promise<void> {
  const way = await vscode.window.showQuickPick(
    [
      ...SERVICES.map((service) => ({
        label: `$(key) ${t('{0} API key', service.label)}`,
        detail: service.keyHint(),
        take: () => useService(models, service),
      })),
      {
        label: `$(copilot) ${t('The editor’s own models')}`,
        detail: t('GitHub Copilot or another model provider that you are signed in to. No key is needed.'),
        take: useEditor,
      },
      {
        label: `$(server) ${t('An Anthropic-compatible endpoint')}`,
        detail: t('A gateway, DeepSeek, GLM, Kimi or a local Ollama.'),
        take: addEndpoint,
      },
    ],
    { title: t('Connect Fleet to a model'), ignoreFocusOut: true },
  );
  await way?.take(models);
}

async function useService(models: Models, service: Service): Promise<void> {
  if (!(await setKey(models, service)) || providerNameOf(readSettings().brain) === service.name) return;
  await (providerNameOf(FIRST_BRAIN) === service.name
    ? saveSetting('brain', FIRST_BRAIN)
    : chooseBrain(models, service.name));
}

async function useEditor(models: Models): Promise<void> {
  if (!(await models.editor.list()).length)
    throw new Refusal(t('The editor offers no model. Sign in to GitHub Copilot or another provider first.'));
  await chooseBrain(models, EDITOR);
}

async function addEndpoint(models: Models): Promise<void> {
  // Saving would write the default over a list that only needs correcting.
  const wrong = wrongSetting();
  if (wrong) throw new Refusal(wrong.text);

  const endpoint = await askForEndpoint();
  const service = endpoint && endpointService(endpoint);
  if (!service || !(await setKey(models, service))) return;
  const served = await service
    .open(() => models.keys.get(service))
    .list()
    .catch(() => []);
  if (!served.length) {
    const ids = await ask(t('This endpoint lists no models. Give their ids, with commas between.'), /[^\s,，]/);
    if (!ids) return;
    endpoint.models = ids.split(/[\s,，]+/).filter(Boolean);
  }
  const others = readSettings().endpoints.filter(({ name }) => name !== endpoint.name);
  await saveSetting('endpoints', [...others, endpoint]);
  await chooseBrain(models, endpoint.name);
}

async function askForEndpoint(): Promise<EndpointSetting | undefined> {
  const fits = (field: 'url' | 'name'): Pick<RegExp, 'test'> => ({
    test: (text) => endpointSchema.shape[field].safeParse(text).success,
  });
  const address = await ask(t('Give the endpoint’s address, starting with https:// or http://'), fits('url'));
  if (!address) return undefined;
  const url = baseUrlOf(address);
  const name = await ask(t('Give it a name, with no space or slash.'), fits('name'), new URL(url).hostname);
  return name ? { name, url } : undefined;
}

async function ask(prompt: string, rule: Pick<RegExp, 'test'>, value?: string): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    title: t('An Anthropic-compatible endpoint'),
    prompt,
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (rule.test(text.trim()) ? undefined : prompt),
  });
  return answer?.trim();
}
