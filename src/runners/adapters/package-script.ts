import type { Folder, Runner } from './runner';

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun run', 'bun.lockb': 'bun run' };

/** The words that start a script named `test`. */
export const managerOf = (folder: Folder): string =>
  Object.entries(LOCK_FILES).find(([lock]) => folder.inherits(lock))?.[1] ?? 'npm';

export const packageScript: Runner = {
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
