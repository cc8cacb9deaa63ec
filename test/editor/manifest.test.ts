import { readFileSync } from 'node:fs';
import { config } from '@vscode/l10n';
import { expect, onTestFinished, test, vi } from 'vitest';
import chinese from '../../l10n/bundle.l10n.zh-cn.json';
import { declaredTools } from '../../scripts/agent-tools';
import { COMMANDS } from '../../src/editor/names';
import { settingsSchema, readSettings, wrongSetting } from '../../src/editor/settings';

const written = vi.hoisted(() => new Map());
vi.mock('vscode', () => ({ workspace: { getConfiguration: () => written } }));

const manifest = readFileSync('package.json', 'utf8');
const { contributes } = JSON.parse(manifest);
const settings = Object.entries(contributes.configuration.properties);

test('the settings that are declared are the schema’s, with its defaults', () => {
  const declared = Object.fromEntries(settings.map(([name, setting]) => [name.replace('fleet.', ''), setting.default]));
  expect(declared).toEqual(settingsSchema.parse({}));
});

test('every setting is described, and none can be set by a workspace or a dev container', () => {
  for (const [, setting] of settings)
    expect(setting).toMatchObject({ scope: 'application', markdownDescription: expect.any(String) });
});

test.for([
  ['budgetUsd', '5', 'fleet.budgetUsd'],
  ['budgetUsd', 0, 'fleet.budgetUsd'],
  ['workers', { cheap: 'x' }, 'fleet.workers'],
  ['endpoints', [{ name: 'a', url: 'localhost:11434' }], 'fleet.endpoints.0.url'],
  ['endpoints', [{ name: 'editor', url: 'http://localhost' }], 'fleet.endpoints.0.name'],
  ['endpoints', Array(2).fill({ name: 'a', url: 'http://localhost' }), 'same name'],
  ['prices', { 'a/b': { input: 1 } }, 'fleet.prices.a/b.output'],
])('a wrong %s of %j is named, and leaves the other settings in force', ([name, value, named]) => {
  written.clear();
  written.set('brain', 'mine/model').set(name, value);

  expect(wrongSetting()).toEqual({ name: `fleet.${name}`, text: expect.stringContaining(named) });
  expect(readSettings()).toEqual(settingsSchema.parse({ brain: 'mine/model' }));
});

test('every command in a menu or a key is declared, and every declared one is registered', () => {
  const declared = contributes.commands.map(({ command }) => command);
  const used = [...Object.values(contributes.menus).flat(), ...(contributes.keybindings ?? [])];
  const ofReview = readFileSync('src/editor/review/commands.ts', 'utf8').match(/(?<=')fleet\.\w+(?=')/g);

  expect(declared).toEqual(expect.arrayContaining(used.flatMap(({ command }) => command ?? [])));
  expect([...COMMANDS, ...ofReview]).toEqual(expect.arrayContaining(declared));
});

test('the tools that are declared are the ones that the brain and the workers have', () => {
  expect(contributes.languageModelTools, 'Run: npx tsx scripts/agent-tools.ts').toEqual(declaredTools());
});

test('every text in the manifest has its English, and no other text is kept', () => {
  const named = new Set(manifest.match(/(?<="%)[\w.]+(?=%")/g));
  expect(new Set(Object.keys(JSON.parse(readFileSync('package.nls.json', 'utf8'))))).toEqual(named);
});

test('a wrong setting is told of in the user’s language, with none of the validator’s English', () => {
  config({ contents: chinese });
  onTestFinished(() => config({ contents: {} }));
  written.clear();
  written.set('budgetUsd', '5');
  expect(wrongSetting().text).toBe('设置 fleet.budgetUsd 无效。请填写大于 0 的数字，不要加引号。');
});
