import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../server';
import { call, lastText, say, script } from '../server/script';
import { tempFolder } from '../support/folders';
import { eventually, openEditor } from './harness';
import { button, enter, send, soon } from './support';

const CART = `export function total(items) {
  console.log(items);
  const prices = items.filter((item) => item.inStock);
  return prices.reduce((sum, item) => sum + item.price, 0);
}

export function average(items) {
  return total(items) / items.length;
}
`;
const MARKUP = '<img src=x> ![](x.png) [Click](command:fleet.acceptAll) **now** $(check) www.example.com';
const EDITS = [
  { old: '  console.log(items);\n', new: '', why: 'This logs every customer’s cart.' },
  { old: 'sum + item.price', new: 'sum + item.price * item.count', why: 'Count every unit, $(not) every line.' },
  { old: '  return total', new: '  if (!items.length) return 0; // ``` <b>none</b>\n  return total', why: MARKUP },
].map((edit) => ({ at: 'cart.js', ...edit }));
const NEW_FILE = { at: 'notes.txt', new: 'Totals count every unit.\n', why: 'Say what changed.' };

/** What the editor writes among a document's own words. */
const insertedWords = (page) =>
  page.locator('.part.editor .view-line span').evaluateAll((spans) =>
    spans
      .map((span) => getComputedStyle(span, '::after').content)
      .filter((content) => /^".+"$/.test(content))
      .map((content) => JSON.parse(content).replaceAll('\u00a0', ' ')),
  );

const MANY = [...'abcdefgh'].map((name) => `${name}.js`);
const many = (text) => Object.fromEntries(MANY.map((name) => [name, text]));

test('hunks are reviewed by mouse and key, survive a reload, and never take the keyboard', async () => {
  const folder = tempFolder({
    ...many('old();\n'),
    'cart.js': CART,
    'error.txt': 'Error: expected 10, got 5\n    at total (cart.js:4:3)',
  });
  const spec = {
    cause: 'Counts are ignored.',
    chain: ['cart.js:4 Adds each price once.'],
    edits: [...EDITS, NEW_FILE],
  };
  const wide = { ...spec, edits: MANY.map((at) => ({ at, old: 'old', new: 'fresh', why: 'It was renamed.' })) };
  const server = await startServer({
    answer: script({ brain: [call('spec', spec), say('I will leave it.'), call('spec', wide)] }),
  });
  onTestFinished(server.close);
  const editor = await openEditor({ folder, env: server.env });
  onTestFinished(editor.close);

  const { page } = editor;
  const cart = () => readFileSync(join(folder, 'cart.js'), 'utf8');
  const lens = (name) => page.locator('.codelens-decoration a').getByText(name, { exact: true });
  const thread = (text) => page.locator('.review-widget', { hasText: text });
  const waiting = (count) => page.getByText(`Fleet: ${count} to review`).waitFor();

  await editor.openFile('error.txt');
  // The editor takes the focus a moment after its tab shows.
  await eventually(async () => {
    await editor.command('Select All');
    await page
      .locator('.statusbar')
      .getByText(/\d+ selected/)
      .waitFor({ timeout: 3000 });
  });
  await editor.command('Fleet: Diagnose with Fleet');
  await lens('3/4').waitFor();
  await page.locator('.codelens-decoration', { hasText: /Count every unit, \$.?\(not\)/ }).waitFor();
  await soon(() => insertedWords(page)).toEqual([' * item.count']);
  await thread(MARKUP).getByText('``` <b>none</b>').waitFor();
  expect(await thread(MARKUP).locator('.review-comment').locator('a, img, b, .codicon').count()).toBe(0);
  expect(await thread('').count()).toBe(1);
  expect(cart()).toBe(CART);
  expect(await page.locator('.comments-panel').isVisible()).toBe(false);
  await editor.screenshot('review');

  await lens('Accept').nth(1).dblclick();
  await waiting(3);
  const counted = CART.replace(EDITS[1].old, EDITS[1].new);
  expect(cart()).toBe(counted);

  await page.keyboard.press('ControlOrMeta+z');
  await waiting(4);
  await eventually(() => expect(cart()).toBe(CART));
  await thread(MARKUP)
    .getByRole('button', { name: /^Accept Change/ })
    .click();
  await waiting(3);

  // The user changes the line that the first hunk removes, while the window is closed.
  await editor.kill();
  const mine = CART.replace(EDITS[2].old, EDITS[2].new).replace('console.log', 'console.debug');
  writeFileSync(join(folder, 'cart.js'), mine);
  await editor.restart();
  await waiting(3);
  await editor.openFile('cart.js');
  await thread('Fleet will not write this').waitFor();
  await editor.screenshot('review-conflict');
  await page.locator('.editor-actions').getByRole('button', { name: 'Accept Changes in File' }).click();
  await waiting(2);
  await page.getByText('Fleet changed cart.js in 1 of 2 places.').first().waitFor();
  expect(cart()).toBe(mine.replace(EDITS[1].old, EDITS[1].new));

  await lens('1/2').click();
  await thread('Say what changed').waitFor();
  await editor.screenshot('review-new-file');
  expect(existsSync(join(folder, 'notes.txt'))).toBe(false);
  await page.keyboard.press(process.platform === 'darwin' ? 'Control+Meta+y' : 'Alt+y');
  await waiting(1);
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe(NEW_FILE.new);

  await thread('Fleet will not write this').waitFor();
  await page.locator('.codelens-decoration').getByTitle('Reject with Comment…').click();
  await enter(editor, 'What should be different?', 'I want that log.');
  await eventually(() => expect(lastText(server.exchanges[1].request)).toContain('cart.js:2. I want that log.'));
  await thread('').waitFor({ state: 'detached' });

  const sidebar = await editor.sidebar();
  await sidebar.getByText('I will leave it.').waitFor();
  await send(sidebar, 'Now rename old.');
  await waiting(MANY.length);
  await page.locator('.tab.active', { hasText: MANY[0] }).waitFor();
  const terminal = await editor.terminal('echo $((6*7))', /42/);
  const tabs = () => page.locator('.tab .label-name').allTextContents();
  const tabsBefore = await tabs();
  await button(sidebar, 'Accept all').click();
  await terminal.click();
  await page.keyboard.type('echo typed while Fleet writes', { delay: 20 });
  await sidebar.getByText('8 of 8 accepted').waitFor();
  await soon(editor.terminalText).toContain('echo typed while Fleet writes');
  for (const name of MANY) expect(readFileSync(join(folder, name), 'utf8')).toBe('fresh();\n');
  expect(await tabs()).toEqual(tabsBefore);
  await editor.screenshot('review-accept-all');
});
