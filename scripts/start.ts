// `npm start`: Fleet in a real editor, on a scratch copy of the sample project.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SAMPLE, sampleScript } from '../demo/script';
import { editorEnvironment, startCodeServer } from '../test/editor/harness/code-server';
import { CHECKOUT, createProfile, installBuild } from '../test/editor/harness/profile';
import { onPath } from '../test/editor/harness/tools';
import { startServer } from '../test/server';

const BANNER =
  'No API key is set, so a script plays the models. It knows only the bug in this sample, and nothing is charged.';

/** Slow enough to watch. */
const CHUNK_DELAY_MS = 25;

async function connectModels() {
  const { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL } = process.env;
  if (ANTHROPIC_API_KEY?.trim()) {
    console.log('Fleet will use your ANTHROPIC_API_KEY.');
    return { ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL };
  }
  console.log(BANNER);
  const server = await startServer({
    answer: (request) => ({ ...sampleScript(request), chunkDelayMs: CHUNK_DELAY_MS }),
  });
  return { ...server.env, FLEET_BANNER: BANNER };
}

/** The `code` of a remote terminal only signals a window that is already open, and cannot start one with a profile. */
function desktopEditor() {
  const code = onPath('code');
  return code && !code.includes('remote-cli') ? code : undefined;
}

async function openOnDesktop(code, profile, project, env) {
  const args = [...profile.args, '--disable-workspace-trust', '--new-window', '--wait', project];
  // On Windows `code` is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const [program, ...rest] = [code, ...args].map((word) => (shell ? `"${word}"` : word));
  const editor = spawn(program, rest, { env: editorEnvironment(profile, env), shell, stdio: 'inherit' });
  console.log('VS Code is opening in a profile of its own. Follow the README there, and close the window to finish.');
  const [status] = await once(editor, 'exit');
  return status === 0;
}

async function openInBrowser(profile, project, env) {
  const server = await startCodeServer(profile, { env, args: ['--disable-workspace-trust', project] });
  console.log(`\n  Address:  ${server.origin}/\n  Password: ${server.password}\n`);
  console.log('Open that address and follow the README there. Press Ctrl+C to finish.');
  await server.exited;
}

execFileSync(process.execPath, ['esbuild.config.mjs'], { cwd: CHECKOUT, stdio: 'inherit' });

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'fleet-')));
const project = join(scratch, 'settle-up');
cpSync(SAMPLE, project, { recursive: true });
const profile = createProfile(scratch, { settings: { 'workbench.startupEditor': 'readme' } });
installBuild(profile);

process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());

const env = await connectModels();
const code = desktopEditor();
if (!code || !(await openOnDesktop(code, profile, project, env))) await openInBrowser(profile, project, env);
process.exit();
