import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { startCodeServer } from './code-server';
import { DESKTOP_SETTINGS, DRIVES_DESKTOP, ensureDesktop, startDesktop } from './desktop';
import { PATIENCE_MS } from './eventually';
import { createProfile, installBuild } from './profile';
import { ensureChromium, ensureEditorTools as ensureBrowserEditor } from './tools';
import { workbench } from './workbench';

export { eventually, PATIENCE_MS } from './eventually';

export const ensureEditorTools = DRIVES_DESKTOP ? ensureDesktop : ensureBrowserEditor;

const TESTABLE = {
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'terminal.integrated.enablePersistentSessions': false,
  'terminal.integrated.gpuAcceleration': 'off',
  // The full language server takes seconds of a core for each editor.
  'typescript.tsserver.useSyntaxServer': 'always',
  'window.commandCenter': true,
  // Whatever takes the focus late, such as a view that has just loaded, would close the palette.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
};

type Options = {
  /** A folder or a `.code-workspace` file to open. With neither, the window is empty. */
  folder?: string;
  workspace?: string;
  env?: Record<string, string>;
  settings?: Record<string, unknown>;
  locale?: string;
  /** False leaves Workspace Trust on, and the folder in Restricted Mode. */
  trust?: boolean;
  /** A package to install in place of the checkout's build. */
  vsix?: string;
  viewport?: { width: number; height: number };
  /** Runs before the page loads, given the page, the installed build's folder and the origin. May return URL parameters. */
  prepare?: (parts) => unknown;
};

/**
 * Opens a real editor with Fleet, in a clean profile. Open one to a test file, and `close` it in `afterAll`. The desktop
 * editor has no `prepare`, `reload`, `kill` or `restart`.
 */
export async function openEditor(options: Options = {}) {
  const { folder, workspace, env, locale, trust = true, vsix, viewport = { width: 1400, height: 900 } } = options;
  const settings = {
    ...TESTABLE,
    ...(DRIVES_DESKTOP && DESKTOP_SETTINGS),
    'security.workspace.trust.startupPrompt': 'never',
    ...options.settings,
  };
  const profile = createProfile(realpathSync(mkdtempSync(join(tmpdir(), 'fleet-editor-'))), { settings, locale });
  const args = [
    // Ends a server whose test was killed.
    '--idle-timeout-seconds=120',
    // A page that reloads may not get to say goodbye, and its extension host would then live on for minutes.
    '--reconnection-grace-time=20',
    ...(trust ? ['--disable-workspace-trust'] : []),
    ...(locale ? ['--locale', locale] : []),
  ];
  let server, browser;

  async function close() {
    await server?.stop();
    await browser?.close();
    rmSync(profile.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const extension = vsix ? undefined : installBuild(profile);
    if (DRIVES_DESKTOP) {
      server = await startDesktop(profile, { opened: folder ?? workspace, env, vsix, trust, locale, viewport });
      return { page: server.page, home: profile.home, ...workbench(server.page), close };
    }
    server = await startCodeServer(profile, { env, args, vsix });
    browser = await chromium.launch({ executablePath: await ensureChromium() });
    const context = await browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    page.on('dialog', (dialog) => dialog.accept().catch(() => {}));

    const more = await options.prepare?.({ page, extension, origin: server.origin });
    const query = new URLSearchParams({ ...(folder ? { folder } : workspace ? { workspace } : { ew: true }), ...more });
    async function load() {
      await context.request.post(`${server.origin}/login`, { form: { password: server.password }, maxRedirects: 0 });
      await page.goto(`${server.origin}/?${query}`);
      await page.waitForFunction(() => performance.getEntriesByName('code/didStartWorkbench').length);
    }
    await load();

    return {
      page,
      /** This editor's FLEET_HOME. */
      home: profile.home,
      ...workbench(page),
      /** Reloads the window, which starts a new extension host. */
      reload: load,
      /** Ends the editor and all that it started without warning, as a crash does. */
      async kill() {
        await server.stop();
        await page.goto('about:blank');
      },
      /** Starts the editor again after `kill`, with the same profile. */
      async restart() {
        server = await startCodeServer(profile, { env, args, port: server.port });
        await load();
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
