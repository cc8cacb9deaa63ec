import { beforeEach, expect, test } from 'vitest';
import { Project } from '../../src/project/project';
import { testCommand } from '../../src/runners/test-command';
import { openProject, pretendInstalled, tempFolder } from '../support/folders';

beforeEach(() => pretendInstalled(['pnpm', 'yarn', 'bun']));

const PACKAGE = '{ "scripts": { "test": "vitest" } }';
const CASE = 'class A(unittest.TestCase): pass';
const commandOf = async (files, near?) => testCommand(await openProject(tempFolder(files)), near);

test.each([
  [{ 'package.json': `\ufeff${PACKAGE}` }, /^npm test$/],
  [{ 'package.json': PACKAGE, 'yarn.lock': '' }, /^yarn test$/],
  [{ 'package.json': PACKAGE, 'bun.lock': '' }, /^bun run test$/],
  [{ 'package.json': '{ broken', 'go.mod': '' }, /^go test \.\/\.\.\.$/],
  [{ 'Cargo.toml': '' }, /^cargo test$/],
  [{ 'pom.xml': '' }, /^mvn test$/],
  [{ 'build.gradle.kts': '', gradlew: '' }, /gradlew test$/],
  [{ 'Shop.sln': '' }, /^dotnet test$/],
  [{ 'test_a.py': 'def test_a(): pass' }, /^python3? -m pytest$/],
  [{ 'test_a.py': CASE, 'pyproject.toml': '[tool.pytest.ini_options]' }, /-m pytest$/],
  [{ 'test_a.py': CASE }, /-m unittest$/],
  [{ 'test_a.py': 'class A(Base): pass', 'test_b.py': CASE, '.venv/bin/python': '' }, /python -m unittest$/],
  [{ 'test_a.py': '', 'test_b.py': CASE, '.venv/bin/python': '', '.venv/bin/pytest': '' }, /python -m pytest$/],
  [{ 'tests/test_a.py': CASE }, /-m unittest discover -s tests$/],
  [{ 'shop/tests.py': CASE, 'manage.py': '' }, /manage\.py test$/],
  [{ Makefile: 'test: all\n' }, /^make test$/],
])('finds the command of %j', async (files, command) => {
  expect(await commandOf(files)).toEqual({ command: expect.stringMatching(command) });
});

test("finds none in npm's placeholder", async () => {
  const scripts = { test: 'echo "Error: no test specified" && exit 1' };
  expect(await commandOf({ 'package.json': JSON.stringify({ scripts }) })).toBeUndefined();
});

test("takes the nearest package of a monorepo, with the root's package manager", async () => {
  const files = {
    'package.json': PACKAGE,
    'pnpm-lock.yaml': '',
    'apps/a/package.json': PACKAGE,
    'apps/a/src/a.js': '',
  };
  expect(await commandOf(files, 'apps/a/src/a.js')).toEqual({ command: 'pnpm test', cwd: 'apps/a' });
});

test('takes the root that holds the file', async () => {
  const project = await Project.open([
    { name: 'web', folder: tempFolder({ 'package.json': PACKAGE }) },
    { name: 'api', folder: tempFolder({ 'go.mod': '', 'main.go': '' }) },
  ]);
  expect(await testCommand(project, 'api/main.go')).toEqual({ command: 'go test ./...', cwd: 'api' });
});

test.for([
  ['make test', 'make test'],
  ['make', 'go test ./...'],
])('of several, with "%s" allowed, takes "%s"', async ([allowed, command]) => {
  const project = await openProject(tempFolder({ 'go.mod': '', Makefile: 'test:\n\tgo test ./...\n' }));
  expect(await testCommand(project, undefined, (each) => each === allowed)).toEqual({ command });
});

test.skipIf(process.platform === 'win32')('npm runs the script where the lock file’s manager is missing', async () => {
  pretendInstalled([], false);
  expect(await commandOf({ 'package.json': PACKAGE, 'pnpm-lock.yaml': '' })).toEqual({ command: 'npm test' });
});
