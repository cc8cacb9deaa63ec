// The files that decide how the checks run, and those that they bring in.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readIfAllowed } from '../../evidence/code/source';
import type { Project } from '../../project/project';
import { holdsRunner } from '../../runners/command-line';

const CONFIGURATION =
  /^((jest|vitest|vite|playwright|karma|ava)\.(config|setup|workspace|conf)\..*|\.mocharc.*|conftest\.py|sitecustomize\.py|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|noxfile\.py|pom\.xml|build\.gradle.*|Makefile|.*\.mk|Rakefile|phpunit\.xml.*|\.rspec|Cargo\.toml|[jt]sconfig.*\.json|eslint\.config\..*|\.eslint(rc.*|ignore)|\.?mypy\.ini|\.?ruff\.toml|\.flake8|pyrightconfig\.json|\.?pylintrc|biome\.jsonc?|\.oxlintrc\.json|\.golangci\.\w+|\.?clippy\.toml)$/;
/** Formatters, coverage and the smaller linters. */
const OTHER_SETTINGS =
  /^(\.(prettier|stylelint|markdownlint|nyc|c8|coverage|isort|editorconfig|clang-format|clang-tidy|rubocop|shellcheck).*|(prettier|stylelint|knip)\.(config\..*|jsonc?)|\.?rustfmt\.toml)$/;
/** What a toolchain reads by itself, for its flags and its environment. */
const TOOLCHAIN =
  /(^|\/)(\.\w+rc(\.\w+)?|\.(cargo|mvn|config|bundle)\/[^/]+|rust-toolchain.*|gradle\.properties|bunfig\.toml)$/;
/** The errors that a gate is told to put up with. */
const KNOWN_ERRORS = /(lint|mypy|tsc|stan|pyright|checkstyle)[._-](suppressions|baseline)\.\w+$/;
/** Any other tool keeps its settings in package.json under its own name. */
const RUNNER_KEYS = 'scripts config jest mocha ava eslintConfig eslintIgnore babel prettier c8 nyc'.split(' ');
const SHELL_SCRIPT = /\.(ba|z)?sh$|(^|\/)[^./]+$/;
const SOURCES = /(?<=^\s*(?:\.|source) .*?)[\w.-]+(?=["']?\s*$)/gm;

/** A key, flag or import that loads files, with the one file or the list that follows it. */
const LOADS =
  /(?:\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|snapshotSerializers|preset|extends?|require|import|from)\b|\s-r\b)["']?[\s:=(]+(?:(?:\w+\.)?(?:resolve|join)\((?:[\w.]+, *)?)?(\[[^\]]*\]|(?:-\s.*\s*)+|\S+)/g;

export const isSettings = (path: string): boolean =>
  TOOLCHAIN.test(path) || [CONFIGURATION, OTHER_SETTINGS, KNOWN_ERRORS].some((name) => name.test(posix.basename(path)));

/** TypeScript's shared settings go by any name, and are often a package of their own. */
export const holdsSettings = (path: string, text: string): boolean =>
  path.endsWith('.json') && /^\s*\{[^{}]*"compilerOptions"\s*:/.test(text);

/** What a package.json says of its checks. Undefined if it cannot be read. */
function checksIn(manifest: string): object | undefined {
  try {
    const fields = JSON.parse(manifest || '{}') as Record<string, unknown>;
    const keys = [...RUNNER_KEYS, ...Object.keys(fields.devDependencies ?? {})];
    return Object.fromEntries(Object.entries(fields).filter(([key]) => keys.includes(key)));
  } catch {
    return undefined;
  }
}

export function changesRunner(manifests: string[]): boolean {
  const [old, fresh] = manifests.map(checksIn);
  return !old || !isDeepStrictEqual(old, fresh);
}

/** Whether it is a shell script that these commands start the tests with, or one that such a script sources. */
export async function startsTests(path: string, isRun: (file: string) => boolean, project: Project): Promise<boolean> {
  for (const file of (await project.files()).filter((each) => SHELL_SCRIPT.test(each) && isRun(each))) {
    const text = (await readIfAllowed(project, file))?.text ?? '';
    const isItsOwn = file === path || text.match(SOURCES)?.includes(posix.basename(path));
    if (isItsOwn && holdsRunner(text)) return true;
  }
  return false;
}

/** Whether the settings in a folder above it load this file, as a set-up file or a part of themselves. */
export async function isLoadedBySettings(path: string, project: Project): Promise<boolean> {
  const isManifest = (file: string): boolean => posix.basename(file) === 'package.json';
  const above = (await project.files()).filter(
    (file) => (isSettings(file) || isManifest(file)) && `./${path}`.startsWith(`./${file.replace(/[^/]*$/, '')}`),
  );
  for (const file of above) {
    const text = (await readIfAllowed(project, file))?.text ?? '';
    const named = [...(isManifest(file) ? JSON.stringify(checksIn(text) ?? '') : text).matchAll(LOADS)]
      .flatMap(([, value]) => value!.replaceAll('<rootDir>/', '').match(/[\p{L}\d@_./-]+/gu) ?? [])
      .map((name) => posix.join(posix.dirname(file), name));
    if (named.some((name) => name === path || (name.includes('/') && name === path.replace(/\.\w+$/, '')))) return true;
  }
  return false;
}
