// Fleet's own time in a real editor: to activate, to get to a first request, to stream a crew and to write its change.
import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, openEditor } from '../test/editor/harness';
import { neighbourIn } from '../test/editor/neighbour/load';
import { startServer } from '../test/server';
import { isBrain } from '../test/server/prompt';
import { call, hang, say } from '../test/server/script';
import { writeFiles } from '../test/support/folders';
import { plan } from '../test/support/library';
import { ownFix } from '../test/support/shop';
import { median, printTable } from './table';

const SIZES = [100, 1000];
const REPEATS = 5;
const WORKER_TURNS = 20;
const FILES_ACCEPTED = 20;
const PROBLEM = 'TypeError: items is not iterable at total7 (src/part7/cart7.js:2:16)';

const pathOf = (n) => `src/part${n % 20}/cart${n}.js`;

function project(size) {
  const source = (n) => `export function total${n}(items) {\n  return [...items].length * ${n};\n}\n`;
  return Object.fromEntries(Array.from({ length: size }, (_, n) => [pathOf(n), source(n)]));
}

/** From the moment that the page gets the click, so that the driver's own time is left out. */
async function clickToRequest(target, arrival) {
  await sleep(1000);
  await target.evaluate((element) => {
    element.ownerDocument.addEventListener('mouseup', () => (globalThis.clickedAt = Date.now()), true);
  });
  const frame = await (await target.elementHandle()).ownerFrame();
  await target.click();
  return (
    (await eventually(() => arrival() ?? assert.fail('No request came.'))) -
    (await frame.evaluate(() => globalThis.clickedAt))
  );
}

/** The editor's own figure, which covers loading the code and calling `activate`. */
async function activation(editor) {
  await editor.command('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: /^\s*Fleet/ });
  const ms = Number(/(\d+)\s*ms/.exec(await row.locator('.activation-time').textContent())[1]);
  await editor.command('View: Close All Editors');
  return ms;
}

async function compose(editor, mode) {
  const sidebar = await editor.sidebar();
  await editor.page.getByRole('button', { name: 'New Run' }).click();
  await sidebar.getByLabel('Mode', { exact: true }).selectOption(mode);
  await sidebar.getByRole('textbox', { name: 'Message' }).fill(PROBLEM);
  return sidebar;
}

async function throughSidebar(editor, server) {
  const sidebar = await compose(editor, 'fix');
  const next = server.exchanges.length;
  const arrival = () => server.exchanges[next] && performance.timeOrigin + server.exchanges[next].receivedAt;
  const ms = await clickToRequest(sidebar.getByRole('button', { name: 'Send' }), arrival);
  await sidebar.getByRole('heading', { name: 'Briefing' }).waitFor();
  return ms;
}

const readOn = ({ messages }) =>
  messages.length < 2 * WORKER_TURNS - 1
    ? { ...call('read', { places: [`none${messages.length}`] }), text: 'Reading on. '.repeat(20), chunkDelayMs: 1 }
    : call('findings', { findings: [] });

/** The extension host's longest stall while these many workers read, twelve at a time, with the view open. */
async function crewStall(editor, neighbour, replies, workers) {
  const parts = Array.from({ length: workers }, (_, n) => plan([pathOf(n)]).calls[0].input.parts[0]);
  // No report is written: showing one starts the editor's Markdown extension, whose stall is not Fleet's.
  replies.push(call('plan', { parts }), hang());
  const sidebar = await compose(editor, 'orchestrate');
  const stall = await neighbour.longestStall(editor, async () => {
    await sidebar.getByRole('button', { name: 'Send' }).click();
    await sidebar.getByRole('button', { name: 'Review the crew' }).click();
    await editor.page.getByRole('button', { name: 'Go ahead' }).click();
    await sidebar.getByText(`Done ${workers}`).waitFor({ timeout: 600_000 });
  });
  await sidebar.getByRole('button', { name: 'Stop', exact: true }).click();
  return stall;
}

async function acceptAll(editor, replies) {
  const edits = Array.from({ length: FILES_ACCEPTED }, (_, n) => ({ at: pathOf(n), old: '[...items]', new: 'items' }));
  replies.push(ownFix(edits, { chain: [`${pathOf(0)}:2 copies the list`] }));
  const sidebar = await compose(editor, 'fix');
  await sidebar.getByRole('button', { name: 'Send' }).click();
  await editor.page.locator('.codelens-decoration').first().waitFor();
  await sleep(1000);
  const button = sidebar.getByRole('button', { name: 'Accept all' });
  // The page keeps the time. The driver looks for a text only twice a second, which would add up to 25 ms a file.
  await button.evaluate(({ ownerDocument: document }, done) => {
    globalThis.accepting = new Promise((resolve) => {
      let start;
      document.addEventListener('mouseup', () => (start = performance.now()), true);
      new MutationObserver(
        () => document.body.textContent.includes(done) && resolve(performance.now() - start),
      ).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
  }, `${FILES_ACCEPTED} of ${FILES_ACCEPTED} accepted`);
  await button.click();
  return (await sidebar.locator('body').evaluate(() => globalThis.accepting)) / FILES_ACCEPTED;
}

async function measure(size, scratch) {
  const folder = join(scratch, `project-${size}`);
  writeFiles(folder, project(size));
  const neighbour = neighbourIn(scratch);
  const replies = [];
  const answer = (request) => (isBrain(request) ? (replies.shift() ?? say('Seen.')) : readOn(request));
  const server = await startServer({ answer });
  const settings = { ...neighbour.settings, 'fleet.budgetUsd': 1000 };
  const editor = await openEditor({ ...neighbour, folder, settings, env: { ...server.env, ...neighbour.env } });
  try {
    const sidebar = [];
    await editor.page.locator('.activitybar [aria-label^="Fleet"]').first().waitFor();
    const activated = await activation(editor);
    for (let turn = 0; turn <= REPEATS; turn++) sidebar.push(await throughSidebar(editor, server));
    const stall = await crewStall(editor, neighbour, replies, size * 0.15);
    return [activated, sidebar.shift(), median(sidebar), stall, await acceptAll(editor, replies)];
  } finally {
    await Promise.all([editor.close(), server.close()]);
  }
}

export async function run() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'fleet-bench-')));
  const columns = [];
  try {
    for (const size of SIZES) columns.push(await measure(size, scratch));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
  const rows = [
    ['Activation', 50],
    ['Click to first request: sidebar, first run of the window', 100],
    [`Click to first request: sidebar, median of the next ${REPEATS}`, 100],
    ['Longest stall of the extension host, with 12 workers streaming', 50],
    [`Accept all, for each of ${FILES_ACCEPTED} files`],
  ];
  printTable(
    ['Editor', ...SIZES.map((size) => `${size.toLocaleString('en')} files`), 'Target'],
    rows.map(([what, target], row) => [
      what,
      ...columns.map((column) => `${Math.round(column[row])} ms`),
      target ? `under ${target} ms` : '',
    ]),
  );
}
