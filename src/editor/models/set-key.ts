import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { ModelError, OptionError, type Service, type Variables } from '../../models/model';
import { maskSecrets } from '../../project/secrets';
import { messageOf } from '../../refusal';
import { tell, withoutLinks } from '../notify';
import { askChecked, type Checked } from './checked-input';
import type { Models } from './models';
import { services, variables } from './services';
import { setOption } from './set-option';

/** Asks whose key to set. */
export async function setAnyKey(models: Models): Promise<void> {
  const items = services().map((service) => ({ label: service.label, description: service.url, service }));
  const picked = await vscode.window.showQuickPick(items, { title: t('Whose API key?') });
  if (picked) await setKey(models, picked.service, 'remove');
}

/** Asks for a key, tests it and saves it. False if the user gave up. */
export async function setKey(
  models: Models,
  service: Service,
  whenEmpty: 'keep' | 'remove' = 'keep',
): Promise<boolean> {
  const look = {
    title: t('API key for {0}', service.label),
    prompt: service.keyHint(),
    placeholder:
      whenEmpty === 'remove'
        ? t('Paste the key, or leave this empty to remove a saved one')
        : t('Paste the key, or leave this empty to keep the one in use'),
    password: true,
  };
  const given = await askChecked(look, async (text) => {
    const typed = unwrap(text);
    const isKept = !typed && whenEmpty === 'keep';
    const key = isKept ? ((await models.keys.get(service)) ?? '') : typed;
    const isLacking =
      isKept && !key && service.keyVariable && service.lacks?.(false, variables) === service.keyVariable;
    const findings: Findings = isLacking
      ? { objection: t('No API key is set.') }
      : await examine(key, service, variables);
    return { key, isKept, ...findings };
  });
  if (!given) return false;

  const { key, isKept, doubt, needs } = given;
  if (needs && !(await setOptionFor(key, service, needs.variable))) return false;
  if (!isKept) await models.keys.save(key, service);
  const news = key || isKept || service.url ? t('Fleet is connected.') : t('The key is removed.');
  if (!doubt) vscode.window.setStatusBarMessage(news, 5000);
  else if (key && !isKept) void tell(t('The key is saved, but the connection could not be tested: {0}', doubt));
  return true;
}

/** Asks for an option until the key works with it. */
const setOptionFor = (key: string, service: Service, variable: string): Promise<boolean> =>
  setOption(service, variable, async (value) => {
    const tried: Variables = (name) => (name === variable ? value || undefined : variables(name));
    const { objection, needs } = await examine(key, service, tried);
    return objection ?? needs?.cause;
  });

/** A key is often copied with the spaces, quotes or `export NAME=` that stood around it. */
const unwrap = (pasted: string): string =>
  pasted.replace(/^\s*(export\s+)?[A-Z_]+(KEY|TOKEN)\s*=/, '').replace(/^[\s\p{Cf}'"]+|[\s\p{Cf}'"]+$/gu, '');

interface Findings extends Checked {
  doubt?: string;
  needs?: { variable: string; cause: string };
}

/** Tests the connection by listing models, which costs nothing. */
async function examine(key: string, service: Service, read: Variables): Promise<Findings> {
  if (/[^!-~]/.test(key)) return { objection: t('A key has no spaces or special characters. Copy it again.') };
  if (!key && !service.url) return {};
  try {
    await service.open(() => Promise.resolve(key || undefined), read).list({ afresh: true });
    return {};
  } catch (error) {
    const cause = withoutLinks(maskSecrets(messageOf(error), key ? [key] : []));
    if (error instanceof OptionError) return { needs: { variable: error.variable, cause } };
    return error instanceof ModelError && error.kind === 'key' ? { objection: cause } : { doubt: cause };
  }
}
