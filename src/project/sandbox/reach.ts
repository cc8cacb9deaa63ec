// The places outside the copy that a project and its environment point at. Those in hidden folders are shown again.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ifReadable, realPath } from '../disk';
import { contains } from '../roots';
import { isSecretFile } from '../secrets';
import { upFrom } from '../trees';

const NAMES_TOOLS =
  /^(\w*PATH|VIRTUAL_ENV|CONDA_PREFIX|(?!XDG|GNUPG|CARGO|GRADLE|FLEET|CODEX)\w+_?(HOME|ROOT)|NVM_DIR|GOMODCACHE|NODE_OPTIONS|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/;
const PATH_IN_TEXT = /(?<=["'])\/[^"'\n\\]+|(?<![\w.:/-])\/[^\s"'`:;,=|&<>()\\]+|(?<=file:\/\/)\/[^\s"'\\]+/g;
const SYSTEM_BIN = /^(\/usr)?\/s?bin$/;

export const pathsIn = (text: string): string[] => [...new Set(text.match(PATH_IN_TEXT))];

/** What a command makes or clears. Left from the user's own run and shown read-only, it could not be written again. */
const OUTPUT =
  /(?:>|\b(?:tee|mkdir|rm|touch)(?: -\w+)*|\s-o|--\w*(?:out|report|cache|log|cov)[\w-]*)[= ]*(?:"[^"]*"|'[^']*'|\S+)/gi;

export function inputsOf(command: string): string[] {
  const outputs = pathsIn(command.match(OUTPUT)?.join('\n') ?? '');
  return pathsIn(command).filter((path) => !outputs.some((output) => contains(output, path)));
}

/** What the variables name as tools. */
export const toolPaths = (env: NodeJS.ProcessEnv): string[] =>
  Object.entries(env)
    .flatMap(([name, value = '']) => (NAMES_TOOLS.test(name) ? [...value.split(delimiter), ...pathsIn(value)] : []))
    .filter(isAbsolute);

/** Installers put a link on the `PATH`, and the program somewhere else. */
export const linkedPrograms = (): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !SYSTEM_BIN.test(folder))
    .flatMap((folder) => ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .flatMap((entry) => (entry.isSymbolicLink() ? realPath(join(entry.parentPath, entry.name)) : []));

export const pathsInScripts = (root: string): string[] =>
  ['package.json', 'Makefile'].flatMap((name) =>
    inputsOf(ifReadable(() => readFileSync(join(root, name), 'utf8')) ?? ''),
  );

/** A path as it is written and as it really is, and for a Python environment its interpreter. */
export const waysTo = (path: string): string[] =>
  existsSync(path) && !isSecretFile(path)
    ? [resolve(path), ...[path, join(path, 'python'), join(path, 'bin', 'python')].filter(existsSync).map(realPath)]
    : [];

/** The folder of a hidden area that holds a path. */
export const entryOf = (area: string, path: string): string => join(area, relative(area, path).split(sep)[0]!);

/** The installation that a path in a home folder is part of. A folder with only `bin` may keep a token beside it. */
export function installationOf(home: string, path: string): string | undefined {
  const isInstallation = (folder: string): boolean =>
    basename(folder) === 'node_modules' ||
    (basename(folder) !== '.local' && ['bin', 'lib'].every((name) => existsSync(join(folder, name))));
  const folders = upFrom(path).filter((folder) => folder !== home && contains(home, dirname(folder)));
  return folders.findLast(isInstallation) ?? folders.find((folder) => /^(bin|shims)$/.test(basename(folder)));
}
