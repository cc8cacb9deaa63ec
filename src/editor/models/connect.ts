// First use: the ways to reach a model.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { providerNameOf } from '../../models/catalogue';
import type { Service } from '../../models/model';
import { FIRST_BRAIN, SERVICES } from '../../providers';
import { Refusal } from '../../refusal';
import { EDITOR, readSettings, saveSetting } from '../settings';
import { addEndpoint } from './add-endpoint';
import type { Models } from './models';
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
