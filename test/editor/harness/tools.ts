import { execFileSync } from 'node:child_process';
import { accessSync, constants, cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { lock } from 'proper-lockfile';

export const EDITOR_VERSION = '1.114.0';
const CODE_SERVER_VERSION = '4.114.0';

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'fleet-dev');

const INSTALLED_CHROMES = [
  '/opt/google/chrome/chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function onPath(name) {
  const file = process.platform === 'win32' ? `${name}.cmd` : name;
  const folders = process.env.PATH.split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find(isProgram);
}

const run = (program, args, options = {}) => execFileSync(program, args, { stdio: ['ignore', 2, 2], ...options });

/** Gives what `find` finds. Until it finds something, tries each way to install it in turn. */
export async function ensure(name, find, installers) {
  if (find()) return find();
  mkdirSync(CACHE, { recursive: true });
  // Installing blocks this process, so the lock cannot be kept fresh and needs a long life.
  const unlock = await lock(CACHE, { stale: 600_000, retries: { retries: 700, factor: 1 }, onCompromised() {} });
  try {
    for (const install of installers.filter(Boolean)) {
      if (find()) break;
      console.error(`Installing ${name}. This is done once.`);
      try {
        install();
      } catch (error) {
        console.error(error.message);
      }
    }
  } finally {
    await unlock();
  }
  if (!find()) throw new Error(`Could not install ${name}. The output above says why.`);
  return find();
}

const home = join(CACHE, `code-server-${CODE_SERVER_VERSION}`);
const finished = join(home, 'installed');
export const nodePackage = `node-${process.platform === 'darwin' && process.arch === 'arm64' ? 'bin-' : ''}${process.platform}-${process.arch}`;

// code-server needs a newer Node than Fleet does, so each kind of install brings its own.
const LAYOUTS = [
  { node: 'bin/node', root: 'share/code-server' },
  { node: `node_modules/${nodePackage}/bin/node`, root: 'node_modules/code-server' },
].map(({ node, root }) => ({ node: join(home, node), entry: join(home, root, 'out/node/entry.js') }));

function installFromConda() {
  run('micromamba', ['create', '-qy', '-p', home, '-c', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`]);
}

/** Install scripts would need a compiler, so the parts that they would have fetched are added one by one. */
function installFromNpm() {
  const install = (cwd, ...packages) =>
    run('npm', ['install', '--prefix=.', '--ignore-scripts', '--omit=dev', '--no-audit', '--no-fund', ...packages], {
      cwd,
    });
  const editor = join(home, 'node_modules/code-server/lib/vscode');
  mkdirSync(home);
  install(home, `code-server@${CODE_SERVER_VERSION}`, `${nodePackage}@22`);
  install(editor);
  install(join(editor, 'extensions'), '@vscode/fs-copyfile@2');
  const { rgPath } = createRequire(import.meta.url)('@vscode/ripgrep');
  cpSync(rgPath, join(editor, 'node_modules/@vscode/ripgrep/bin/rg'));
}

export function ensureCodeServer() {
  const afresh = (install) => () => {
    rmSync(home, { recursive: true, force: true });
    install();
    writeFileSync(finished, '');
  };
  return ensure('code-server', () => existsSync(finished) && LAYOUTS.find(({ entry }) => existsSync(entry)), [
    onPath('micromamba') && afresh(installFromConda),
    afresh(installFromNpm),
  ]);
}

function findChromium() {
  const named = ['chromium', 'chromium-browser', 'google-chrome'].map(onPath);
  return [process.env.CHROMIUM, ...named, ...INSTALLED_CHROMES, chromium.executablePath()].find(isProgram);
}

export const canUseApt = () => process.getuid?.() === 0 && onPath('apt-get');

export function installFromApt(...packages) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qqy', '--no-install-recommends', ...packages], { env });
}

function installFromPlaywright() {
  const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  run(process.execPath, [join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium']);
}

export function ensureChromium() {
  const fromApt = () => installFromApt('chromium', 'fonts-wqy-microhei');
  return ensure('Chromium', findChromium, [canUseApt() && fromApt, installFromPlaywright]);
}

/** Installs what the editor tests need and the machine lacks. It does nothing the second time. */
export async function ensureEditorTools() {
  return { codeServer: await ensureCodeServer(), chromium: await ensureChromium() };
}
