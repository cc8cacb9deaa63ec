import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PATIENCE_MS } from './eventually';
import { ensureCodeServer } from './tools';

/** Terminals and Fleet's commands have process groups of their own, so each descendant is ended with its group. */
function killTree(root) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
  const rows = [...table.matchAll(/(\d+) +(\d+)/g)].map((row) => row.slice(1).map(Number));
  const family = [root];
  for (const member of family) family.push(...rows.filter(([, parent]) => parent === member).map(([pid]) => pid));
  for (const target of family.flatMap((pid) => [-pid, pid])) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // It has ended already, or leads no group.
    }
  }
}

/** This process's environment, less what would tie the new editor to an outer editor or to the user's account. */
export function editorEnvironment(profile, env = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(ANTHROPIC_|OPENAI_|AWS_|CLOUDSDK_|FLEET_|VSCODE_|VITEST|ELECTRON_|CODE_SERVER_|(NODE_ENV|PORT|(HASHED_)?PASSWORD)$)/.test(
        name,
      ),
  );
  return { ...Object.fromEntries(inherited), FLEET_HOME: profile.home, ...env };
}

/** Serves the editor on loopback, behind a password: whoever reaches it can run commands as this user. */
export async function startCodeServer(profile, { env = {}, args = [], vsix = undefined, port = 0 } = {}) {
  const { node, entry } = await ensureCodeServer();
  const password = randomBytes(16).toString('hex');
  const config = join(profile.folder, 'code-server.yaml');
  const hash = createHash('sha256').update(password).digest('hex');
  writeFileSync(config, `auth: password\nhashed-password: "${hash}"\nbind-addr: 127.0.0.1:${port}\n`, { mode: 0o600 });

  const common = [entry, '--config', config, ...profile.args];
  const options = { env: { ...editorEnvironment(profile, env), EXTENSIONS_GALLERY: '{}' } };
  // A test's own time limit cannot end a call that blocks.
  if (vsix) execFileSync(node, [...common, '--install-extension', vsix], { ...options, timeout: 2 * PATIENCE_MS });

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'];
  const child = spawn(node, [...common, ...quiet, ...args], { ...options, detached: true, stdio: 'pipe' });
  const exited = once(child, 'exit');
  const kill = () => killTree(child.pid);
  process.prependOnceListener('exit', kill);

  let output = '';
  const actualPort = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const listening = /listening on http:\/\/127\.0\.0\.1:(\d+)\//.exec(output);
        if (listening) resolve(Number(listening[1]));
      });
    }
    exited.then(() => reject(new Error(`code-server ended at once:\n${output}`)), reject);
  });

  return {
    port: actualPort,
    origin: `http://127.0.0.1:${actualPort}`,
    password,
    exited,
    async stop() {
      if (!process.listeners('exit').includes(kill)) return;
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
