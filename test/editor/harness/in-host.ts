import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openEditor, PATIENCE_MS } from '.';
import { ensureDesktop } from './desktop';
import { createProfile, installBuild } from './profile';

/** Bundles a suite into an installed build, whose packages and API it then shares. */
async function bundle(suite, extension) {
  const outfile = join(extension, 'dist/suite.cjs');
  await build({
    entryPoints: [suite],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode', '@anthropic-ai/tokenizer', '@vscode/ripgrep', '@vscode/tree-sitter-wasm'],
    define: { 'import.meta.dirname': '__dirname' },
    logLevel: 'error',
  });
  return outfile;
}

/** Desktop VS Code, where there is a screen for it and its download answers at the first try. */
async function desktopEditor() {
  if (process.platform === 'linux' && !process.env.DISPLAY) return undefined;
  try {
    await fetch('https://update.code.visualstudio.com/api/releases/stable', { signal: AbortSignal.timeout(3000) });
    return await ensureDesktop();
  } catch {
    return undefined;
  }
}

async function onDesktop(vscodeExecutablePath, suite, scratch, { folder, settings, env }) {
  const profile = createProfile(scratch, { settings });
  const extension = installBuild(profile);
  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: extension,
    extensionTestsPath: await bundle(suite, extension),
    extensionTestsEnv: { ...env, FLEET_HOME: profile.home },
    launchArgs: [...profile.args, folder],
  });
}

/** A suite may take as long as the machine needs, provided that it logs something now and then. */
async function inBrowser(suite, options) {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const log = [];
  const silence = setTimeout(finish, 3 * PATIENCE_MS, 'no sign of life').unref();
  const editor = await openEditor({
    ...options,
    async prepare({ page, extension, origin }) {
      await page.exposeFunction('codeAutomationLog', (_, args) => (log.push(args.join(' ')), silence.refresh()));
      await page.exposeFunction('codeAutomationExit', finish);
      const remote = (path) => `vscode-remote://${new URL(origin).host}${pathToFileURL(path).pathname}`;
      const paths = { extensionDevelopmentPath: extension, extensionTestsPath: await bundle(suite, extension) };
      return { payload: JSON.stringify(Object.entries(paths).map(([name, path]) => [name, remote(path)])) };
    },
  });
  const status = await finished;
  clearTimeout(silence);
  await editor.close();
  if (status !== 0) throw new Error(`The suite ended with ${status}:\n${log.slice(-30).join('\n')}`);
}

/** Runs a module's `run` inside the extension host, and gives the JSON that it wrote to the file FLEET_RESULTS names. */
export async function runInHost(suite, rest) {
  const scratch = mkdtempSync(join(tmpdir(), 'fleet-host-'));
  const results = join(scratch, 'results.json');
  const options = { ...rest, env: { ...rest.env, FLEET_RESULTS: results } };
  try {
    const desktop = await desktopEditor();
    await (desktop ? onDesktop(desktop, suite, scratch, options) : inBrowser(suite, options));
    return JSON.parse(readFileSync(results, 'utf8'));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
