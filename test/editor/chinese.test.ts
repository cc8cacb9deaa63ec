// The manifest, the extension and the sidebar's page each load their translations in a way of their own.
import { cpSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SAMPLE, SAMPLE_ERROR, sampleScript } from '../../demo/script';
import { startServer } from '../server';
import { openEditor } from './harness';
import { button, choose, fileFolder, pictureEach, revealed, soon } from './support';

const folder = fileFolder();
let editor, server;

beforeAll(async () => {
  cpSync(SAMPLE, folder, { recursive: true });
  server = await startServer({ answer: sampleScript });
  const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: server.key };
  editor = await openEditor({ folder, env, locale: 'zh-cn' });
});
afterAll(() => Promise.all([editor?.close(), server?.close()]));
pictureEach(() => editor);

test('Chinese from the palette to a proven fix', async () => {
  await editor.command('Fleet: 诊断修复');
  const sidebar = await revealed(editor);
  await sidebar.getByText('哪里出了问题？').waitFor();
  await editor.screenshot('chinese-welcome');

  await sidebar.getByRole('textbox', { name: '消息' }).fill(`npm test 报错了：\nTypeError: ${SAMPLE_ERROR}`);
  await button(sidebar, '发送').click();
  await button(sidebar, '在此工作区始终允许').waitFor();
  await editor.screenshot('chinese-asking');
  await button(sidebar, '在此工作区始终允许').click();

  await sidebar.getByRole('region', { name: '建议的更改' }).getByText('已验证').waitFor();
  await editor.page.locator('.statusbar').getByText('处待审阅').waitFor();
  await sidebar.getByRole('article', { name: '运行简报' }).waitFor();
  const shown = await sidebar.locator('body').textContent();
  for (const term of ['大脑', '苦力', '修改说明书', '根因', '验收标准']) expect(shown).toContain(term);
  expect(await sidebar.getByRole('article', { name: '运行简报' }).innerText()).not.toMatch(/\p{Script=Han} \d+, /u);
});

test('Chinese in the walkthrough and its pictures', async () => {
  await editor.command('Welcome: Open Walkthrough...');
  await choose(editor, 'Fleet 入门');
  await editor.page.getByText('把报错交给 Fleet').click();

  const picture = editor.page.frameLocator('iframe.webview:not([src*=webviewView])').frameLocator('#active-frame');
  await soon(() => picture.locator('svg').textContent()).toContain('用 Fleet 诊断');
});
