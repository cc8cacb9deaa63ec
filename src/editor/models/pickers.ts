import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { providerNameOf } from '../../models/catalogue';
import type { ModelInfo } from '../../schemas/model';
import { isTier, tierName } from '../../wording/labels';
import type { CommandName } from '../names';
import { readSettings, saveSetting } from '../settings';
import type { Models } from './models';

type Item = vscode.QuickPickItem & { id?: string };

const TIERS = ['mechanical', 'routine', 'hard'] as const;

/** Offers the models of one provider, or of all. */
export async function chooseBrain(models: Models, provider?: string): Promise<void> {
  const picked = await pickModel(models, { title: t('Choose the brain'), current: readSettings().brain, provider });
  if (picked?.id) await saveSetting('brain', picked.id);
}

/** Offers an endpoint's models as the brain, and then as its workers unless Fleet can tell their tiers. */
export async function chooseBrainAndWorker(models: Models, provider: string): Promise<void> {
  const brain = (await pickModel(models, { title: t('Choose the brain'), provider }))?.id;
  if (!brain) return;
  if ((await tiersWith(models, models.catalogue.describe(brain), undefined)).length) {
    const hasChoice = (await modelItems(models, { provider })).filter(({ id }) => id).length > 1;
    const worker = hasChoice ? await pickWorker(models, provider) : brain;
    if (worker) await saveEndpointWorker(provider, worker);
  }
  // Last, since a request that waits starts as soon as there is a brain.
  await saveSetting('brain', brain);
}

export async function chooseWorker(models: Models): Promise<void> {
  const { workers } = readSettings();
  const details = {
    mechanical: t('Renames, boilerplate and bulk reading'),
    routine: t('Ordinary changes that the spec describes'),
    hard: t('Changes that need judgement'),
  };
  const chosen = await vscode.window.showQuickPick(
    TIERS.map((tier) => ({
      tier,
      label: tierName(tier),
      detail: details[tier],
      description: workers[tier] || t('Automatic'),
    })),
    { title: t('Choose a model for which workers?') },
  );
  if (!chosen) return;
  const first = [{ label: t('Automatic'), description: t('This tier at the brain’s own provider') }];
  const picked = await pickModel(models, { title: chosen.label, current: workers[chosen.tier], first });
  if (picked) await saveSetting('workers', { ...workers, [chosen.tier]: picked.id });
}

/** Asks for a model in place of a missing one, or for the tiers that have none, and keeps it for later runs. */
export async function replaceWorker(models: Models, brain: ModelInfo, missing: string): Promise<string | undefined> {
  const id = await pickWorker(models);
  if (!id) return undefined;
  const { workers, endpoints } = readSettings();
  const endpoint = endpoints.find(({ name }) => name === providerNameOf(brain.id));
  if (
    endpoint &&
    (isTier(missing) || (endpoint.worker && models.catalogue.describe(endpoint.worker).label === missing))
  )
    await saveEndpointWorker(endpoint.name, id);
  else {
    const tiers = await tiersWith(models, brain, isTier(missing) ? undefined : missing);
    await saveSetting('workers', { ...workers, ...Object.fromEntries(tiers.map((tier) => [tier, id])) });
  }
  return id;
}

/** The tiers that this brain would give the model of this label, or none. */
async function tiersWith({ catalogue }: Models, brain: ModelInfo, label: string | undefined): Promise<string[]> {
  const found = await Promise.all(TIERS.map((tier) => catalogue.forTier(tier, brain)));
  return TIERS.filter((_, index) => found[index]?.label === label);
}

function saveEndpointWorker(name: string, worker: string): Thenable<void> {
  const endpoints = readSettings().endpoints.map((each) => (each.name === name ? { ...each, worker } : each));
  return saveSetting('endpoints', endpoints);
}

const pickWorker = async (models: Models, provider?: string): Promise<string | undefined> =>
  (await pickModel(models, { title: t('Choose the workers’ model. A cheaper one will do.'), provider }))?.id;

interface Listing {
  current?: string;
  provider?: string;
}

/** A list of every provider's models ends with the way to get more, so it is never empty. */
async function pickModel(
  models: Models,
  { title, first = [], ...listing }: Listing & { title: string; first?: Item[] },
): Promise<Item | undefined> {
  const connect = { label: `$(plug) ${t('Connect a model')}`, alwaysShow: true };
  const last = listing.provider === undefined ? [connect] : [];
  const items = modelItems(models, listing).then((listed): Item[] => [...first, ...listed, ...last]);
  const picked = await vscode.window.showQuickPick(items, {
    title,
    matchOnDescription: true,
    ignoreFocusOut: !last.length,
  });
  if (picked !== connect) return picked;
  await vscode.commands.executeCommand('fleet.connect' satisfies CommandName);
  return undefined;
}

async function modelItems(models: Models, { current, provider }: Listing): Promise<Item[]> {
  const usable = await models.usable(provider);
  return usable.flatMap(({ id, label, group }, index) => {
    const { price } = models.catalogue.describe(id);
    const cost = price ? t('${0} in, ${1} out per million tokens', price.input, price.output) : t('price unknown');
    const item = { id, label: id === current ? `${label} $(check)` : label, description: cost };
    return group === usable[index - 1]?.group
      ? [item]
      : [{ label: group, kind: vscode.QuickPickItemKind.Separator }, item];
  });
}
