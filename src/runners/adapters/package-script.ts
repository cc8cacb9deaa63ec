import { delimiter, join } from 'node:path';
import { posixShell } from '../../project/commands/shell';
import type { Reporter, Variables } from './reporter';
import { ON_WINDOWS, type Folder, type Runner } from './runner';
import { isOnPath, writeLauncher } from './shim';

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun run', 'bun.lockb': 'bun run' };

/** The words that start a script named `test`. Any manager can run a script, so npm stands in for one that is missing. */
export const managerOf = (folder: Folder): string =>
  Object.entries(LOCK_FILES).find(
    ([lock, words]) => folder.inherits(lock) && (ON_WINDOWS || isOnPath(words.split(' ')[0]!)),
  )?.[1] ?? 'npm';

/** Bun loads no probe, but it runs each script with the first `bash` on the PATH, which can make steps of it. */
const bunScripts: Reporter = {
  async prepare(plan): Promise<Variables> {
    if (ON_WINDOWS || !isOnPath('bun')) return {};
    await writeLauncher(plan, 'bash', 'recipe.cjs', {
      // The user agent would not tell: Bun keeps that of a package manager which started Fleet.
      first: [`case "$1 $2" in "-c \${npm_lifecycle_script:-no script}"*) ;; *) exec ${posixShell()} "$@" ;; esac`],
      args: ['stop', posixShell()],
    });
    return { PATH: { add: join(plan.records, 'bash'), separator: delimiter } };
  },
};

export const packageScript: Runner = {
  reporter: bunScripts,
  async detect(folder) {
    const script = testScriptOf(await folder.text('package.json'));
    return !!script && !script.includes('no test specified') && `${managerOf(folder)} test`;
  },
  // The script may be any runner, so only flags that are harmless in all of them.
  commandLine: {
    launch: '(?:npm|pnpm|yarn|bun) (?:t|(?:run )?test(?::[\\w:-]+)?)',
    options: ['-t', '--testNamePattern', '--testPathPattern', '--grep', '--test-name-pattern'],
    switches: /^(--|--run|--silent|--verbose|--runInBand)$/,
    operand: /./,
  },
};

function testScriptOf(manifest: string): string | undefined {
  try {
    return (JSON.parse(manifest) as { scripts?: { test?: unknown } }).scripts?.test?.toString();
  } catch {
    return undefined;
  }
}
