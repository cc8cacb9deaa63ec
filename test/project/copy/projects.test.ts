import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../support/folders';
import { COMMIT_ALL, repository, sh } from '../shell';
import { overlay, snapshot, syncedCopyOf } from './support';

afterEach(() => vi.unstubAllEnvs());

describe('git', () => {
  it('has local commits and untracked and ignored files, and answers as in the project', async () => {
    const project = repository({ a: '1', '.gitignore': 'dist\n.env' });
    sh(project, 'git tag -a v1 -m v1; git gc -q; git remote add origin ../nowhere; echo 2 >a; git commit -qam local');
    writeFiles(project, { a: '3', untracked: 'u', 'dist/out': 'o', '.env': 'PORT=1' });
    const questions =
      'cat a untracked dist/out .env; git log --format=%s; git describe; git status -sb; git diff; git remote -v;' +
      'git rev-parse --show-toplevel HEAD@{1}';
    const { print } = await syncedCopyOf(project);
    expect(await print(questions)).toBe(sh(project, questions));
    expect(await print('git diff-files --name-only')).toBe('a');
  });

  it("keeps commits, stashes and clean-ups out of the user's repository, and forgets them at the next sync", async () => {
    const project = repository({ a: '1' });
    const worktree = tempFolder();
    sh(project, `git worktree add -qb side '${worktree}'`);
    const before = [snapshot(project), snapshot(worktree)];
    for (const folder of [project, worktree]) {
      const { sync, print } = await syncedCopyOf(folder);
      expect(await print('git branch --show-current')).toBe(sh(folder, 'git branch --show-current'));
      await print(
        'git stash; git stash apply; git commit -am second; git worktree repair; git gc --prune=now',
        overlay({ a: '2' }),
      );
      await sync();
      expect(await print('git log --all --format=%s; git status -s')).toBe('first');
    }
    expect([snapshot(project), snapshot(worktree)]).toEqual(before);
  });

  it("keeps out of the user's repository when a git hook has started Fleet", async () => {
    const [project, worktree] = [repository({ a: '1' }), tempFolder()];
    sh(project, `git worktree add -qb side '${worktree}'`);
    const data = sh(worktree, 'git rev-parse --absolute-git-dir');
    const before = snapshot(project);
    vi.stubEnv('GIT_DIR', data);
    vi.stubEnv('GIT_INDEX_FILE', join(data, 'index'));
    const { print } = await syncedCopyOf(worktree);
    await print('git commit -qam second', overlay({ a: '2' }));
    expect(snapshot(project)).toEqual(before);
  });

  it('works in submodules and nested repositories, and leaves them whole', async () => {
    const project = repository({ a: '1', '.gitignore': 'nested', 'nested/n': 'n' });
    sh(
      project,
      `git -c protocol.file.allow=always submodule add -q '${repository({ s: 's' })}' sub; git commit -qm sub`,
    );
    sh(join(project, 'nested'), COMMIT_ALL);
    const questions = 'git submodule status; git status -s; git -C sub rev-parse --show-toplevel; git -C nested log';
    const answers = sh(project, questions);
    const before = snapshot(project);
    const { print } = await syncedCopyOf(project);
    expect(await print(questions)).toBe(answers);
    await print('git -C sub checkout -b other; git -C sub rm s; git -C nested commit --allow-empty -m x');
    await print('rm -rf sub/.git');
    expect(snapshot(project)).toEqual(before);
  });

  it('finds the repository around a project that is one of its folders', async () => {
    const outer = repository({ 'packages/app/a': '1', other: '' });
    const before = snapshot(outer);
    const { print } = await syncedCopyOf(join(outer, 'packages', 'app'));
    const output = await print('git rev-parse --show-prefix; git status -s; git commit -qam x', overlay({ a: '2' }));
    expect(output).toBe('packages/app/\n M a');
    expect(snapshot(outer)).toEqual(before);
  });

  it('finds no repository for a project without one, though one lies around the copy', async () => {
    const { run } = await syncedCopyOf(tempFolder({ a: '' }), join(repository({ b: '' }), 'home'));
    expect(await run('git status')).toMatchObject({ ending: 'exited', exitCode: 128 });
  });
});

it('links the packages of an npm workspace to each other, and installs in the copy alone', async () => {
  const project = tempFolder({
    'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
    'packages/lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0', bin: { greet: 'greet.js' } }),
    'packages/lib/index.js': 'module.exports = "old"',
    'packages/lib/greet.js': '#!/usr/bin/env node\nconsole.log(require("lib"), __dirname)',
    'packages/app/package.json': JSON.stringify({ name: 'app', version: '1.0.0', scripts: { test: 'greet' } }),
  });
  sh(project, 'npm install --offline --no-audit');
  const before = snapshot(project);
  const { run, print } = await syncedCopyOf(project);
  const edit = overlay({ 'packages/lib/index.js': 'module.exports = "new"' });
  expect(await print('npm test -s -w app', edit)).toBe(`new ${project}/packages/lib`);
  expect(await print('greet', { cwd: 'packages/app' })).toBe(`old ${project}/packages/lib`);
  await print('npm ci --offline --no-audit && rm -rf node_modules/*/');
  expect((await run('npm run missing')).ending).toBe('unstartable');
  expect(snapshot(project)).toEqual(before);
});

describe('one package of a monorepo', () => {
  it('has the hoisted dependencies, the shared configuration and its siblings, all in the copy', async () => {
    const top = tempFolder({
      'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
      'base.json': '"shared"',
      '.env': 'TOP_TOKEN=secret-above',
      'packages/lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0', bin: { greet: 'greet.js' } }),
      'packages/lib/greet.js': '#!/usr/bin/env node\nconsole.log(require("app"), require("../../base"), __dirname)',
      'packages/app/package.json': JSON.stringify({ name: 'app', version: '1.0.0', scripts: { test: 'greet' } }),
      'packages/app/index.js': 'module.exports = "old"',
    });
    sh(top, 'npm install --offline --no-audit');
    const app = join(top, 'packages', 'app');
    symlinkSync(join(top, 'base.json'), join(app, 'link'));
    const before = snapshot(top);
    const { copy, run, print } = await syncedCopyOf(app);
    const edit = overlay({ 'index.js': 'module.exports = "new"' });
    expect(await print('npm test -s', edit)).toBe(`new shared ${top}/packages/lib`);
    expect(await print('greet; cat ../../.env')).toBe(`old shared ${top}/packages/lib\nTOP_TOKEN=[secret]`);
    expect(readFileSync(join(copy.roots[0].folder, 'index.js'), 'utf8')).toContain('old');
    await expect(run('true', overlay({ '../lib/greet.js': '' }))).rejects.toThrow(/leads out/);
    await print(`echo >link; npm ci --offline --no-audit; rm -r '${top}/packages/lib'`);
    expect(snapshot(top)).toEqual(before);
  });

  it('shares its copy with the other packages, also from within a repository of its own', async () => {
    const top = tempFolder({ 'pnpm-workspace.yaml': '', 'a/x': 'a', 'b/x': 'b' });
    sh(join(top, 'b'), 'git init -q');
    const a = await syncedCopyOf(join(top, 'a'));
    await a.print('true', overlay({ x: 'edit' }));
    await a.copy.release();
    const b = await syncedCopyOf(join(top, 'b'), a.home);
    expect(await b.print('cat x ../a/x')).toBe('ba');
    expect(join(b.copy.roots[0].folder, '../a')).toBe(a.copy.roots[0].folder);
  });

  it('never takes in a home folder, or what lies above one', async () => {
    const outer = tempFolder({ 'go.work': '', 'me/pnpm-workspace.yaml': '', 'me/diary': '', 'me/app/a': '' });
    sh(join(outer, 'me'), 'git init -q');
    vi.stubEnv('HOME', join(outer, 'me'));
    const { print } = await syncedCopyOf(join(outer, 'me', 'app'));
    expect(await print('ls ..; ls ../..; git rev-parse --show-prefix')).toBe('app\nme\napp/');
  });
});

describe('Python', () => {
  const sources = { 'src/shop/__init__.py': 'NAME = "old"', 'pyproject.toml': '[build-system]' };
  const edit = overlay({ 'src/shop/__init__.py': 'NAME = "new"' });
  const IMPORT = 'python -c "import shop; print(shop.NAME)"';

  /** Leaves what an editable install leaves. */
  function createVirtualEnv(folder, project) {
    sh(project, `python3 -m venv --without-pip '${folder}'`);
    const packages = sh(folder, `bin/python -c "import site; print(site.getsitepackages()[0])"`);
    writeFiles(packages, { '__editable__.shop-1.pth': join(project, 'src') });
  }

  it("imports the copy's code through an editable install in the project's environment", async () => {
    const project = tempFolder(sources);
    createVirtualEnv(join(project, '.venv'), project);
    writeFiles(project, { '.venv/bin/shop': `#!${project}/.venv/bin/python\nimport shop; print(shop.NAME)` });
    chmodSync(join(project, '.venv/bin/shop'), 0o755);
    const before = snapshot(project);
    const { run, print } = await syncedCopyOf(project);
    expect(await print(`${IMPORT}; shop; source .venv/bin/activate; ${IMPORT}`, edit)).toBe('new\nnew\nnew');
    expect(await print(IMPORT)).toBe('old');
    expect((await run('python -m pytest')).ending).toBe('unstartable');
    expect((await run('python -c "import pytest"')).ending).toBe('exited');
    expect(snapshot(project)).toEqual(before);
  });

  it("imports the copy's code from an environment outside the project", async () => {
    const [project, outside] = [tempFolder(sources), tempFolder()];
    createVirtualEnv(outside, project);
    vi.stubEnv('PATH', `${outside}/bin:${process.env.PATH}`);
    const { print } = await syncedCopyOf(project);
    expect(await print(IMPORT, edit)).toBe('new');
  });
});

it('keeps the roots of a workspace apart, and beside each other as they were', async () => {
  const outer = tempFolder({ 'web/src/a.ts': 'web', 'services/api/src/a.ts': 'api', 'unopened/x': '' });
  const [web, api] = [join(outer, 'web'), join(outer, 'services', 'api')];
  symlinkSync('../services/api', join(web, 'link'));
  const { copy, print } = await syncedCopyOf([web, api, join(web, 'src')]);
  const edit = overlay({ 'api/src/a.ts': 'edit' });
  expect(await print('pwd; cat src/a.ts', { ...edit, cwd: 'api' })).toBe(`${api}\nedit`);
  expect(await print('cat src/a.ts ../services/api/src/a.ts link/src/a.ts', edit)).toBe('webeditedit');
  expect(await print('ls ..')).toBe('services\nweb');
  expect(copy.roots.map((root) => root.name)).toEqual(['web', 'api', 'src']);
  expect(readFileSync(join(api, 'src/a.ts'), 'utf8')).toBe('api');
});

describe('paths and the environment', () => {
  it("takes the project's path to the copy however a command spells it", async () => {
    const outer = tempFolder({ 'app/a': 'project', 'app-2/a': 'other', 'app old/a': 'other' });
    const project = join(outer, 'app');
    vi.stubEnv('HOME', outer);
    const { print } = await syncedCopyOf(project);
    const spellings = [
      `'${project}/a'`,
      `"${project}"/a`,
      `${project.replaceAll(' ', '\\ ')}/a`,
      '~/app/a',
      '"$HOME/app/a"',
      '"$HOME"/app/a',
      `'${outer}'/app/a`,
    ];
    for (const path of spellings) expect(await print(`cat ${path}`, overlay({ a: 'copy' })), path).toBe('copy');
    expect(await print(`cat '${project}-2/a' '${project} old/a'`)).toBe('otherother');
    expect(await print(`cd '${project}' && sh -c "cat '${project}/a'"`, overlay({ a: 'copy' }))).toBe('copy');
  });

  it('aims variables at the copy, also those that reach the project through a link', async () => {
    const project = tempFolder({ a: 'project' });
    const alias = join(tempFolder(), 'alias');
    symlinkSync(project, alias);
    vi.stubEnv('LIST', `/usr:${project}/a`);
    vi.stubEnv('LINKED', `${alias}/a`);
    const { print } = await syncedCopyOf(project);
    const options = { ...overlay({ a: 'copy' }), env: { GIVEN: `${project}/a` } };
    expect(await print(`cat "\${LIST#*:}" "$LINKED" "$GIVEN" '${alias}/a'`, options)).toBe('copy'.repeat(4));
  });

  it("shows paths and file URLs as the project's own", async () => {
    const project = tempFolder({ 'a.mjs': 'console.log(import.meta.filename, import.meta.url)' });
    const { print } = await syncedCopyOf(project);
    expect(await print('node a.mjs')).toBe(sh(project, 'node a.mjs'));
  });

  it("withholds Fleet's key and the editor's variables, and masks other secrets", async () => {
    const withheld = ['ANTHROPIC_API_KEY', 'VSCODE_PID', 'ELECTRON_RUN_AS_NODE', 'NODE_TEST_CONTEXT', 'ALIAS'];
    for (const name of withheld) vi.stubEnv(name, name === 'ALIAS' ? 'Bearer my-own-key-1' : '1');
    vi.stubEnv('DEPLOY_TOKEN', 'from-the-environment');
    const project = tempFolder({
      'api/.env': '\ufeffDB_PASSWORD="hunter2 2024"\r\nHOST=db.example.com\r\nAPP_KEY=k9#2z!long # note',
      key: 'my-own-key-1',
    });
    const { print } = await syncedCopyOf(project);
    const command = `echo ${withheld.map((name) => `$${name}`).join('')}$DEPLOY_TOKEN; cat api/.env key`;
    expect(await print(command, { secrets: ['my-own-key-1'], ownCommands: [command] })).toBe(
      '[secret]\n\ufeffDB_PASSWORD="[secret]"\nHOST=db.example.com\nAPP_KEY=[secret] # note[secret]',
    );
  });
});
