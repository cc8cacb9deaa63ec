// Every view shows the one verdict that is true of what is accepted or still waiting.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sh } from '../project/shell';
import { say } from '../server/script';
import { writeFiles } from '../support/folders';
import { CART, FIX, FIXED_CART, ownFix } from '../support/shop';
import { EMPTY, NEW_TEST, UNRELATED, withTests } from '../support/tested-shop';
import { openEditor } from './harness';
import * as user from './support';

const { button, newRun, send, soon, titleButton } = user;
const COMMENT = { at: 'src/tax.js', old: 'exports', new: '// Percent.\nexports', why: 'Name the unit.' };
const folder = user.fileFolder({
  ...withTests(EMPTY + UNRELATED, { lint: 'node --check src/cart.js' }),
  'src/cart.js': `${CART}require('./hooks');\n`,
  'src/hooks.js': '',
});
const git = (line) => sh(folder, `git ${line}`);
let editor, page, server, sidebar;

beforeAll(async () => {
  for (const line of ['init -qb main', 'add .', 'commit -qm shop', 'switch -qc other']) git(line);
  writeFiles(folder, { 'src/hooks.js': "require('./cart').total = () => 0;\n" });
  for (const line of ['commit -qam free', 'switch -q main']) git(line);
  server = await user.scriptedServer();
  editor = await openEditor({ folder, env: server.env });
  ({ page } = editor);
  await user.fleetInstalled(editor);
});
afterAll(() => Promise.all([editor?.close(), server?.close()]));
user.pictureEach(() => editor);

const dock = () => sidebar.getByRole('region', { name: 'Proposed changes' });
const click = (name) => button(sidebar, name).click();
const cart = () => readFileSync(join(folder, 'src/cart.js'), 'utf8');
const lenses = () => page.locator('.codelens-decoration').allTextContents();

/** The header, the dock and the status bar all say this, and only a verdict that stands has a card that looks current. */
async function shows(verdict) {
  await soon(async () => [
    await sidebar.locator('.run-header [role=status]').innerText(),
    await dock().locator('strong').first().innerText(),
    (await page.locator('[id="fleet.fleet.cost"]').innerText()).split('·')[1]?.trim(),
    await sidebar.getByRole('article', { name: 'Proof', exact: true }).count(),
  ]).toEqual([verdict, verdict, verdict, verdict === 'Not checked' ? 0 : 1]);
}

function storedEvents() {
  const runs = join(editor.home, 'runs');
  const logs = readdirSync(runs, { recursive: true }).filter((path) => path.endsWith('.jsonl'));
  return readFileSync(join(runs, logs.sort().at(-1)), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
}

async function start(problem) {
  server.play({ brain: [ownFix([FIX, NEW_TEST, COMMENT]), say('It is in your files.')] });
  sidebar = await newRun(editor);
  await send(sidebar, problem);
}

test('a check that was not allowed is named, and Check again asks for it', async () => {
  await start('Two of a thing cost the same as one.');
  await click('Always in this workspace');
  await soon(() => sidebar.getByRole('textbox', { name: 'Command' }).inputValue()).toBe('npm run lint');
  await click('Skip');
  await shows('Proven');
  await soon(lenses).toEqual([expect.stringMatching(/1\/3\W+Count every unit/)]);
  expect(await sidebar.getByRole('article', { name: 'Proof' }).innerText()).toMatch(
    /npm run lint\s+Not run: it was not allowed[^]*counts units[^]*Old failures: 1/,
  );
  await editor.screenshot('verdict-not-allowed');

  await click('Check again');
  await click('Always in this workspace');
  await shows('Proven');
  expect(await button(sidebar, 'Check again').count()).toBe(0);
});

test('on another branch it is not checked, in the review and in History too', async () => {
  git('switch -q other');
  await shows('Not checked');
  await soon(lenses).toContainEqual(expect.stringContaining('Not checked'));
  await editor.screenshot('verdict-lapsed');

  await titleButton(editor, 'History');
  git('switch -q main');
  await sidebar.getByRole('button', { name: /Proven.*3 to review/ }).click();
  await shows('Proven');
  await soon(lenses).not.toContainEqual(expect.stringContaining('Not checked'));
});

test('it stands at every moment of Accept all, and through Revert', async () => {
  const before = storedEvents().length;
  await click('Accept all');
  await dock().getByText('3 of 3 accepted').waitFor();
  await shows('Proven');
  await click('Revert');
  await dock().getByText('3 to review').waitFor();
  await shows('Proven');
  expect(storedEvents().slice(before)).toMatchObject(Array(6).fill({ type: 'decided' }));
});

test('accepting on another branch proves nothing, and Check again finds the failure', async () => {
  git('switch -q other');
  await click('Accept all');
  await dock().getByText('3 of 3 accepted').waitFor();
  await shows('Not checked');
  await click('Check again');
  await shows('Checks fail');
  await editor.screenshot('verdict-fails');
  await click('Revert');
  await dock().getByText('3 to review').waitFor();
  git('switch -q main');
  await shows('Proven');
});

test('a fix and its test are proven again without a cosmetic hunk, and Undo leaves the fix waiting', async () => {
  await click('Reject src/tax.js');
  await shows('Not checked');
  await click(`Accept ${NEW_TEST.at}`);
  await click('Accept src/cart.js');
  await dock().getByText('2 of 3 accepted').waitFor();
  await click('Check again');
  await shows('Proven');

  await editor.openFile('src/cart.js');
  await page.keyboard.press('ControlOrMeta+z');
  await dock().getByText('1 to review').waitFor();
  await soon(cart).toContain(CART);
  await shows('Proven');
  await click('Accept all');
  await soon(cart).toContain(FIXED_CART);
  // The next test resets the files, which must not come before the editor has done saving.
  await dock().getByText('2 of 3 accepted').waitFor();
  await soon(() => page.locator('.tab.dirty').count()).toBe(0);
});

test('with the fix rejected nothing is proven, and checking what is left finds no fix', async () => {
  git('reset -q --hard');
  git('clean -qfd');
  await start('Quantities are ignored.');
  await shows('Proven');
  await click('Accept src/tax.js');
  await dock().getByText('2 to review').waitFor();
  await click('Reject all');
  await shows('Not checked');
  await click('Check again');
  await shows('Checks fail');

  await click('Revert');
  await dock().getByText('to review').waitFor();
  await click('Reject all');
  await dock().getByText('0 of 3 accepted').waitFor();
  await shows('Not checked');
  expect(await button(sidebar, 'Check again').count()).toBe(0);
});
