import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, ensure, nodePackage, onPath } from '../editor/harness/tools';

const home = join(CACHE, 'node-24-vitest-5');
const finished = join(home, 'installed');
const run = (program, ...args) => execFileSync(program, args, { cwd: home, stdio: ['ignore', 2, 2] });
const install = (...packages) =>
  run('npm', 'install', '--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', ...packages);

const afresh = (installNode) => () => {
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home);
  installNode();
  install('vitest@5', 'vite@7');
  writeFileSync(finished, '');
};

/** Node 24 and Vitest 5, as quoted paths. Vitest 5 cannot be installed beside Fleet's own Vitest, nor run on Node 20. */
export async function newerNode() {
  const places = ['conda/bin/node', `node_modules/${nodePackage}/bin/node`].map((path) => join(home, path));
  const node = await ensure('Node 24 and Vitest 5', () => existsSync(finished) && places.find(existsSync), [
    onPath('micromamba') &&
      afresh(() => run('micromamba', 'create', '-qy', '-p', join(home, 'conda'), '-c', 'conda-forge', 'nodejs=24')),
    afresh(() => install(`${nodePackage}@24`)),
  ]);
  return {
    NODE_24: `"${node}"`,
    VITEST_5: `"${node}" "${join(home, 'node_modules/vitest/vitest.mjs')}" run --globals`,
  };
}
