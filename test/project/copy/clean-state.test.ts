import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { tempFolder, writeFiles } from '../../support/folders';
import { sh } from '../shell';
import { overlay, snapshot, syncedCopyOf } from './support';
import { RUNS_ALL } from '../../support/long';

beforeEach(() => void vi.stubEnv('PATH', resolve('node_modules/.bin') + delimiter + process.env.PATH));
afterEach(() => vi.unstubAllEnvs());

const has = (program) => spawnSync(program, ['--version']).status === 0;

it.for(['sync', 'restore'])(
  'a %s undoes caches, ignored files, overlays and what was written beside the project',
  async (how) => {
    const project = tempFolder({ a: 'a', '.gitignore': 'dist', 'dist/out': 'old', 'node_modules/.cache/kept': '1' });
    const { copy, print, [how]: clean } = await syncedCopyOf(project);
    const listing = 'ls -A .. ../..';
    const before = await print(listing);
    await print(
      'echo >dist/out; cd node_modules/.cache; rm kept; >new; cd ../..; mkdir __pycache__; >../beside; >../../above',
      overlay({ a: null, 'new/b': 'b' }),
    );
    await clean();
    expect(snapshot(copy.roots[0].folder)).toEqual(snapshot(project));
    expect(await print(listing)).toBe(before);
  },
);

describe('a build follows the overlay on and off', () => {
  async function expectRebuilds(project, command, file, edited) {
    sh(project, command);
    const { sync, restore, print } = await syncedCopyOf(project);
    const seen = [];
    for (const clean of [restore, sync])
      for (const edits of [{ [file]: edited }, {}]) {
        await clean();
        seen.push(await print(command, overlay(edits)));
      }
    expect(seen).toEqual(['new', 'old', 'new', 'old']);
    return { sync, print };
  }

  it.runIf(has('make'))('with make', async () => {
    await expectRebuilds(tempFolder({ Makefile: 'out: in\n\tcp in out', in: 'old' }), 'make -s; cat out', 'in', 'new');
  });

  it.runIf(RUNS_ALL)('with an incremental tsc', async () => {
    const compilerOptions = { incremental: true, outDir: 'dist', lib: ['es5'], noCheck: true };
    const project = tempFolder({ 'tsconfig.json': JSON.stringify({ compilerOptions }), 'a.ts': 'console.log("old")' });
    await expectRebuilds(project, 'tsc -b && node dist/a.js', 'a.ts', 'console.log("new")');
  });

  it.runIf(has('cargo'))('with Cargo, whose build is kept', async () => {
    const main = (word) => `fn main() { println!("${word}") }`;
    const project = tempFolder({
      'Cargo.toml': '[package]\nname = "a"\nversion = "1.0.0"',
      'src/main.rs': main('old'),
    });
    const command = 'cargo run -q --offline 2>/dev/null';
    const { sync, print } = await expectRebuilds(project, command, 'src/main.rs', main('new'));
    await sync();
    expect(await print('cargo build --offline')).not.toContain('Compiling');
  });

  it.runIf(has('cargo'))('with Cargo, of a file that a crate includes from outside', async () => {
    const project = tempFolder({
      'crate/Cargo.toml': '[package]\nname = "a"\nversion = "1.0.0"',
      'crate/src/main.rs': 'fn main() { print!(include_str!("../../word.txt")) }',
      'word.txt': 'old',
    });
    await expectRebuilds(project, 'cd crate && cargo run -q --offline 2>/dev/null', 'word.txt', 'new');
  });
});

describe('the temporary folder', () => {
  it('is new for each command, short enough for a socket, and gone afterwards', async () => {
    const { print } = await syncedCopyOf(tempFolder());
    const listen = `node -e "net.createServer().listen(os.tmpdir() + '/a-server.sock').unref()"`;
    const folder = await print(`${listen}; cd "$TMPDIR"; mkdir -p a/b; chmod 500 a; echo "$TMP"`);
    expect(existsSync(folder)).toBe(false);
    expect(await print('find "$TEMP" ! -type l')).toBe(folder);
  });

  it('holds nothing that a killed Fleet left, and follows no link that is in its place', async () => {
    const { print } = await syncedCopyOf(tempFolder());
    const [folder, outside] = [await print('echo "$TMPDIR"'), tempFolder({ precious: '' })];
    mkdirSync(folder);
    writeFiles(folder, { left: '' });
    expect(await print('find "$TMPDIR" -type f')).toBe('');
    symlinkSync(outside, folder);
    expect(await print('find "$TMPDIR/" -type f')).toBe('');
    expect(existsSync(join(outside, 'precious'))).toBe(true);
  });

  it("keeps Jest's transforms, which follow the source", async () => {
    const { sync, run } = await syncedCopyOf(
      tempFolder({
        'package.json': JSON.stringify({ jest: { transform: { 'word\\.js$': './loud.js' } } }),
        'loud.js': 'exports.process = (code) => (console.error("transforming"), { code })',
        'word.js': 'module.exports = "old"',
        'a.test.js': 'test("a", () => expect(require("./word")).toBe("old"))',
      }),
    );
    expect((await run('jest')).output).toContain('transforming');
    await sync();
    expect(await run('jest')).toMatchObject({ exitCode: 0, output: expect.not.stringContaining('transforming') });
    expect((await run('jest', overlay({ 'word.js': 'module.exports = "new"' }))).exitCode).toBe(1);
  });
});

describe('CI', () => {
  it.each([undefined, 'false', '1'])("is the user's own: %s", async (value) => {
    vi.stubEnv('CI', value);
    const { print } = await syncedCopyOf(tempFolder());
    expect(await print('echo "${CI-undefined}"; node -p process.env.CI')).toBe(`${value}\n${value}`);
  });

  /** What an ejected Create React App does. */
  const REACT_SCRIPT = `const argv = process.argv.slice(2);
    if (!process.env.CI && !argv.includes('--watchAll') && !argv.includes('--watchAll=false')) argv.push('--watchAll');
    require(${JSON.stringify(resolve('node_modules/jest'))}).run(argv);`;

  it.each([
    'vitest --globals',
    'vitest watch --globals',
    'vitest --run --globals',
    'jest --watchAll',
    'mocha -w a.test.js',
    'node scripts/test.js',
  ])('is not needed for `%s` to end', async (test) => {
    vi.stubEnv('CI', undefined);
    const { print } = await syncedCopyOf(
      tempFolder({
        'package.json': JSON.stringify({ scripts: { test } }),
        'scripts/test.js': REACT_SCRIPT,
        'jest.config.json': JSON.stringify({ testMatch: ['**/a.test.js'] }),
        'a.test.js': 'it("a", () => {})',
      }),
    );
    expect(await print('npm test')).toMatch(/1 pass/);
  });
});
