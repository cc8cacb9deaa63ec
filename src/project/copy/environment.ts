import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { asset } from '../../assets';
import { isWindows } from '../commands/shell';
import { ifReadable } from '../disk';
import { maskSecrets, secretValues } from '../secrets';
import { upFrom } from '../trees';
import { isInCopy, type Layout } from './layout';
import { toCopy } from './path-text';

const WITHHELD = [
  /^ANTHROPIC_/i,
  // What the editor or an outer test runner set for Fleet's process alone.
  /^(VSCODE_.*|ELECTRON_RUN_AS_NODE|NODE_TEST_CONTEXT|OLDPWD)$/i,
  // Git sets these for hooks and `rebase --exec`. They lead to the user's repository, which may lie outside the project.
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)$/i,
];

const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  PLAYWRIGHT_HTML_OPEN: 'never',
  npm_config_update_notifier: 'false',
  PYTHONUNBUFFERED: '1',
  // Python takes an edit of the same size within the same second for no edit, and runs the old bytecode.
  PYTHONDONTWRITEBYTECODE: '1',
};

/** The names of the environment's secrets. */
export const secretVariables = (): string[] =>
  Object.entries(process.env).flatMap(([name, value = '']) =>
    value && (secretValues({ [name]: value }).length || maskSecrets(value, []) !== value) ? name : [],
  );

/** What withholds these variables. Git refuses to start with only some of its numbered settings. */
export function without(names: string[]): NodeJS.ProcessEnv {
  const count = names.some((name) => name.startsWith('GIT_CONFIG_')) ? ['GIT_CONFIG_COUNT'] : [];
  return Object.fromEntries([...names, ...count].map((name) => [name, undefined]));
}

/** The environment of a command that runs in `cwd`, a folder of the copy. A variable that `extra` leaves undefined is withheld. */
export function environmentFor(
  layout: Layout,
  cwd: string,
  extra: NodeJS.ProcessEnv,
  secrets: string[],
): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries({ ...process.env, FORCE_COLOR: undefined, ...UNATTENDED, ...extra })) {
    if (value === undefined || WITHHELD.some((pattern) => pattern.test(name))) continue;
    if (secrets.some((secret) => reveals(value, secret))) continue;
    env[isWindows() ? name.toUpperCase() : name] = toCopy(layout, value);
  }
  // The user's next build would take what was built from the copy for their own.
  if (env.CARGO_TARGET_DIR && !isInCopy(resolve(cwd, env.CARGO_TARGET_DIR), layout)) delete env.CARGO_TARGET_DIR;
  const extend = (name: string, before: string[], after: string[] = []): void => {
    env[name] = [...before, env[name], ...after].filter(Boolean).join(delimiter) || undefined;
  };

  const folders = upFrom(cwd).filter((folder) => isInCopy(folder, layout));
  const virtualEnv = folders
    .flatMap((folder) => ['.venv', 'venv', 'env'].map((name) => join(folder, name)))
    .find((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  // One that the user activated inside the project comes before any that is merely there.
  if (!isInCopy(env.VIRTUAL_ENV, layout)) {
    if (virtualEnv) {
      env.VIRTUAL_ENV = virtualEnv;
      extend('PATH', [join(virtualEnv, isWindows() ? 'Scripts' : 'bin')]);
    } else extend('PYTHONPATH', [], folders.flatMap(pythonSources));
  }
  extend('PATH', folders.map((folder) => join(folder, 'node_modules', '.bin')).filter(existsSync));
  // Else a project with no repository would find one that lies around Fleet's home.
  extend(
    'GIT_CEILING_DIRECTORIES',
    layout.bases.map(({ to }) => dirname(to)),
  );
  const noWatch = `--require ${JSON.stringify(asset('media/probes/no-watch.cjs'))}`;
  return { ...env, PWD: cwd, NODE_OPTIONS: [noWatch, env.NODE_OPTIONS].filter(Boolean).join(' ') };
}

/** A very short key, as local servers take, would be found in almost any value. */
const reveals = (value: string, secret: string): boolean =>
  secret.length < 8 ? secret !== '' && value === secret : value.includes(secret);

/** An environment outside the project may have this package installed from the original; the copy's must come first. */
function pythonSources(folder: string): string[] {
  const has = (...path: string[]): boolean => existsSync(join(folder, ...path));
  const pyproject = ifReadable(() => readFileSync(join(folder, 'pyproject.toml'), 'utf8'));
  if (!has('setup.py') && !pyproject?.includes('[build-system]')) return [];
  return [has('src') && !has('src', '__init__.py') ? join(folder, 'src') : folder];
}
