// What arrives unasked never covers the file in which the user has gone to work.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { call, say } from '../server/script';
import { ownFix, SHOP } from '../support/shop';
import { openEditor } from './harness';
import * as user from './support';

const folder = user.fileFolder({ ...SHOP, 'logs.md': 'Logs are kept for ever.\n', 'mine.txt': '' });
let editor, page, server;

beforeAll(async () => {
  server = await user.scriptedServer();
  editor = await openEditor({ folder, env: server.env });
  ({ page } = editor);
});
afterAll(() => Promise.all([editor?.close(), server?.close()]));
user.pictureEach(() => editor);

const mine = () => page.locator('.monaco-editor[data-uri$="mine.txt"] .view-lines');

/** The user clicks into their file while the brain works, and has typed nothing when its last reply comes. */
async function arriveAfterClick(mode, brain, workers = {}) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  server.play({ brain: [...brain.slice(0, -1), () => held], workers });
  await editor.openFile('mine.txt');
  const sidebar = await user.newRun(editor);
  await sidebar.getByLabel('Mode', { exact: true }).selectOption(mode);
  await user.send(sidebar, 'What is wrong here?');
  await server.opening();
  await mine().click();
  release(brain.at(-1));
}

async function expectKeysInMine(words) {
  await page.keyboard.type(words);
  await mine().getByText(words).waitFor();
  expect(await page.locator('.tab.dirty .label-name').allTextContents()).toEqual(['mine.txt']);
}

test('a hunk opens beside the user’s file', async () => {
  await arriveAfterClick('fix', [ownFix()]);
  await page.locator('.codelens-decoration').getByText('Accept').waitFor();
  await expectKeysInMine('first');
});

test('so does a report', async () => {
  await editor.command('View: Close Editors in Other Groups');
  const part = { read: ['logs.md'], question: 'How long are logs kept?', form: 'A line.', tier: 'mechanical' };
  await arriveAfterClick('orchestrate', [call('plan', { parts: [part] }), say('For ever [logs.md:1].')], {
    'How long': [say('logs.md: "kept for ever"')],
  });
  const report = page.frameLocator('iframe.webview:not([src*="purpose=webviewView"])').frameLocator('#active-frame');
  await report.getByText('What was read').waitFor();
  await expectKeysInMine('second');
});
