import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { dependentSuites } from '../../src/runners/dependents';
import { testCommand } from '../../src/runners/test-command';
import { overlay, syncedCopyOf } from '../project/copy/support';
import { sh } from '../project/shell';
import { openProject, pretendInstalled, tempFolder } from '../support/folders';

beforeEach(() => pretendInstalled(['pnpm', 'yarn', 'bun']));

const manifest = (name, more = {}) =>
  JSON.stringify({ name, version: '1.0.0', scripts: { test: 'node t.js' }, ...more });
const NPM = { 'package.json': JSON.stringify({ workspaces: ['packages/*'] }) };
const PACKAGES = {
  'packages/cart/package.json': manifest('@shop/cart'),
  'packages/till/package.json': manifest('till', { dependencies: { '@shop/cart': '*' } }),
  'packages/app/package.json': manifest('app', { devDependencies: { till: '*' } }),
  'packages/blog/package.json': manifest('blog'),
};
const suitesOf = async (files, ...changed) => dependentSuites(await openProject(tempFolder(files)), changed);
const inFolders = (command, ...folders) => folders.map((folder) => ({ command, cwd: `packages/${folder}` }));

test.each([
  ['npm', NPM],
  ['yarn', { 'package.json': JSON.stringify({ workspaces: { packages: ['./packages/*/'] } }), 'yarn.lock': '' }],
  ['pnpm', { 'pnpm-workspace.yaml': 'packages:\n  - "packages/**" # all', 'pnpm-lock.yaml': '' }],
])('follows the dependents in a workspace of %s', async (manager, top) => {
  const files = { ...top, ...PACKAGES };
  expect(await suitesOf(files, 'packages/cart/src/a.js')).toEqual(inFolders(`${manager} test`, 'cart', 'till', 'app'));
  expect(await suitesOf(files, 'packages/app/a.js', 'packages/app/b.js')).toEqual(inFolders(`${manager} test`, 'app'));
});

test.each([
  ['an import that no manifest declares', { 'packages/blog/a.ts': "import x from '@shop/cart/sum';" }],
  ['a relative import', { 'packages/blog/src/a.js': "require('../../cart/sum.js');" }],
  ['an alias', { 'packages/blog/package.json': manifest('blog', { dependencies: { c: 'workspace:@shop/cart@*' } }) }],
])('follows %s', async (_, files) => {
  expect(await suitesOf({ ...NPM, ...PACKAGES, ...files }, 'packages/cart/a.js')).toContainEqual(
    inFolders('npm test', 'blog')[0],
  );
});

test('passes through a circle and a package with no tests, and leaves out what is no member', async () => {
  const files = {
    ...PACKAGES,
    'package.json': JSON.stringify({ workspaces: ['packages/*', '!packages/blog'] }),
    'packages/cart/package.json': manifest('@shop/cart', { devDependencies: { app: '*' } }),
    'packages/till/package.json': manifest('till', { scripts: {}, peerDependencies: { '@shop/cart': '*' } }),
    'packages/blog/package.json': manifest('blog', { dependencies: { app: '*' } }),
    'packages/broken/package.json': '{',
  };
  expect(await suitesOf(files, 'packages/cart/a.js')).toEqual(inFolders('npm test', 'cart', 'app'));
});

test("takes the top's command for packages that have none", async () => {
  const files = {
    'package.json': manifest('top', { workspaces: ['*'] }),
    'a/package.json': '{ "name": "a" }',
    'b/package.json': '{ "dependencies": { "a": "*" } }',
  };
  expect(await suitesOf(files, 'a/a.js')).toEqual([{ command: 'npm test' }]);
});

test('finds none outside a monorepo', async () => {
  const files = {
    ...PACKAGES,
    'package.json': manifest('top'),
    'Cargo.toml': '[package]',
    'pom.xml': '',
    'go.mod': '',
  };
  expect(await suitesOf(files, 'packages/cart/a.js', 'a.js')).toEqual([]);
});

test('follows packages that no workspace lists, but no examples', async () => {
  const user = 'module cli\nrequire shop v0.0.0\nreplace shop => ../\n';
  const go = { 'go.mod': 'module shop', 'cli/go.mod': user, '_examples/go.mod': user };
  expect((await suitesOf(go, 'cart.go')).map(({ cwd }) => cwd)).toEqual([undefined, 'cli']);
  const python = (name, needs) => `[project]\nname = "${name}"\ndependencies = [${needs}]`;
  const files = {
    'libs/shop/pyproject.toml': python('shop', ''),
    'api/pyproject.toml': python('api', '"shop"'),
    'libs/shop/test_a.py': '',
    'api/test_a.py': '',
  };
  expect((await suitesOf(files, 'libs/shop/cart.py')).map(({ cwd }) => cwd)).toEqual(['libs/shop', 'api']);
});

test('follows the modules of go.work', async () => {
  const files = {
    'go.work': 'go 1.19\nuse ./packages/cart\nuse (\n\t./packages/till // pays\n\t./packages/app\n\t./packages/blog\n)',
    'packages/cart/go.mod': 'module shop/cart',
    'packages/till/go.mod': 'module shop/till\nrequire shop/cart v0.0.0',
    'packages/app/go.mod': 'module shop/app',
    'packages/app/main.go': 'import "shop/till/pay"',
    'packages/blog/go.mod': 'module shop/blog\nrequire shop/cartoon v1.0.0',
  };
  expect(await suitesOf(files, 'packages/cart/a.go')).toEqual(inFolders('go test ./...', 'cart', 'till', 'app'));
});

test('follows the members of a uv workspace', async () => {
  const member = (folder, name, rest) => ({
    [`packages/${folder}/pyproject.toml`]: `[project]\nname = "${name}"\n${rest}`,
    [`packages/${folder}/test_a.py`]: '',
  });
  const files = {
    'pyproject.toml': '[tool.uv.workspace]\nmembers = ["packages/*"]\nexclude = ["packages/old"]',
    ...member('cart', 'shop-cart', ''),
    ...member('till', 'till', 'dependencies = ["Shop_Cart[fast]>=1"]'),
    ...member('app', 'app', '[dependency-groups]\ndev = ["till", { include-group = "x" }]'),
    ...member('old', 'old', 'dependencies = ["till"]'),
    ...member('blog', 'blog', ''),
  };
  const pytest = expect.stringMatching(/-m pytest$/);
  expect(await suitesOf(files, 'packages/cart/a.py')).toEqual(inFolders(pytest, 'cart', 'till', 'app'));
});

test.each([
  ['cargo test --workspace', { 'Cargo.toml': '[workspace]', 'libs/cart/Cargo.toml': '[package]' }],
  ['mvn test', { 'pom.xml': '<modules>', 'libs/pom.xml': '<modules>', 'libs/cart/pom.xml': '' }],
])('runs %s at the top', async (command, files) => {
  expect(await suitesOf(files, 'libs/cart/src/a', 'libs/cart/b')).toEqual([{ command }]);
  const cart = await openProject(join(tempFolder(files), 'libs/cart'));
  expect(await dependentSuites(cart, ['src/a'])).toEqual([{ command, cwd: '../..' }]);
});

test("gives an opened package the same command as its test command, with the top's package manager", async () => {
  const cart = await openProject(join(tempFolder({ ...NPM, ...PACKAGES, 'yarn.lock': '' }), 'packages/cart'));
  expect((await dependentSuites(cart, ['a.js']))[0]).toEqual({ command: 'yarn test' });
  expect(await testCommand(cart)).toEqual({ command: 'yarn test' });
});

test('sees a change to the one opened package break its sibling', async () => {
  const top = tempFolder({
    ...NPM,
    ...PACKAGES,
    'packages/cart/index.js': 'module.exports = 1',
    'packages/till/t.js': 'require("assert").equal(require("@shop/cart"), 1)',
  });
  sh(top, 'npm install --offline --no-audit');
  const cart = join(top, 'packages/cart');
  const [, till] = await dependentSuites(await openProject(cart), ['index.js']);
  expect(till).toEqual({ command: 'npm test', cwd: '../till' });

  const { run } = await syncedCopyOf(cart);
  expect((await run(till.command, till)).exitCode).toBe(0);
  expect((await run(till.command, { ...till, ...overlay({ 'index.js': 'module.exports = 2' }) })).exitCode).toBe(1);
  await expect(run('true', { cwd: '../../..' })).rejects.toThrow(/not a folder/);
});
