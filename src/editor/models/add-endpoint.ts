import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { ModelError } from '../../models/model';
import { maskSecrets } from '../../project/secrets';
import { SERVICES } from '../../providers';
import { Refusal } from '../../refusal';
import { endpointSchema, readSettings, saveSetting, wrongSetting, type EndpointSetting } from '../settings';
import type { Models } from './models';
import { chooseBrainAndWorker } from './pickers';
import { APIS, endpointService, variables, type ApiName } from './services';
import { setKey } from './set-key';

/** From an address to a brain and workers that can run. */
export async function addEndpoint(models: Models, api: ApiName, lastAddress?: string): Promise<void> {
  // Saving would write the default over a list that only needs correcting.
  const wrong = wrongSetting();
  if (wrong) throw new Refusal(wrong.text);

  const endpoint = await askForEndpoint(api, lastAddress);
  const service = endpoint && endpointService(endpoint);
  if (!service || !(await setKey(models, service))) return;
  const served = await service
    .open(() => models.keys.get(service), variables)
    .list()
    .catch((error: unknown) => (error instanceof ModelError && error.kind === 'transient' ? error : []));

  if (served instanceof ModelError) {
    const [again, anyway] = [t('Correct the address, or try it again'), t('Add it anyway')];
    const title = maskSecrets(served.message, models.keys.known);
    const way = await vscode.window.showQuickPick([again, anyway], { title, ignoreFocusOut: true });
    if (way !== anyway) return way ? addEndpoint(models, api, endpoint.url) : undefined;
  }
  if (served instanceof ModelError || !served.length) {
    const prompt = t('Fleet has no list of this endpoint’s models. Give their ids, with commas between.');
    const ids = await ask(api, prompt, (text) => (/[^\s,，]/.test(text) ? undefined : prompt));
    if (!ids) return;
    endpoint.models = ids.split(/[\s,，]+/).filter(Boolean);
  }
  const others = readSettings().endpoints.filter(({ name }) => name !== endpoint.name);
  await saveSetting('endpoints', [...others, endpoint]);
  await chooseBrainAndWorker(models, endpoint.name);
}

/** A name that stands for another address is refused: the brain and the workers that use it would move there. */
async function askForEndpoint(api: ApiName, lastAddress?: string): Promise<EndpointSetting | undefined> {
  const { shape } = endpointSchema;
  const { baseUrlOf } = APIS[api];
  const [forAddress, forName] = [
    t('Give the endpoint’s address, starting with https:// or http://'),
    t('Give it a name, with no space or slash.'),
  ];
  const address = await ask(
    api,
    forAddress,
    (text) => (shape.url.safeParse(text).success ? undefined : forAddress),
    lastAddress,
  );
  if (!address) return undefined;
  // An address that ends in /responses says which API to use.
  const url = /\/responses\/*$/.test(address) ? address : baseUrlOf(address);
  const { endpoints } = readSettings();
  const same = endpoints.find((each) => baseUrlOf(each.url) === baseUrlOf(url));
  const ownerOf = (name: string): EndpointSetting | undefined =>
    endpoints.find((each) => each.name === name && baseUrlOf(each.url) !== baseUrlOf(url));

  const { hostname } = new URL(url);
  let suggested = same?.name ?? hostname;
  for (let count = 2; ownerOf(suggested); count++) suggested = `${hostname}-${count}`;
  const name = await ask(
    api,
    forName,
    (text) => {
      const owner = ownerOf(text);
      if (owner) return t('The endpoint at {0} has this name. Choose another.', owner.url);
      if (text !== same?.name && SERVICES.some((service) => text && service.name === text))
        return t('One of Fleet’s own providers has this name. Choose another.');
      return shape.name.safeParse(text).success ? undefined : forName;
    },
    suggested,
  );
  return name ? { name, url, api: api === 'anthropic' ? undefined : api } : undefined;
}

async function ask(
  api: ApiName,
  prompt: string,
  objectTo: (text: string) => string | undefined,
  value?: string,
): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    title: APIS[api].title(),
    prompt,
    value,
    ignoreFocusOut: true,
    validateInput: (text) => objectTo(text.trim()),
  });
  return answer?.trim();
}
