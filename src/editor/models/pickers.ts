import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { providerNameOf } from '../../models/catalogue';
import { readSettings, saveSetting } from '../settings';
import type { Models } from './models';

type Item = vscode.QuickPickItem & { id?: string };

/** Offers the models of one provider, or of all. */
export async function chooseBrain(models: Models, provider?: string): Promise<void> {
  const items = modelItems(models, readSettings().brain, provider);
  const picked = await vscode.window.showQuickPick(items, { title: t('Choose the brain'), matchOnDescription: true });
  if (picked?.id) await saveSetting('brain', picked.id);
}

export async function chooseWorker(models: Models): Promise<void> {
  const { workers } = readSettings();
  const tiers = [
    { tier: 'mechanical', label: t('Mechanical'), detail: t('Renames, boilerplate and bulk reading') },
    { tier: 'routine', label: t('Routine'), detail: t('Ordinary changes that the spec describes') },
    { tier: 'hard', label: t('Hard'), detail: t('Changes that need judgement') },
  ] as const;
  const chosen = await vscode.window.showQuickPick(
    tiers.map((item) => ({ ...item, description: workers[item.tier] || t('Automatic') })),
    { title: t('Choose a model for which workers?') },
  );
  if (!chosen) return;
  const automatic: Item = { label: t('Automatic'), description: t('This tier at the brain’s own provider') };
  const items = modelItems(models, workers[chosen.tier]).then((listed) => [automatic, ...listed]);
  const picked = await vscode.window.showQuickPick(items, { title: chosen.label, matchOnDescription: true });
  if (picked) await saveSetting('workers', { ...workers, [chosen.tier]: picked.id });
}

async function modelItems(models: Models, current?: string, provider?: string): Promise<Item[]> {
  const usable = (await models.usable()).filter(({ id }) => provider === undefined || providerNameOf(id) === provider);
  return usable.flatMap(({ id, label, group }, index) => {
    const { price } = models.catalogue.describe(id);
    const cost = price ? t('${0} in, ${1} out per million tokens', price.input, price.output) : t('price unknown');
    const item = { id, label: id === current ? `${label} $(check)` : label, description: cost };
    return group === usable[index - 1]?.group
      ? [item]
      : [{ label: group, kind: vscode.QuickPickItemKind.Separator }, item];
  });
}
