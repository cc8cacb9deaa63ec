// What Fleet sees of a running program, in the real editor.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ownFix } from '../support/shop';
import { openEditor } from './harness';
import * as user from './support';

const { button, newRun, send, soon } = user;
const folder = user.fileFolder({
  'pages.js':
    'exports.count = function count(lines) {\n  let at = 0;\n  while (at !== lines) at += 2;\n  return at / 2;\n};\n',
  'repro.js': "console.log(require('./pages').count(7));\n",
  'names.js':
    'const has = (list, name) => list.some((each) => each === name);\n\nexports.unique = function unique(names) {\n  return names.reduce((kept, name) => (has(kept, name) || kept.push(name), kept), []);\n};\n',
  'bench.js': "console.log(require('./names').unique(Array.from({ length: 15000 }, (_, n) => `n${n}`)).length);\n",
});
let editor, server;

beforeAll(async () => {
  server = await user.scriptedServer();
  editor = await openEditor({ folder, env: server.env });
  await user.fleetInstalled(editor);
});
afterAll(() => Promise.all([editor?.close(), server?.close()]));
user.pictureEach(() => editor);

async function diagnose(problem, edit) {
  server.play({
    brain: [ownFix([{ why: 'Mend it.', ...edit }], { cause: 'It goes on too long.', chain: [`${edit.at} loops`] })],
  });
  const sidebar = await newRun(editor);
  await send(sidebar, problem);
  await button(sidebar, 'Run').click();
  return sidebar;
}

const isProven = (sidebar) => soon(() => sidebar.locator('.run-header [role=status]').innerText()).toBe('Proven');

test('a hang is asked about, and shown where it is stuck', async () => {
  const sidebar = await diagnose('`node repro.js` hangs', { at: 'pages.js:3', old: '!==', new: '<' });
  await sidebar.getByText('Is it stuck?').first().waitFor();
  await editor.screenshot('is-it-stuck');
  await button(sidebar, 'Yes, find out where').click();
  await isProven(sidebar);
  const card = sidebar.getByRole('article', { name: 'Where it is stuck' });
  await card.scrollIntoViewIfNeeded();
  expect(await card.innerText()).toMatch(/count pages\.js:3[^]*lines = 7/);
  await button(sidebar, 'Reject all').click();
});

test('a slow function is a bar, and its proof two more', async () => {
  const sidebar = await diagnose('`node bench.js` is slow', { at: 'names.js:4', new: '  return [...new Set(names)];' });
  await isProven(sidebar);
  expect(await sidebar.getByRole('article', { name: 'Where the time goes' }).innerText()).toMatch(
    /names\.js:\d\s+\d+%/,
  );
  expect(await sidebar.getByRole('article', { name: 'Proof', exact: true }).innerText()).toMatch(
    /Before[^]*After[^]*same results/,
  );
});
