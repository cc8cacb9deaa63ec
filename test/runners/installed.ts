import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, ensure } from '../editor/harness/tools';

/** The `node_modules` that holds this version of a package, apart from Fleet's own. */
export async function installed(name, version) {
  const home = join(CACHE, `${name}-${version}`);
  await ensure(`${name} ${version}`, () => existsSync(join(home, 'installed')), [
    () => {
      mkdirSync(home, { recursive: true });
      const flags = ['--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
      execFileSync('npm', ['install', ...flags, `${name}@${version}`], { cwd: home, stdio: ['ignore', 2, 2] });
      writeFileSync(join(home, 'installed'), '');
    },
  ]);
  return join(home, 'node_modules');
}
