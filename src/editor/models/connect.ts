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
import { APIS, serviceNamed, type ApiName } from './services';
import { setKey } from './set-key';
import { setOption } from './set-option';

export async function connect(models: Models): Promise<void> {
  const way = await vscode.window.showQuickPick(
    [
      ...SERVICES.map((service) => ({
        label: neededOption(service)
          ? `$(cloud) ${t('Claude on {0}', service.label)}`
          : `$(key) ${t('{0} API key', service.label)}`,
        detail: neededOption(service)
          ? t('Billed to your cloud account, with the login that you have there.')
          : service.keyHint(),
        take: () => useService(models, service),
      })),
      {
        label: `$(copilot) ${t('The editor’s own models')}`,
        detail: t('GitHub Copilot or another model provider that you are signed in to. No key is needed.'),
        take: useEditor,
      },
      ...Object.entries(APIS).map(([api, { title, examples }]) => ({
        label: `$(server) ${title()}`,
        detail: examples(),
        take: () => addEndpoint(models, api as ApiName),
      })),
    ],
    { title: t('Connect Fleet to a model'), ignoreFocusOut: true },
  );
  await way?.take(models);
}

/** A cloud needs more than a key. */
const neededOption = (service: Service): string | undefined => service.lacks?.(true, () => undefined);

async function useService(models: Models, service: Service): Promise<void> {
  if (serviceNamed(service.name) !== service)
    throw new Refusal(t('An endpoint in your settings has the name {0}. Rename it first.', service.name));
  const needed = neededOption(service);
  for (const variable of needed ? Object.keys(service.options!) : []) {
    const objectTo = (value: string): string | undefined =>
      !value && variable === needed ? service.options![variable]!() : undefined;
    if (!(await setOption(service, variable, objectTo))) return;
  }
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
