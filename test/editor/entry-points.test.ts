// Each place where a failure shows hands Fleet what it knows, and so does an agent.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { connect } from '../mcp/client';
import { call, say } from '../server/script';
import { FLEET } from '../support/command-line';
import { accept, CHECK, delegated, edit, FIXED_CART, ownFix, SHOP } from '../support/shop';
import { openEditor } from './harness';
import { neighbourIn } from './neighbour/load';
import {
  button,
  choose,
  fileFolder,
  fleetInstalled,
  messageBox,
  newRun,
  pictureEach,
  revealed,
  scriptedServer,
  send,
  soon,
} from './support';

const folder = fileFolder({
  ...SHOP,
  'crash.log': 'RangeError: 购物车 is empty\r\n    at total (C:\\ci\\src\\cart.js:2:16)\r\n',
  'prices.txt': 'Tea is five, or so.\n\n',
  'till/fail.js': "console.error('\\x1b[31mthe till says no\\x1b[0m');\nprocess.exit(3);\n",
  'pay.js': `function pay(basket) {
  const password = 'hunter2-hunter2';
  const owed = basket.length * 7;
  debugger;
  return [owed, password];
}
pay(['tea']);
setTimeout(() => null.receipt);
`,
});
const neighbour = neighbourIn(fileFolder());
let editor, page, server;

beforeAll(async () => {
  server = await scriptedServer();
  editor = await openEditor({ ...neighbour, folder, env: { ...server.env, ...neighbour.env } });
  ({ page } = editor);
  await fleetInstalled(editor);
});
afterAll(() => Promise.all([editor?.close(), server?.close()]));
beforeEach(() => server.play());
pictureEach(() => editor);

const DIAGNOSE = /^Diagnose with Fleet/;
const code = () => page.locator('.part.editor .view-lines').first();

let handedOver = 0;

/** What the brain was told when the user did this. Waits for the answer, so that nothing of the run is still to come. */
async function toldAfter(handOver) {
  const answer = `Answer ${++handedOver}.`;
  server.play({ brain: [say(answer)] });
  await handOver();
  await (await revealed(editor)).getByText(answer).waitFor();
  return server.opening();
}

test('a selection in an editor', async () => {
  await editor.openFile('crash.log');
  await editor.command('Select All');
  const told = await toldAfter(() => editor.contextMenu(code(), DIAGNOSE, { position: { x: 40, y: 8 } }));

  expect(told).toMatch(/购物车 is empty[^]*src\/cart\.js:1-3/);
});

test('the last failed command, with its folder and exit code, though another came after it', async () => {
  const terminal = await editor.terminal('cd till\nnode fail.js\necho $((6 * 7))', /^42/m);
  await page.getByRole('button', { name: 'Diagnose Last Failed Command' }).waitFor();
  await editor.contextMenu(terminal, 'Diagnose Last Failed Command');

  const sidebar = await revealed(editor);
  await sidebar.getByText('Folder: till').waitFor();
  expect(await sidebar.getByRole('textbox', { name: 'Command' }).inputValue()).toBe('node fail.js');
  const told = await toldAfter(() => button(sidebar, 'Skip').click());
  expect(told).toMatch(/the till says no[^]*node fail\.js failed with exit code 3/);
});

test('the terminal’s menu with nothing selected, which hands over the failed command', async () => {
  await editor.contextMenu(page.locator('.terminal-wrapper.active .xterm').first(), DIAGNOSE);

  const sidebar = await revealed(editor);
  expect(await toldAfter(() => button(sidebar, 'Skip').click())).toContain('the till says no');
});

test('the Output panel, with nothing selected', async () => {
  await editor.command('Neighbour: Log an Error');
  const line = page.locator('.part.panel .view-line', { hasText: 'build' });

  expect(await toldAfter(() => editor.contextMenu(line, DIAGNOSE))).toContain('the build log says no');
});

test('the clipboard', async () => {
  await page.evaluate(() => navigator.clipboard.writeText('Error: the clipboard says no'));

  expect(await toldAfter(() => editor.command('Fleet: Diagnose Clipboard'))).toContain('the clipboard says no');
});

test('a Quick Fix on an error', async () => {
  await editor.command('Neighbour: Underline an Error');
  await page.locator('.part.editor').locator('.lightBulbWidget, [class*=gutter-lightbulb]').first().waitFor();
  const action = page.locator('.action-widget').getByText(DIAGNOSE);
  await editor.command('Quick Fix...');
  await action.waitFor();
  await editor.screenshot('quick-fix');
  await page.mouse.move(600, 400);

  expect(await toldAfter(() => action.click())).toContain('prices.txt:1:1: error: The linter says no. (lint 7)');
});

test('a failed test of another extension, by its row and by its message', async () => {
  await editor.command('Neighbour: Fail a Test');
  await editor.command('Testing: Focus on Test Explorer View');
  const row = page.locator('.part.sidebar').getByText('counts every unit').first();
  expect(await toldAfter(() => editor.contextMenu(row, DIAGNOSE))).toContain('The test “counts every unit” fails.');

  await editor.command('Test Results: Focus on Test Results View');
  const message = page.locator('.part.panel .monaco-list-row', { hasText: 'The runner says' });
  const told = await toldAfter(() => editor.contextMenu(message, DIAGNOSE));
  expect(told).toMatch(/counts every unit[^]*The runner says 5 is not 10/);
});

test('the debugger, at a breakpoint and on an exception', async () => {
  const diagnose = page.locator('.debug-toolbar').getByLabel('Diagnose Debugger State with Fleet');
  await editor.command('Neighbour: Debug');
  await page.locator('.debug-top-stack-frame-line').first().waitFor();
  await editor.command('Run and Debug: Focus on Breakpoints View');
  await page
    .locator('.debug-breakpoints .breakpoint', { hasText: 'Uncaught' })
    .locator('.monaco-checkbox, input')
    .click();

  const opening = await toldAfter(() => diagnose.click());
  expect(opening).toMatch(/paused at a breakpoint[^]*pay\.js:4/);
  expect(opening).toMatch(/basket = .*tea.*\nowed = 7\npassword = .*\[secret\]/);

  await page.locator('.debug-toolbar').getByLabel('Continue').click();
  await page.locator('.exception-widget').waitFor();
  expect(await toldAfter(() => diagnose.click())).toMatch(/paused on an exception[^]*reading 'receipt'[^]*pay\.js:8/);
  await editor.screenshot('debugger');
  await editor.command('Debug: Stop');
  await diagnose.waitFor({ state: 'hidden' });
});

test('@ completes the name of a file', async () => {
  const sidebar = await newRun(editor);
  await messageBox(sidebar).pressSequentially('See @CAR');
  await sidebar.getByRole('option', { name: 'cart.js' }).click();

  expect(await messageBox(sidebar).inputValue()).toBe('See @src/cart.js ');
});

const chat = () => page.locator('.interactive-session');

async function sayInChat(text) {
  await chat().locator('.interactive-input-part .monaco-editor').click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(text);
  await chat().locator('.chat-execute-toolbar :not(.disabled) > [aria-label^=Send]:not(.disabled)').first().click();
}

test('the editor’s agent is the brain, and the user answers and approves in Fleet’s view', async () => {
  server.play({ workers: { Multiply: [edit()] } });
  neighbour.script(call('diagnose', { problem: 'Mend the total.', check: CHECK }), delegated(), accept());
  await editor.command('View: Close All Editors');
  await editor.command('Chat: Open Chat');
  await sayInChat('Mend the total with Fleet.');
  await chat().getByText('Diagnose this with Fleet?').first().waitFor();
  await editor.screenshot('agent-confirms');
  await chat()
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  const sidebar = await revealed(editor);
  await button(sidebar, 'Run').click();
  await chat().getByText('The agent has finished.').waitFor();

  expect(neighbour.requests().map(({ text }) => text)).toEqual([
    expect.stringContaining('expected 10, got 5'),
    expect.stringContaining('Worker 1 concludes'),
    expect.stringMatching(/Proven[^]*Worker 1 \(Haiku[^]*open in the editor/),
  ]);
  await editor.screenshot('agent-ended');
  await button(sidebar, 'Accept all').click();
  await soon(() => readFileSync(join(folder, 'src/cart.js'), 'utf8')).toBe(FIXED_CART);
});

test('the run of an agent outside the editor shows in the view, with its hunks inline', async () => {
  const args = [FLEET, 'mcp', folder];
  const agent = await connect(
    new StdioClientTransport({ command: process.execPath, args, env: { FLEET_HOME: editor.home } }),
  );
  const sidebar = await revealed(editor);
  await editor.openFile('src/tax.js');
  await agent.call('diagnose', { problem: 'The tax is too low.' });
  await sidebar.getByText('Your agent is at work on this run.').waitFor();
  await editor.screenshot('agent-outside');

  await agent.play(ownFix([{ at: 'src/tax.js', old: '20', new: '21' }]));
  await sidebar.getByRole('article', { name: 'Briefing' }).getByText('Test Agent').waitFor();
  await page.locator('.codelens-decoration').getByText('Accept', { exact: true }).first().click();
  await soon(() => readFileSync(join(folder, 'src/tax.js'), 'utf8')).toContain('21');
});

test('the editor’s models can be the brain in the sidebar too', async () => {
  neighbour.script(say('The neighbour answers.'));
  await editor.command('Fleet: Connect a Model');
  await choose(editor, 'own models');
  await choose(editor, 'Neighbour One');
  const sidebar = await newRun(editor);
  await soon(() => sidebar.getByLabel('Brain', { exact: true }).inputValue()).toBe('editor/copilot/one');
  await send(sidebar, 'Who is there?');

  await sidebar.getByText('The neighbour answers.').waitFor();
  await sidebar.getByRole('article', { name: 'Briefing' }).getByText('Neighbour One').waitFor();
  expect(server.requests()).toEqual([]);
});

test('the walkthrough shows its steps', async () => {
  await editor.command('Welcome: Open Walkthrough...');
  await choose(editor, 'Get started with Fleet');

  await soon(() => page.locator('.getting-started-step .step-title').allTextContents()).toHaveLength(3);
});
