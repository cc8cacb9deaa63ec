import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { Project } from '../../src/project/project';
import { gateCommands } from '../../src/runners/gates';
import { openProject, pretendInstalled, tempFolder } from '../support/folders';

beforeEach(() => pretendInstalled(['pnpm', 'yarn', 'bun']));

const scripts = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
const npm = (own) => ({ 'package.json': scripts(own) });
const ALL = { build: 'vite build', typecheck: 'tsc', lint: 'eslint .' };
const gatesOf = async (files, changed) => gateCommands(await openProject(tempFolder(files)), changed);

test.each([
  ['the cheapest first', npm(ALL), ['npm run lint', 'npm run typecheck', 'npm run build']],
  ['with pnpm', { ...npm({ tsc: 'tsc' }), 'pnpm-lock.yaml': '' }, ['pnpm run tsc']],
  ['with Bun', { ...npm({ lint: 'x' }), 'bun.lock': '' }, ['bun run lint']],
  ['none of other scripts', npm({ start: 'x', deploy: 'y', 'build:watch': 'z' }), []],
  ['none of a broken manifest', { 'package.json': '{' }, []],
  ['no watcher', npm({ build: 'npm run dev', dev: 'tsc -w', lint: 'esw .', tsc: 'tsc --watch' }), []],
  ['no image', npm({ build: 'docker build -t shop .' }), []],
  ['a workspace flag, which is no watcher', npm({ build: 'npm run build -w a' }), ['npm run build']],
  ['none that the tests run', npm({ ...ALL, pretest: 'npm run build', test: 'npx tsc && jest' }), ['npm run lint']],
  ['none that the build runs', npm({ ...ALL, build: 'run-s lint type* && vite build' }), ['npm run build']],
  ['a check for its parts', npm({ ...ALL, check: 'yarn lint && tsc && knip' }), ['npm run check', 'npm run build']],
  ['no check that runs the tests', npm({ lint: 'x', test: 'y', check: 'npm run lint && npm test' }), ['npm run lint']],
  ['one of two that are the same', npm({ typecheck: 'tsc', build: 'tsc' }), ['npm run typecheck']],
  ['scripts that call each other', npm({ lint: 'npm run build', build: 'npm run lint && x' }), ['npm run lint']],
  ['targets', { Makefile: 'X := 1\nbuild: a.o\n\tcc a.o\nlint:\n\t@x\ncheck:\n\ty\n' }, ['make lint', 'make build']],
  ['no target that the tests need', { Makefile: '.PHONY: lint\ntest: build\n\tx\n\nbuild:\n\ty\n' }, []],
  [
    'no target that only calls a script',
    { ...npm({ lint: 'x' }), Makefile: 'lint:\n\tnpm run lint' },
    ['npm run lint'],
  ],
])('finds %s', async (_, files, commands) => {
  expect(await gatesOf(files, ['src/a.ts', 'b.ts'])).toEqual(commands.map((command) => ({ command })));
});

const INSTALLED = { '.venv/bin/ruff': '', '.venv/bin/mypy': '', '.venv/bin/pyright': '' };
const PYPROJECT = { 'pyproject.toml': '[tool.ruff.lint]\n[tool.mypy]\nstrict = true\n[tool.other]\nfiles = 1' };

test.each([
  ['a.py', { ...INSTALLED, ...PYPROJECT }, ['ruff check --no-fix .', 'mypy .']],
  ['a.py', { ...INSTALLED, 'mypy.ini': '[mypy]\nfiles = src', 'pyrightconfig.json': '' }, ['mypy', 'pyright']],
  ['a.py', { ...INSTALLED, ...PYPROJECT, Makefile: 'lint:\n\truff check src\n\tmypy src' }, ['make lint']],
  ['a.py', INSTALLED, []],
  ['a.py', PYPROJECT, []],
  ['a.md', { ...INSTALLED, ...PYPROJECT }, []],
  ['cart/a.go', { 'go.mod': '' }, ['go vet ./...']],
  ['src/a.rs', { 'Cargo.toml': '[package]\n[lints.clippy]' }, ['cargo clippy']],
  ['a/a.rs', { 'Cargo.toml': '[workspace]', 'clippy.toml': '', 'a/Cargo.toml': 'x' }, ['cargo clippy --workspace']],
  ['src/a.rs', { 'Cargo.toml': '[package]' }, []],
])('finds the configured and installed tools for %s in %j', async (changed, files, commands) => {
  vi.stubEnv('PATH', tempFolder({ 'cargo-clippy': '' }));
  expect(await gatesOf(files, [changed])).toEqual(commands.map((command) => ({ command })));
});

const MONOREPO = {
  'package.json': scripts(
    { lint: 'eslint .', build: 'yarn build:all', test: 'eslint . && x' },
    { workspaces: ['p/*'] },
  ),
  'yarn.lock': '',
  'p/cart/package.json': scripts({ build: 'tsc', test: 'jest' }),
  'p/till/package.json': scripts({ build: 'tsc' }),
};

test("takes a package's own gates, and the root's where it has none", async () => {
  expect(await gatesOf(MONOREPO, ['p/cart/a.ts', 'p/cart/src/b.ts'])).toEqual([
    { command: 'yarn run lint' },
    { command: 'yarn run build', cwd: 'p/cart' },
  ]);
});

test("reaches the root's gates from one opened package", async () => {
  const project = await openProject(join(tempFolder(MONOREPO), 'p/cart'));
  expect(await gateCommands(project, ['a.ts'])).toEqual([
    { command: 'yarn run lint', cwd: '../..' },
    { command: 'yarn run build' },
  ]);
});

test("leaves out a package's gate that the root's runs in every package", async () => {
  const files = { ...MONOREPO, 'package.json': scripts({ build: 'npm run build --workspaces' }) };
  expect(await gatesOf(files, ['p/cart/a.ts', 'a.ts'])).toEqual([{ command: 'yarn run build' }]);
});

test('names the root among several', async () => {
  const project = await Project.open([
    { name: 'web', folder: tempFolder(npm(ALL)) },
    { name: 'api', folder: tempFolder({ 'go.mod': '' }) },
  ]);
  expect(await gateCommands(project, ['api/a.go'])).toEqual([{ command: 'go vet ./...', cwd: 'api' }]);
});
