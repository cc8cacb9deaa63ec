// The other two modes, runs side by side, the history, and what is left after a reload or a crash.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hold } from '../../src/runs/holder';
import { RunLog } from '../../src/runs/log';
import { call, hang, lastText, say, together } from '../server/script';
import { FILLING } from '../support/faults';
import { assignment, CART, CHECK, delegated, edit, FIX, FIXED_CART, ownFix, SHOP } from '../support/shop';
import { openEditor } from './harness';
import * as user from './support';

const { button, messageBox, newRun, send, soon, titleButton } = user;
const WAITER = `wait${process.pid}`;
const folder = user.fileFolder({
  ...SHOP,
  '旧 docs (2024)/logs.md': '# Logs\n\nLogs are kept for ever.\n',
  'wait.js': `process.title = '${WAITER}';\nsetTimeout(() => {}, 120_000);\n`,
});
let editor, page, server;

beforeAll(async () => {
  server = await user.scriptedServer();
  editor = await openEditor({ folder, env: server.env, settings: { 'fleet.brain': 'claude-sonnet-5-6' } });
  ({ page } = editor);
});
afterAll(() => Promise.all([editor?.close(), server?.close()]));
user.pictureEach(() => editor);

const cart = () => readFileSync(join(folder, 'src/cart.js'), 'utf8');
const dialog = () => page.locator('.monaco-dialog-box');

async function start(problem, steps) {
  server.play(steps);
  const sidebar = await newRun(editor);
  await send(sidebar, problem);
  return sidebar;
}

test('a folder’s menu confines the Orchestrator, whose report links to the lines and can be saved', async () => {
  const part = { read: ['**/*.md'], question: 'How long are logs kept?', form: 'A line.', tier: 'mechanical' };
  server.play({
    brain: [call('plan', { parts: [part] }), say('For ever, says [旧 docs (2024)/logs.md:3].')],
    workers: { 'How long': [say('旧 docs (2024)/logs.md: "kept for ever" No limit.')] },
  });
  await user.fleetInstalled(editor);
  await editor.contextMenu(page.getByRole('treeitem', { name: '旧 docs' }), ['Fleet', 'Orchestrate']);
  const sidebar = await user.revealed(editor);
  await soon(() => messageBox(sidebar).inputValue()).toBe('@"旧 docs (2024)" ');
  await send(sidebar, 'In @"旧 docs (2024)", what breaks the retention policy?');
  const opening = await server.opening();
  expect(opening).toContain('logs.md');
  expect(opening).not.toContain('cart.js');

  const report = page.frameLocator('iframe.webview:not([src*="purpose=webviewView"])').frameLocator('#active-frame');
  await report.getByText('What was read').waitFor();
  await editor.screenshot('report');
  await page.getByRole('button', { name: 'Save Report' }).click();
  await user.pickPath(editor, 'Save as Markdown', join(folder, 'src/report.md'));
  await page.locator('.tab.active', { hasText: /^report\.md/ }).waitFor();
  expect(decodeURIComponent(readFileSync(join(folder, 'src/report.md'), 'utf8'))).toContain(
    '](../旧 docs (2024)/logs.md#L3)',
  );

  await button(sidebar, 'Open report').click();
  await report.getByRole('link', { name: 'logs.md:3' }).click();
  await page.locator('.tab.active', { hasText: 'logs.md' }).waitFor();
  await page.locator('.statusbar').getByText('Ln 3,').waitFor();
});

test('the Advisor’s brief is amended from the input box, built by a worker and accepted', async () => {
  server.play({
    brain: [
      call('brief', { decisions: ['Quantities live on the item.'], assignments: [assignment('Multiply.')] }),
      call('brief', { decisions: ['A missing quantity is one.'] }),
      call('review', { note: 'As briefed.', verdicts: [{ holds: true }] }),
    ],
    workers: { Multiply: [edit()] },
  });
  await editor.command('Fleet: Advise & Build');
  const sidebar = await user.revealed(editor);
  await soon(() => sidebar.getByLabel('Mode', { exact: true }).inputValue()).toBe('advise');
  await send(sidebar, 'Support quantities.');
  await button(sidebar, 'Build it').waitFor();
  await messageBox(sidebar).fill('The quantity may be missing.');
  await button(sidebar, 'Build it').click();
  await sidebar.getByRole('heading', { name: 'Briefing' }).waitFor();
  expect(lastText(server.requests()[1])).toContain('The quantity may be missing.');
  expect(await messageBox(sidebar).inputValue()).toBe('');
  await button(sidebar, 'Accept all').click();

  await sidebar.getByText('1 of 1 accepted').waitFor();
  expect(cart()).toBe(FIXED_CART);
  await editor.command('View: Close All Editors');
  writeFileSync(join(folder, 'src/cart.js'), CART);
});

test('after part of a change is checked again, “Still broken” takes it back and tells the brain', async () => {
  const sidebar = await start('The total is wrong.', {
    brain: [ownFix([FIX, { at: 'src/tax.js', old: '20', new: '21' }]), say('Then it is the tax.')],
  });
  await button(sidebar, 'Reject src/tax.js').click();
  // Each decision moves the buttons.
  await button(sidebar, 'Check again').waitFor();
  await button(sidebar, 'Accept all').click();
  await sidebar.getByText('1 of 2 accepted').waitFor();
  expect(cart()).toBe(FIXED_CART);
  await button(sidebar, 'Check again').click();
  await sidebar.getByRole('region', { name: 'Proposed changes' }).getByText('Could not check').waitFor();
  await sidebar.getByRole('heading', { name: 'Briefing' }).waitFor();
  await button(sidebar, 'Revert').waitFor();
  await editor.screenshot('checked-again');
  await button(sidebar, 'Still broken').click();

  await sidebar.getByText('Then it is the tax.').waitFor();
  expect(cart()).toBe(CART);
  expect(lastText(server.requests()[1])).toContain('still broken');
  await button(sidebar, 'Revert').waitFor({ state: 'detached' });
  await editor.command('View: Close All Editors');
});

test('a run that fills its context is continued in a new one, from what it learnt', async () => {
  const sidebar = await start('Why is it so?', {
    brain: [
      together(say('It is not the rate.'), call('read', { places: ['src/tax.js'] })),
      FILLING[413](),
      say('Found it.'),
    ],
  });
  await button(sidebar, 'Continue in a new run').click();

  await sidebar.getByText('Found it.').waitFor();
  const fresh = server.requests().at(-1);
  expect(fresh.messages.filter(({ role }) => role === 'assistant')).toEqual([]);
  expect(lastText(fresh)).toMatch(/Why is it so\?[^]*It is not the rate\./);
});

test('a large crew’s dialog waits to be opened, and neither typing nor dismissing it dispatches anybody', async () => {
  const crew = ['a', 'b', 'c', 'd'].map((name) => assignment(`Write ${name}.`, `src/${name}.js`));
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const sidebar = await start('Rewrite everything.', { brain: [() => held] });
  await server.opening();
  await messageBox(sidebar).pressSequentially('and keep');
  release(delegated(...crew));
  await button(sidebar, 'Review the crew…').waitFor();
  await page.keyboard.type(' the old names');
  expect(await messageBox(sidebar).inputValue()).toBe('and keep the old names');
  await messageBox(sidebar).clear();

  await button(sidebar, 'Review the crew…').click();
  await soon(() => dialog().textContent()).toMatch(/crew of 4[^]*\$[^]*4\. Haiku 5\.5[^]*Write d/);
  await editor.screenshot('crew');
  await page.keyboard.press('Space');
  await dialog().waitFor({ state: 'detached' });
  await button(sidebar, 'Review the crew…').click();
  await dialog().waitFor();
  await page.keyboard.press('Escape');

  await sidebar.getByText('nothing was dispatched').waitFor();
  expect(server.requests()).toHaveLength(1);
});

test('a run that hands over opens its successor, and an unproven one offers a stronger brain', async () => {
  const sidebar = await start('Why is it slow?', {
    brain: [call('switch', { to: 'advise', why: 'It is a rework.' }), say('It is not the tax.'), say('Seen.')],
  });
  await button(sidebar, 'Switch').click();
  await button(sidebar, 'Try a stronger brain').click();
  await sidebar.getByText('Seen.').waitFor();

  const [, second, third] = server.requests();
  expect(second.tools.map(({ name }) => name)).toContain('brief');
  expect([second.model, third.model]).toEqual(['claude-sonnet-5-6', 'claude-fable-5-2']);
  expect(lastText(third)).toContain('It is not the tax.');
});

test('a run goes on behind another, and calls for the user with a badge and a notification', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const sidebar = await start('First [link](command:fleet.stop)', {
    brain: [() => held, say('The second is answered.'), say('The first is answered.')],
  });
  await server.opening();
  await send(await newRun(editor), 'Second');
  await sidebar.getByText('The second is answered.').waitFor();
  await titleButton(editor, 'History');
  await sidebar.getByRole('button', { name: /^First.*Working/ }).waitFor();
  await editor.command('View: Show Explorer');
  await page.getByRole('treeitem', { name: 'wait.js' }).waitFor();
  release(call('ask', { question: 'Which cart?' }));

  const toast = page.locator('.notification-toast', { hasText: 'Fleet needs your answer: First' });
  await toast.waitFor();
  await page.locator('.activitybar').getByLabel('Fleet - Waiting for you').first().waitFor();
  await editor.screenshot('attention');
  expect(await toast.locator('.notification-list-item-message a').count()).toBe(0);
  await editor.sidebar();
  await sidebar.getByRole('button', { name: /^First.*Waiting for you.*\$0\.0*[1-9]/ }).waitFor();
  await button(toast, 'Show').click();
  await sidebar.getByLabel('Your answer').waitFor();

  await titleButton(editor, 'History');
  await sidebar.locator('.history button:focus').waitFor();
  await page.keyboard.press('Escape');
  await sidebar.locator('.question .buttons:focus').waitFor();

  // The question has a box of its own, but the usual one is where people type.
  await send(sidebar, 'The empty one.');
  await sidebar.getByText('The first is answered.').waitFor();
  expect(lastText(server.requests().at(-1))).toContain('The empty one.');
});

test('the history opens, continues, exports and deletes a run', async () => {
  server.play();
  const sidebar = await titleButton(editor, 'History');
  await sidebar.getByRole('button', { name: /^Second/ }).click();
  await sidebar.getByText('The second is answered.').waitFor();
  await send(sidebar, 'One more thing.');
  await sidebar.getByText('Seen.').waitFor();
  expect(JSON.stringify(server.requests()[0].messages)).toContain('The second is answered.');

  await titleButton(editor, 'History');
  await sidebar.getByRole('button', { name: /^Second/ }).hover();
  await editor.screenshot('history');
  await button(sidebar, 'Export Second').click();
  await user.pickPath(editor, 'Save as Markdown', join(folder, 'run.md'));
  await page.locator('.tab.active', { hasText: 'run.md' }).waitFor();
  expect(readFileSync(join(folder, 'run.md'), 'utf8')).toMatch(/^# Second[^]*One more thing[^]*## Briefing/);

  await sidebar.getByRole('button', { name: /^Second/ }).hover();
  await button(sidebar, 'Delete Second').click();
  await button(dialog(), 'Delete').click();
  await sidebar.getByRole('button', { name: /^Second/ }).waitFor({ state: 'detached' });
  await sidebar.getByRole('button', { name: /^First/ }).waitFor();
});

/** A command in the sandbox has process ids of its own, and can write them nowhere, so it is known by its title. */
const isWaiting = () => execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).includes(WAITER);

test('a reload leaves the run interrupted and no process, and Resume pays for nothing twice', async () => {
  let sidebar = await start('Wait for it.', {
    brain: [
      call('run', { command: 'node wait.js' }),
      ownFix(undefined, { checks: [{ command: CHECK, failsWith: 'got 5' }] }),
    ],
  });
  await button(sidebar, 'Run').click();
  await soon(isWaiting).toBe(true);
  await editor.reload();

  await soon(isWaiting).toBe(false);
  await editor.command('Fleet: Focus on Fleet View');
  sidebar = await user.revealed(editor);
  await button(sidebar, 'Resume').click();
  await sidebar.getByText('This command was interrupted.').waitFor();
  await button(sidebar, 'Skip').click();
  await sidebar.getByText('Run this to check the change?').waitFor();
  await button(sidebar, 'Always in this workspace').click();
  await sidebar.getByRole('heading', { name: 'Briefing' }).waitFor();
  expect(server.requests()).toHaveLength(2);
});

test('after a crash the cards and the waiting hunks are back', async () => {
  await editor.kill();
  await editor.restart();
  await editor.command('Fleet: Focus on Fleet View');

  const sidebar = await user.revealed(editor);
  await sidebar.getByText('The total ignores quantities.').first().waitFor();
  await button(sidebar, 'Output before').click();
  await page.locator('.part.editor').getByText('expected 10, got 5').waitFor();
  await button(sidebar, 'Accept all').click();
  await soon(cart).toBe(FIXED_CART);
});

test('a run whose window lives on out of reach is taken over', async () => {
  const sidebar = await start('Hold on.', { brain: [say('Held.'), say('Taken over.')] });
  await sidebar.getByRole('heading', { name: 'Briefing' }).waitFor();
  const [workspace] = readdirSync(join(editor.home, 'runs'));
  const runs = join(editor.home, 'runs', workspace);
  const log = RunLog.open(join(runs, readdirSync(runs).sort().at(-1)));
  const letGo = hold(log.folder, () => letGo());
  log.append('userSaid', { text: 'And then?' });
  log.append('roundStarted', { kind: 'work' });

  await titleButton(editor, 'History');
  await sidebar.getByRole('button', { name: /^Hold on/ }).click();
  await button(sidebar, 'Take it over').waitFor();
  await editor.screenshot('elsewhere');
  await button(sidebar, 'Take it over').click();
  await sidebar.getByText('Taken over.').waitFor();
});

test('allowed commands can be forgotten, and the private copies cleared', async () => {
  await editor.command('Fleet: Clear Private Copies');
  await page.locator('.notification-toast', { hasText: /Private copies cleared: [1-9]/ }).waitFor();
  await editor.command('Fleet: Forget Allowed Commands');

  const sidebar = await start('Again.', { brain: [call('run', { command: CHECK }), hang] });
  await sidebar.getByText('A model wants to run this.').waitFor();
  await editor.command('Fleet: Stop All Runs');
  await sidebar.getByText('Stopped').first().waitFor();
});
