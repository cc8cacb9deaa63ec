// The real bundle in Chromium, under the sidebar's content policy, with the test in place of the extension.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { intentSchema } from '../../src/editor/protocol';
import { ensureChromium } from '../editor/harness/tools';

const ORIGIN = 'https://sidebar.test';
const DIST = join(import.meta.dirname, '../../dist');

/** The colours that the page uses, as the editor's default themes set them. */
const themes = JSON.parse(readFileSync(join(import.meta.dirname, 'themes.json'), 'utf8'));
export const THEMES = Object.keys(themes);

const html = (translations) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>Fleet</title>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; font-src 'self'; style-src 'self'; script-src 'self'">
<link rel="stylesheet" href="webview.css"><div id="root"></div>
<script id="l10n" type="application/json">${JSON.stringify(translations)}</script><script src="webview.js"></script>`;

function fakeEditorApi() {
  window.intents = [];
  window.acquireVsCodeApi = () => ({
    postMessage: (intent) => window.intents.push(JSON.parse(JSON.stringify(intent))),
    getState: () => JSON.parse(sessionStorage.getItem('state')) ?? undefined,
    setState(state) {
      sessionStorage.setItem('state', JSON.stringify(state));
      return state;
    },
  });
}

/** One page for a file's tests. Any error in it, or request for anything but its own files, fails the test. */
export function useSidebar() {
  let browser, page, translations;
  const faults = [];

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: await ensureChromium() });
    page = await browser.newPage({ reducedMotion: 'reduce' });
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    await page.addInitScript(fakeEditorApi);
    await page.route('**', (route) => {
      const url = route.request().url();
      if (url === `${ORIGIN}/`) return route.fulfill({ contentType: 'text/html', body: html(translations) });
      const [, file] = /^\/(webview\.js|webview\.css|codicon\.ttf)/.exec(url.replace(ORIGIN, '')) ?? [];
      if (file) return route.fulfill({ path: join(DIST, file) });
      faults.push(`Requested ${url}`);
      return route.abort();
    });
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  /** Resolves once the page has drawn the messages. */
  const tell = (...messages) =>
    page.evaluate(async (messages) => {
      for (const data of JSON.parse(messages)) window.dispatchEvent(new MessageEvent('message', { data }));
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    }, JSON.stringify(messages));

  const show = ({ live = { writing: {} }, ...state }) => tell({ type: 'state', state }, { type: 'live', live });

  const theme = (name) =>
    page.evaluate((colours) => {
      const { style } = document.documentElement;
      style.cssText = '';
      style.setProperty('--vscode-font-size', '13px');
      style.setProperty('--vscode-font-family', 'system-ui, sans-serif');
      style.setProperty('--vscode-editor-font-family', 'monospace');
      for (const [key, colour] of Object.entries(colours)) style.setProperty(`--vscode-${key}`, colour);
    }, themes[name]);

  /** What the page has sent since the last call, less the word that it sends of each key. */
  const intents = async () =>
    (await page.evaluate(() => window.intents.splice(0)))
      .map((intent) => intentSchema.parse(intent))
      .filter(({ type }) => type !== 'edited' && type !== 'focus');

  async function reload(state) {
    await page.goto(`${ORIGIN}/`);
    await theme('dark');
    expect(await intents()).toEqual([{ type: 'ready' }]);
    await show(state);
  }

  return {
    get page() {
      return page;
    },
    tell,
    show,
    theme,
    intents,
    reload,
    button: (name) => page.getByRole('button', { name, exact: true }),

    /** A fresh page with no draft, as narrow as a sidebar gets. */
    async open(state, bundle = {}) {
      translations = bundle;
      if (page.url().startsWith(ORIGIN)) await page.evaluate(() => sessionStorage.clear());
      await page.setViewportSize({ width: 280, height: 700 });
      await reload(state);
    },
  };
}
