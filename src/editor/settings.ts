import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import * as z from 'zod';
import { DEFAULT_BUDGET_USD } from '../fleet/run';
import { FIRST_BRAIN, SERVICES } from '../providers';
import { tierSchema, priceSchema } from '../schemas/model';

/** The provider that stands for the editor's own models. */
export const EDITOR = 'editor';

export const endpointSchema = z.strictObject({
  name: z.string().regex(new RegExp(`^(?!${EDITOR}$)[^/\\s]+$`)),
  url: z.url({ protocol: /^https?$/ }),
  /** Anthropic's unless named. */
  api: z.enum(['anthropic', 'openai']).optional(),
  /** For an endpoint that has no Models API. */
  models: z.array(z.string().min(1)).optional(),
  /** Works for a brain at this endpoint, in every tier that has no other model. */
  worker: z.string().min(1).optional(),
});
export type EndpointSetting = z.infer<typeof endpointSchema>;

const OPTIONS = SERVICES.flatMap(({ options = {} }) => Object.keys(options));

/** package.json gives each of these the application scope, so the editor takes none of them from a workspace. */
export const settingsSchema = z.object({
  brain: z.string().trim().min(1).default(FIRST_BRAIN),
  budgetUsd: z.number().positive().default(DEFAULT_BUDGET_USD),
  workers: z.partialRecord(tierSchema.exclude(['own']), z.string().trim()).default({}),
  endpoints: z
    .array(endpointSchema)
    .refine((endpoints) => new Set(endpoints.map(({ name }) => name)).size === endpoints.length)
    .default([]),
  providerOptions: z.partialRecord(z.enum(OPTIONS), z.string().trim()).default({}),
  prices: z.record(z.string(), priceSchema).default({}),
  sandbox: z.boolean().default(true),
});
export type Settings = z.infer<typeof settingsSchema>;

const NAMES = settingsSchema.keyof().options;

function written(names: (keyof Settings)[]): Record<string, unknown> {
  const section = vscode.workspace.getConfiguration('fleet');
  return Object.fromEntries(names.map((name) => [name, section.get(name)]));
}

const ruleFor = (name: keyof Settings): string =>
  ({
    brain: t('Give the id of a model.'),
    budgetUsd: t('Give a number above 0, with no quotes.'),
    workers: t('Give a model’s id under “mechanical”, “routine” or “hard”.'),
    endpoints: t(
      'An endpoint needs a “name” with no space or slash, and a “url” that starts with https:// or http://. No two may have the same name.',
    ),
    providerOptions: t('Give text under any of these: {0}.', OPTIONS.join(', ')),
    prices: t('Give each model the numbers “input” and “output”.'),
    sandbox: t('Give true or false, with no quotes.'),
  })[name];

/** The first setting that is wrong. While there is one, no run starts. */
export function wrongSetting(): { name: string; text: string } | undefined {
  const issue = settingsSchema.safeParse(written(NAMES)).error?.issues[0];
  if (!issue) return undefined;
  const name = issue.path[0] as keyof Settings;
  const text = t('The setting {0} is not valid. {1}', ['fleet', ...issue.path].join('.'), ruleFor(name));
  return { name: `fleet.${name}`, text };
}

/** A wrong setting reads as its default, so that a slip made during a run does not end it. */
export const readSettings = (): Settings =>
  settingsSchema.parse(written(NAMES.filter((name) => settingsSchema.safeParse(written([name])).success)));

export const saveSetting = <Name extends keyof Settings>(name: Name, value: Settings[Name]): Thenable<void> =>
  vscode.workspace.getConfiguration('fleet').update(name, value, vscode.ConfigurationTarget.Global);

export const onDidChangeSettings = (listener: () => void): vscode.Disposable =>
  vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('fleet') && listener());
