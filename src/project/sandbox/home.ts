// What a command sees of a home folder. No list could name every place where people and programs keep credentials. So all
// of it is hidden, and the list is of the folders that hold toolchains.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { ifReadable, realPath } from '../disk';
import { contains } from '../roots';
import { maskSecrets } from '../secrets';
import type { Rule } from './rules';

const words = (list: string): string[] => list.trim().split(/\s+/);

const TOOLCHAINS = words(`
  .nvm .fnm .volta .nodenv .bun .deno/bin .npm-global .npm/_npx .yarn/berry .yarn/bin .cache/node .cache/deno
  .cache/ms-playwright .cache/puppeteer .cache/Cypress .cache/yarn .local/share/pnpm .local/share/fnm
  .pyenv .conda/envs .virtualenvs .rye .pixi .cache/pypoetry/virtualenvs .local/bin .local/lib .local/pipx
  .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/virtualenvs .local/share/hatch
  .local/share/pdm .rustup .cargo/bin .cargo/env .sdkman .jdks .jenv .rbenv .rvm .gem/ruby .dotnet/tools .nuget/packages
  .asdf .tool-versions .local/share/mise .local/state/mise .nix-profile .linuxbrew .config/git/ignore
  go/pkg go/bin sdk node_modules perl5 R Android/Sdk miniconda3 anaconda3 miniforge3 micromamba
  Library/pnpm Library/Python Library/Java Library/Caches/ms-playwright Library/Caches/pypoetry/virtualenvs`);

/** Their tools take locks and unpack in them, even to read. */
const STORES = words(
  '.cargo/registry .cargo/git .m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .gradle/jdks',
);

/** A build depends on these, and they may hold a password too. */
const SETTINGS = words(`
  .npmrc .yarnrc .yarnrc.yml .gitconfig .config/git/config .cargo/config .cargo/config.toml .m2/settings.xml
  .m2/toolchains.xml .gradle/gradle.properties .config/go/env .config/pip/pip.conf .config/mise/config.toml`);

const NAMES_SECRET = /(pass(word|phrase)?|token|secret|auth\w*|key|credentials?|extraheader)['"]? *[=:]/i;

/** `HOME` may differ from the account's, which Java goes by. An account need not have an entry. */
export function homeFolders(): string[] {
  const homes = [homedir(), ifReadable(() => userInfo().homedir)].flatMap((home) => (home ? realPath(home) : []));
  return [...new Set(homes)].filter((home) => home !== '/' && existsSync(home));
}

export const isPrivateInHome = (name: string): boolean => /^(\.|Library$|snap$)/.test(name);

export function rulesForHome(home: string): Rule[] {
  const entries = (ifReadable(() => readdirSync(home, { withFileTypes: true })) ?? []).filter(
    ({ name }) => !isPrivateInHome(name),
  );
  const links = entries
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }): Rule => ({ path: join(home, name), access: 'link', source: realPath(join(home, name)) }));
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(home, name));
  const shown = (names: string[], access: Rule['access']): Rule[] =>
    present(home, names)
      .filter((path) => !links.some((link) => contains(link.path, path)))
      .map((path) => ({ path, access }));
  return [
    { path: home, access: 'empty', folders },
    ...links,
    ...shown(TOOLCHAINS, 'read'),
    ...shown(STORES, 'throwaway'),
  ];
}

/** Each settings file, with its text less its secrets. */
export const settingsIn = (home: string): [path: string, text: string][] =>
  present(home, SETTINGS).map((path) => {
    const lines = (ifReadable(() => readFileSync(path, 'utf8')) ?? '')
      .replace(/<(password|passphrase|privateKey|httpHeaders)>[^]*?<\/\1>/g, '')
      .replace(/(?<=:\/\/)[^\s/"']+@(?<!\/git@)/g, '')
      .split('\n');
    return [path, maskSecrets(lines.filter((line) => !NAMES_SECRET.test(line)).join('\n'), [])];
  });

const present = (home: string, names: string[]): string[] => names.map((name) => join(home, name)).filter(existsSync);
