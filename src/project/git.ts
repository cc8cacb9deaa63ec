// Reads the user's repository. Nothing here writes to it, fetches, or starts a program that its settings name.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const SETTINGS = '-c core.fsmonitor=false -c core.quotePath=false -c log.showSignature=false'.split(' ');
const MAX_BYTES = 2 ** 28;

export const PLAIN_DIFF = '--relative --no-prefix --no-ext-diff --no-textconv --ignore-space-change'.split(' ');

interface GitOptions {
  signal?: AbortSignal;
  timeout?: number;
  input?: string;
}

/** Empty where there is no git, no repository or no answer: whoever reads history can do without it. */
export function gitBytes(folder: string, args: string[], { input, ...options }: GitOptions): Promise<Buffer> {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', GIT_NO_LAZY_FETCH: '1' };
  const running = promisify(execFile)('git', [...SETTINGS, ...args], {
    ...options,
    cwd: folder,
    env,
    encoding: 'buffer',
    maxBuffer: MAX_BYTES,
    windowsHide: true,
  });
  running.child.stdin?.on('error', () => undefined).end(input);
  return running.then(
    ({ stdout }) => stdout,
    () => Buffer.alloc(0),
  );
}

export const git = async (folder: string, args: string[], options: GitOptions): Promise<string> =>
  (await gitBytes(folder, args, options)).toString().replaceAll('\r', '');

/** The files that git tracks though an ignore rule matches them. */
export const trackedButIgnored = async (folder: string): Promise<string[]> =>
  (await git(folder, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], {})).split('\0').slice(0, -1);

/** The commit that a tag, a branch or a hash names. People leave out the `v` of a tag, or add one. */
export async function commitNamed(folder: string, name: string, signal: AbortSignal): Promise<string | undefined> {
  for (const spelling of new Set([name, `v${name}`, name.replace(/^v/, '')])) {
    const hash = await git(folder, ['rev-parse', '--verify', '--end-of-options', `${spelling}^{commit}`], { signal });
    if (hash) return hash.trim();
  }
  return undefined;
}
