import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifReadable, lstat, remove } from '../disk';

/** What the folders above a file say about it. */
export interface BuildContext {
  inVirtualEnv?: boolean;
  inCMakeBuild?: boolean;
  inCargoProject?: boolean;
}

const SIGNS = new Map<string, keyof BuildContext>([
  ['pyvenv.cfg', 'inVirtualEnv'],
  ['conda-meta', 'inVirtualEnv'],
  ['CMakeCache.txt', 'inCMakeBuild'],
  ['Cargo.toml', 'inCargoProject'],
]);

export function buildContextOf(names: string[], outer: BuildContext): BuildContext {
  return names.reduce((known, name) => {
    const sign = SIGNS.get(name);
    return sign ? { ...known, [sign]: true } : known;
  }, outer);
}

export const CARGO_BUILD = 'target';

/** Cargo's output names the original sources in binary files. The copy builds its own and keeps it between runs. */
export const isOwnBuild = (name: string, siblings: string[]): boolean =>
  name === CARGO_BUILD && siblings.includes('Cargo.toml');

/** Tests leave files there too, as in `target/tmp`. Cargo's own are in a folder for each profile or platform. */
export function keepOnlyCargoOutput(build: string): void {
  if (!lstat(build)?.isDirectory()) return remove(build);
  const isProfile = (folder: string): boolean => existsSync(join(folder, '.cargo-lock'));
  for (const name of readdirSync(build)) {
    const path = join(build, name);
    const isCargos =
      /^(\.rustc_info\.json|CACHEDIR\.TAG)$/.test(name) || isProfile(path) || isProfile(join(path, 'debug'));
    if (!isCargos) remove(path);
  }
}

/** Has Cargo build again whatever included one of these files, which have gone back to an older time. */
export function forgetBuildsOf(files: string[], build: string): void {
  const within = (folder: string): string[] =>
    (ifReadable(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
  const profiles = within(build).flatMap((folder) => [folder, join(folder, 'debug'), join(folder, 'release')]);
  const records = profiles.flatMap((profile) => within(join(profile, '.fingerprint')).flatMap(within));
  for (const record of records.filter((file) => basename(file).startsWith('dep-'))) {
    const inputs = ifReadable(() => readFileSync(record));
    if (files.some((file) => inputs?.includes(basename(file)))) remove(record);
  }
}

const PNPM_FILE = /node_modules[/\\](\.bin[/\\][^/\\]+|\.modules\.yaml|\.pnpm-workspace-state[^/\\]*)$/;
const VIRTUAL_ENV_FILE = /^(pyvenv\.cfg|direct_url\.json|__editable__.*|_.*editable.*\.py|.*\.(pth|egg-link))$/;
const CMAKE_FILE = /^Makefile2?$|\.(txt|cmake|make|ninja|d|internal|json)$/;

/** Whether a tool wrote the project's absolute path into this file, and would follow it out of the copy. */
export function holdsProjectPath(file: string, { inVirtualEnv, inCMakeBuild }: BuildContext): boolean {
  if (inVirtualEnv) return VIRTUAL_ENV_FILE.test(basename(file)) || /^(bin|Scripts)$/.test(basename(dirname(file)));
  return inCMakeBuild ? CMAKE_FILE.test(basename(file)) : PNPM_FILE.test(file);
}

export function redirectFile(bytes: Buffer, redirect: (text: string) => string): Buffer {
  if (bytes.includes(0) || !isUtf8(bytes)) return bytes;
  // Two places where Python's tools write a path unquoted, which the copy's path may not survive.
  const text = redirect(bytes.toString())
    .replace(/^#!(\/.* .*\/bin\/python[\d.]*)$(?<!\n.*)/m, `#!/bin/sh\n'''exec' "$1" "$0" "$@"\n' '''`)
    .replace(/^([ \t]*(?:export )?VIRTUAL_ENV=)(\/.* .*)$/gm, '$1"$2"');
  return Buffer.from(text);
}
