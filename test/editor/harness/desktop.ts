// Desktop VS Code, for machines that can download it and have a screen.
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { _electron as electron } from 'playwright-core';
import { editorEnvironment } from './code-server';
import { PATIENCE_MS } from './eventually';
import { CACHE, EDITOR_VERSION } from './tools';

/** With this, `openEditor` opens desktop VS Code in place of code-server. */
export const DRIVES_DESKTOP = process.env.FLEET_EDITOR === 'desktop';

/** Playwright sees only what the page draws, and no menu or dialog of the system's. */
export const DESKTOP_SETTINGS = {
  'window.titleBarStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.dialogStyle': 'custom',
  'files.simpleDialog.enable': true,
  'terminal.integrated.rightClickBehavior': 'default',
  // Windows has none, and Fleet would ask about that first.
  'fleet.sandbox': process.platform !== 'win32',
};

/** Downloads the version that FLEET_DESKTOP_EDITOR names, once, and gives its program. */
export async function ensureDesktop() {
  const version = process.env.FLEET_DESKTOP_EDITOR ?? EDITOR_VERSION;
  const program = await downloadAndUnzipVSCode({ version, cachePath: join(CACHE, 'desktop') });
  // On macOS it is no longer called Electron. The version of the package that knows this needs Node 22.
  return existsSync(program) ? program : join(dirname(program), 'Code');
}

export async function startDesktop(profile, { opened, env, vsix, trust, locale, viewport }) {
  const executablePath = await ensureDesktop();
  // VSCODE_CLI keeps this environment, where the editor would take that of a login shell.
  const options = { env: { ...editorEnvironment(profile, env), VSCODE_CLI: '1' }, timeout: 2 * PATIENCE_MS };
  if (vsix) {
    const words = [
      resolveCliPathFromVSCodeExecutablePath(executablePath),
      ...profile.args,
      '--install-extension',
      vsix,
    ];
    execSync(words.map((word) => `"${word}"`).join(' '), options);
  }
  const args = [
    ...profile.args,
    ...['--no-sandbox', '--disable-gpu-sandbox', '--disable-updates', '--skip-welcome', '--skip-release-notes'],
    // The system's keychain would wait for a password.
    '--use-inmemory-secretstorage',
    ...(trust ? ['--disable-workspace-trust'] : []),
    ...(locale ? ['--locale', locale] : []),
    opened ?? '--new-window',
  ];
  const app = await electron.launch({ ...options, executablePath, args });
  try {
    const page = await app.firstWindow({ timeout: options.timeout });
    page.setDefaultTimeout(PATIENCE_MS);
    await (
      await app.browserWindow(page)
    ).evaluate((window, size) => window.setContentSize(size.width, size.height), viewport);
    await page.locator('.monaco-workbench .activitybar').waitFor();
    return { page, stop: () => app.close() };
  } catch (error) {
    await app.close();
    throw error;
  }
}
