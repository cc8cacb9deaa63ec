// What the tests of Fleet's side of the editor share.
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, vi } from 'vitest';
import { startServer } from '../server';
import { lastText, say, script } from '../server/script';
import { writeFiles } from '../support/folders';
import { PATIENCE_MS } from './harness';
import { eventually } from './harness/eventually';

// Each wait has its own limit and says what it waited for. A whole test is many of them.
vi.setConfig({ testTimeout: 4 * PATIENCE_MS, hookTimeout: 4 * PATIENCE_MS });

export const soon = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** A folder that lasts for a whole test file. */
export function fileFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'fleet project-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

/** With FLEET_SCREENSHOTS set, each test leaves a picture of how it ended. */
export const pictureEach = (editor) =>
  afterEach(({ task }) => editor()?.screenshot(task.name.replace(/\W+/g, '-').slice(0, 40)));

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

/** The window is usable a moment before it has read the extensions' menus. */
export const fleetInstalled = ({ page }) => page.locator('.activitybar [aria-label^="Fleet"]').first().waitFor();

/** Waits for Fleet to open its own view. A click on its icon meanwhile could close it again. */
export async function revealed(editor) {
  await editor.page.locator('.activitybar [aria-selected=true] [aria-label^="Fleet"]').first().waitFor();
  return editor.sidebar();
}

export const quickInput = ({ page }) => page.locator('.quick-input-widget');

export const choose = (editor, label) =>
  quickInput(editor).locator('.monaco-list-row', { hasText: label }).first().click();

/** Answers the input box whose title or prompt holds `asks`. */
export async function enter(editor, asks, text) {
  await quickInput(editor).getByText(asks).first().waitFor();
  const input = quickInput(editor).locator('.quick-input-box input');
  await input.fill(text);
  await input.press('Enter');
}

export const messageBox = (sidebar) => sidebar.getByRole('textbox', { name: 'Message' });

export async function send(sidebar, text) {
  await messageBox(sidebar).fill(text);
  await button(sidebar, 'Send').click();
}

/** Clicks a button in the title of Fleet's view, and gives the view's page. */
export async function titleButton(editor, name) {
  const sidebar = await editor.sidebar();
  await button(editor.page.locator('.part.sidebar'), name).click();
  return sidebar;
}

export async function newRun(editor) {
  const sidebar = await titleButton(editor, 'New Run');
  await sidebar.getByLabel('Mode', { exact: true }).waitFor();
  await soon(() => messageBox(sidebar).evaluate((box) => box.matches(':focus') && box.ownerDocument.hasFocus())).toBe(
    true,
  );
  return sidebar;
}

/** A local Messages server that each test gives a script of its own. Unscripted, the brain says that it has seen all. */
export async function scriptedServer(options = {}) {
  let answer = () => say('Seen.');
  const server = await startServer({ answer: (request) => answer(request), ...options });
  let first = 0;
  return {
    ...server,
    play(steps?) {
      answer = steps ? script(steps) : () => say('Seen.');
      first = server.exchanges.length;
    },
    /** Those since the last `play`. */
    requests: () => server.exchanges.slice(first).map(({ request }) => request),
    /** What the first of those told the model, once it has arrived. */
    async opening() {
      await soon(() => server.exchanges.length).toBeGreaterThan(first);
      return lastText(server.exchanges[first].request);
    },
  };
}

/** Answers the editor's dialog for opening or saving. It writes its own path over any that is typed before its list shows. */
export async function pickPath(editor, title, path) {
  const dialog = quickInput(editor);
  const input = dialog.locator('.quick-input-box input');
  await dialog.getByText(title).first().waitFor();
  await dialog.locator('.label-name').getByText('..', { exact: true }).waitFor();
  // The dialog rewrites its box as each listing arrives, and passes over a click that comes meanwhile.
  await eventually(async () => {
    if (await input.isHidden()) return;
    await input.fill(path);
    await dialog.locator('.monaco-progress-container.active').waitFor({ state: 'hidden' });
    expect(await input.inputValue()).toBe(path);
    await button(dialog, 'OK').click({ timeout: 2000 });
    await input.waitFor({ state: 'hidden', timeout: 5000 });
  });
}

export const settingsOf = ({ home }) => JSON.parse(readFileSync(join(home, '../data/User/settings.json'), 'utf8'));
