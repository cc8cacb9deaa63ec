import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { ModelError, type Service } from '../../models/model';
import { maskSecrets } from '../../project/secrets';
import { messageOf } from '../../refusal';
import { tell, withoutLinks } from '../notify';
import { endpointService, services, type Models } from './models';

/** Asks whose key to set, where there is a choice. */
export async function setAnyKey(models: Models): Promise<void> {
  const items = services().map((service) => ({ label: service.label, description: service.url, service }));
  const picked = items[1] ? await vscode.window.showQuickPick(items, { title: t('Whose API key?') }) : items[0];
  if (picked) await setKey(models, picked.service, 'remove');
}

/** Asks for a key, tests it and saves it. A key that is turned down stays in the box. False if the user gave up. */
export function setKey(models: Models, service: Service, whenEmpty: 'keep' | 'remove' = 'keep'): Promise<boolean> {
  const box = Object.assign(vscode.window.createInputBox(), {
    title: t('API key for {0}', service.label),
    prompt: service.keyHint(),
    placeholder:
      whenEmpty === 'remove'
        ? t('Paste the key, or leave this empty to remove a saved one')
        : t('Paste the key, or leave this empty to keep the one in use'),
    password: true,
    ignoreFocusOut: true,
  });
  return new Promise<boolean>((resolve, reject) => {
    let isOpen = true;
    const submit = async (): Promise<void> => {
      const typed = unwrap(box.value);
      const isKept = !typed && whenEmpty === 'keep';
      box.busy = true;
      const key = isKept ? ((await models.keys.get(service)) ?? '') : typed;
      const isLacking = isKept && !key && service.keyVariable;
      const { objection, doubt } = isLacking ? { objection: t('No API key is set.') } : await examine(key, service);
      if (!isOpen) return;
      box.busy = false;
      if (objection) return void (box.validationMessage = objection);
      if (!isKept) await models.keys.save(key, service);
      resolve(true);
      const news = key || service.url ? t('Fleet is connected.') : t('The key is removed.');
      if (!doubt) vscode.window.setStatusBarMessage(news, 5000);
      else if (typed) void tell(t('The key is saved, but the connection could not be tested: {0}', doubt));
    };
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(() => box.busy || submit().catch(reject));
    box.onDidHide(() => resolve((isOpen = false)));
    box.show();
  }).finally(() => box.dispose());
}

/** A key is often copied with the spaces, quotes or `export NAME=` that stood around it. */
const unwrap = (pasted: string): string =>
  pasted.replace(/^\s*(export\s+)?[A-Z_]+(KEY|TOKEN)\s*=/, '').replace(/^[\s\p{Cf}'"]+|[\s\p{Cf}'"]+$/gu, '');

/** Tests the connection by listing models, which costs nothing. */
async function examine(key: string, service: Service): Promise<{ objection?: string; doubt?: string }> {
  if (/[^!-~]/.test(key)) return { objection: t('A key has no spaces or special characters. Copy it again.') };
  if (!key && !service.url) return {};
  try {
    // Without the ids from the settings, so that the endpoint itself is asked.
    const bare = service.url ? endpointService({ name: service.name, url: service.url }) : service;
    await bare.open(() => Promise.resolve(key || undefined)).list();
    return {};
  } catch (error) {
    const cause = withoutLinks(maskSecrets(messageOf(error), key ? [key] : []));
    return error instanceof ModelError && error.kind === 'key' ? { objection: cause } : { doubt: cause };
  }
}
