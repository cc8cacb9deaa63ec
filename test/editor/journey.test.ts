// A new user's way through the installed package, by mouse.
import { execSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FIXED_SAMPLE, SAMPLE, sampleScript } from '../../demo/script';
import { startServer } from '../server';
import { allText } from '../server/script';
import { openEditor, PATIENCE_MS } from './harness';
import { button, choose, enter, fileFolder, newRun, pictureEach, quickInput, revealed, soon } from './support';

const folder = fileFolder();
const vsix = join(fileFolder(), 'fleet.vsix');
let editor, server;

beforeAll(async () => {
  execSync(`npm run package --ignore-scripts -- "${vsix}"`, { stdio: 'pipe', timeout: 2 * PATIENCE_MS });
  cpSync(SAMPLE, folder, { recursive: true });
  server = await startServer({ answer: sampleScript });
  editor = await openEditor({
    folder,
    vsix,
    env: { ANTHROPIC_BASE_URL: server.url, FLEET_BANNER: 'A script answers.' },
  });
});
afterAll(() => Promise.all([editor?.close(), server?.close()]));
pictureEach(() => editor);

const filesIn = (root) =>
  Object.fromEntries(Object.keys(FIXED_SAMPLE).map((path) => [path, readFileSync(join(root, path), 'utf8')]));

test('the package is under 8 MB', () => {
  expect(statSync(vsix).size).toBeLessThan(8e6);
});

test('the installed README points at no picture or page that was left out', () => {
  const extensions = join(editor.home, '../extensions');
  const installed = readdirSync(extensions).find((name) => name.startsWith('fleet.'));
  const readme = readFileSync(join(extensions, installed, 'readme.md'), 'utf8');
  expect(readme).toContain('# Fleet');
  expect(readme).not.toMatch(/\]\((?!https:|#)/);
});

test('first use offers every way in, tests the key, and then starts what was asked for', async () => {
  await editor.page.bringToFront();
  await editor.page.evaluate(() => navigator.clipboard.writeText('Error: asked before there was a key'));
  await editor.command('Fleet: Diagnose Clipboard');
  const sidebar = await revealed(editor);
  await sidebar.getByText('A script answers.').waitFor();
  await button(sidebar, 'Connect a model').click();
  await soon(() => quickInput(editor).locator('.monaco-list-row').allTextContents()).toEqual([
    expect.stringContaining('include API credit'),
    ...['OpenAI API key', 'Bedrock', 'Vertex', 'own models', 'Anthropic-compatible', 'OpenAI-compatible'].map((way) =>
      expect.stringContaining(way),
    ),
  ]);
  await editor.screenshot('ways-in');
  await choose(editor, 'Anthropic API key');
  await enter(editor, 'API key for Anthropic', 'sk-ant-wrong');
  await quickInput(editor).locator('.monaco-inputbox.error').waitFor();
  await editor.screenshot('wrong-key');
  await enter(editor, 'API key for Anthropic', `  "${server.key}" `);

  await sidebar.getByText('Error: asked before there was a key').first().waitFor();
  await sidebar.getByText('This is a script, not a model').waitFor();
  await newRun(editor);
  await soon(() => sidebar.getByLabel('Brain', { exact: true }).textContent()).toContain('Claude Opus 5.5');
  expect(server.exchanges.splice(0)).toHaveLength(1);
});

test('from an error in the terminal to a proven fix in four clicks', async () => {
  const { page } = editor;
  await page.evaluate(() => navigator.clipboard.writeText('my own clipboard'));
  const terminal = await editor.terminal('npm test', /reading 'dollars'/);
  await page.getByRole('button', { name: 'Diagnose Last Failed Command' }).waitFor();
  await editor.dragOver(terminal);
  // On Windows a right-click copies, so a selection has a button too.
  await button(page.locator('.part.panel'), 'Diagnose with Fleet').waitFor();

  await editor.contextMenu(terminal, /^Diagnose with Fleet/);
  const sidebar = await revealed(editor);
  await soon(() => sidebar.getByRole('textbox', { name: 'Command' }).inputValue()).toBe('npm test');
  await editor.screenshot('asking');
  await button(sidebar, 'Always in this workspace').click();

  await sidebar.getByText('Money is held as fractions of a dollar').first().waitFor();
  await sidebar.getByText('Renamed dollars to cents').waitFor({ state: 'attached' });
  await sidebar.getByRole('region', { name: 'Proposed changes' }).getByText('Proven').waitFor();
  await page.locator('.codelens-decoration').getByText('Accept', { exact: true }).first().waitFor();
  await editor.screenshot('proven');
  expect(filesIn(folder)).toEqual(filesIn(SAMPLE));

  await editor.openFile('package.json');
  const tabs = () => page.locator('.part.editor .tab .label-name').allTextContents();
  const before = await tabs();
  await button(sidebar, 'Accept all').click();
  await sidebar.getByText(/^(\d+) of \1 accepted/).waitFor();
  await soon(tabs).toEqual(before);
  await page.locator('.tab.active', { hasText: 'package.json' }).waitFor();
  expect(filesIn(folder)).toEqual(FIXED_SAMPLE);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('my own clipboard');
  // Only the shipped ripgrep, grammars and probes can have put a function's name and lines in the evidence.
  expect(allText(server.exchanges[0].request)).toMatch(/what the failure ran[^]*\.js: \w+ \d+-\d+/);
  const usd = server.exchanges.reduce((sum, { costUsd }) => sum + costUsd, 0);
  await soon(async () =>
    Number((await page.locator('[id="fleet.fleet.cost"]').textContent()).split('$')[1]),
  ).toBeCloseTo(usd, 2);
});

test('the next failure takes two clicks, and no selection', async () => {
  await editor.command('View: Close All Editors');
  cpSync(SAMPLE, folder, { recursive: true });
  await editor.page.locator('.terminal-wrapper.active .xterm').first().click();
  const asked = server.exchanges.length;

  await editor.page.getByRole('button', { name: 'Diagnose Last Failed Command' }).click();
  const sidebar = await revealed(editor);
  await sidebar.getByRole('region', { name: 'Proposed changes' }).getByText('Proven').waitFor();
  await button(sidebar, 'Accept all').click();

  await soon(() => filesIn(folder)).toEqual(FIXED_SAMPLE);
  expect(await sidebar.getByRole('heading', { level: 1 }).textContent()).toMatch(/Error/);
  expect(allText(server.exchanges[asked].request)).toContain('npm test failed with exit code 1.');
});
