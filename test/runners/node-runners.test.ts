import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RUNS_ALL } from '../support/long';
import { installed } from './installed';
import { newerNode } from './newer-node';
import { JEST, MOCHA, observeIn, TSX_CLI, VITEST, withScripts } from './observing';

const { NODE_24, VITEST_5 } = await newerNode();

const [A, B] = ['test/a.test.js', 'test/购物 车.test.js'];
const HANG = `() => new Promise(() => { setInterval(() => require('fs').writeFileSync('hanging', ''), 300); })`;
/** Vitest sends results every 100 ms, and can hold back those of one such moment until another test ends. */
const PAUSE = '() => new Promise((resolve) => setTimeout(resolve, 150))';
const SOURCE = {
  'src/shop.js':
    "exports.total = () => {\n  throw new RangeError('No hunter2 总价');\n};\nexports.quit = () => process.exit(0);",
};

const olderVitest = async (version) => [
  `Vitest ${version}`,
  'vitest',
  `node "${await installed('vitest', version)}/vitest/vitest.mjs" run --globals`,
];

const RUNNERS = [
  ...(RUNS_ALL ? [await olderVitest(1), await olderVitest(2)] : []),
  ['node:test', 'node:test', 'node --test'],
  ['node:test on Node 24', 'node:test', `${NODE_24} --test`],
  ['Vitest 4', 'vitest', VITEST],
  ['Vitest 5', 'vitest', VITEST_5],
  ['Jest', 'jest', JEST],
  ['Mocha', 'mocha', MOCHA],
  ['Mocha in parallel', 'mocha', `${MOCHA} --parallel --jobs 2`],
];

/** Test files for a runner, with the source that they use. */
function suite(runner, files) {
  const header =
    runner === 'node:test'
      ? "const { describe, it, before: beforeAll } = require('node:test');"
      : runner === 'mocha'
        ? 'const beforeAll = before;'
        : '';
  const tests = Object.entries(files).map(([path, text]) => [
    path,
    `${header} const shop = require('../src/shop');\n${text}`,
  ]);
  return { ...SOURCE, 'package.json': '{}', ...Object.fromEntries(tests) };
}

const SAME_TITLE = { [A]: "it('adds', () => {});", [B]: "it('adds', () => shop.total());" };

describe.each(RUNNERS)('%s', (_, runner, command) => {
  test('reports each test, each file that does not load, and each hook that fails', async () => {
    const files = suite(runner, {
      [A]: `it('adds', () => {});
        describe('cart', () => {
          it.skip('later', () => {});
          it('twice', () => shop.total());
          it('twice', () => {});
          describe('结账', () => { it('付款 #1', () => {}); });
        });`,
      'test/broken.test.js': "require('../src/gone');",
      'test/hook.test.js': "describe('set up', () => { beforeAll(() => shop.total()); it('waits', () => {}); });",
      [B]: SAME_TITLE[B],
    });
    const { lines, results, runners, exitCode, output, copyFolder } = await observeIn(
      files,
      runner === 'node:test' ? command : `${command} --bail${runner === 'mocha' ? '' : '=1'}`,
    );
    expect(lines.filter((line) => !line.includes('hook.test'))).toEqual([
      'failed | file | test/broken.test.js | test/broken.test.js',
      `failed | test | ${A} | cart > twice`,
      `failed | test | ${B} | adds`,
      `passed | test | ${A} | adds`,
      `passed | test | ${A} | cart > twice (2)`,
      `passed | test | ${A} | cart > 结账 > 付款 #1`,
      `skipped | test | ${A} | cart > later`,
    ]);
    const inHook = results.filter(({ file }) => file === 'test/hook.test.js').map(({ status }) => status);
    expect(inHook).toContain('failed');
    expect(inHook).not.toContain('passed');
    const messageIn = (path) => results.find(({ file }) => file === path).message;
    expect(messageIn(B)).toMatch(/^RangeError: No \[masked\] 总价\n +at .*shop\.js:2:/);
    expect(messageIn(B)).not.toMatch(/node_modules|node:internal/);
    expect(messageIn(B)).not.toContain(copyFolder);
    expect(messageIn('test/broken.test.js')).toContain('src/gone');
    expect(output).toContain('总价');
    expect(runners).toEqual([runner]);
    expect(exitCode).toBeGreaterThan(0);
  });

  test.each([
    ['npm test', withScripts({ test: `node -e "process.exitCode = 3" && NODE_OPTIONS=--no-warnings ${command}` })],
    ['make test', { Makefile: `.PHONY: test\ntest:\n\t@node -e "process.exitCode = 3"\n\t${command}\n` }],
    [`node -e "process.exitCode = 3" && ${command}`, {}],
  ])('runs only the chosen file, after a failed step (%#)', async (line, extra) => {
    const { lines, exitCode } = await observeIn({ ...suite(runner, SAME_TITLE), ...extra }, line, [
      { file: A, name: 'adds' },
    ]);
    expect(lines).toEqual(['failed | step | node -e "process.exitCode = 3"', `passed | test | ${A} | adds`]);
    expect(exitCode).toBe(line === 'make test' ? 2 : 3);
  });

  test('runs nothing, and does not fail, when the chosen file is not among its own', async () => {
    const files = { ...suite(runner, SAME_TITLE), 'other/check.js': 'throw new Error("Pulled in");' };
    const { lines, exitCode } = await observeIn(files, command, [{ file: 'other/check.js' }]);
    expect(lines).toEqual([`skipped | step | ${command}`]);
    expect(exitCode).toBe(0);
  });

  test.each([
    ['in a test', "it('quits', () => shop.quit());"],
    ['as the file loads', "shop.quit(); it('quits', () => {});"],
  ])('shows no pass when the source exits with 0 %s', async (_, text) => {
    const { results } = await observeIn(suite(runner, { [A]: text }), command);
    expect(results.filter(({ status }) => status === 'passed' || status === 'skipped')).toEqual([]);
    expect(results).toContainEqual(expect.objectContaining({ file: A }));
  });

  test('keeps what it saw before a test that hangs', async () => {
    const files = suite(runner, {
      [A]: `it('fails', () => shop.total()); it('adds', ${PAUSE}); it('hangs', ${HANG});`,
    });
    const { lines, ending } = await observeIn(files, command);
    expect(ending).toBe('timedOut');
    expect(lines).toEqual([
      `failed | test | ${A} | fails`,
      `passed | test | ${A} | adds`,
      `unfinished | step | ${command}`,
      `unfinished | test | ${A} | hangs`,
    ]);
  });

  test('leaves alone a runner that a test starts', async () => {
    const files = suite(runner, {
      [A]: `it('starts one', () => {
        const { status } = require('child_process').spawnSync('node', ['inner.js']);
        require('assert').equal(status, 0);
        require('assert').doesNotMatch(process.env.NODE_OPTIONS ?? '', /probes.+node/);
      });`,
    });
    const { lines } = await observeIn({ ...files, 'inner.js': "require('node:test')('inner', () => {});" }, command);
    expect(lines).toEqual([`passed | test | ${A} | starts one`]);
  });
});

describe('node:test', () => {
  const files = suite('node:test', SAME_TITLE);

  test.each([
    `${TSX_CLI} --test ${A} '${B}'`,
    `${NODE_24} --test --test-isolation=none`,
    `node ${A} && node '${B}'`,
    'node --test --test-reporter=dot --test-reporter=junit --test-reporter-destination=stdout --test-reporter-destination=stderr',
    `node all.js ${A} '${B}'`,
  ])('reports when it is started in another way (%#)', async (command) => {
    const all =
      "require('node:test').run({ files: process.argv.slice(2) }).on('test:fail', () => (process.exitCode = 1)).resume();";
    const { lines, exitCode } = await observeIn({ ...files, 'all.js': all }, command);
    expect(lines).toEqual([`failed | test | ${B} | adds`, `passed | test | ${A} | adds`]);
    expect(exitCode).toBe(1);
  });

  test('takes a file of plain assertions for one test, which only the file itself may end', async () => {
    const scripts = { [A]: '', [B]: 'process.exit(0);', 'test/cut.test.js': 'shop.quit();' };
    const { lines } = await observeIn(suite('plain', scripts), 'node --test');
    expect(lines).toEqual([
      'failed | file | test/cut.test.js | test/cut.test.js',
      `passed | test | ${A} | a.test.js`,
      `passed | test | ${B} | 购物 车.test.js`,
    ]);
  });

  test('reports subtests, a todo, and an error that comes after its test', async () => {
    const text = `it('outer', async (t) => { await t.test('inner', () => {}); });
      it.todo('some day', () => shop.total());
      it('leaks', () => { setImmediate(shop.total); });`;
    const { lines } = await observeIn(suite('node:test', { [A]: text }), 'node --test');
    expect(lines).toEqual([
      `failed | file | ${A} | ${A}`,
      `passed | test | ${A} | leaks`,
      `passed | test | ${A} | outer`,
      `passed | test | ${A} | outer > inner`,
      `skipped | test | ${A} | some day`,
    ]);
  });
});

const FLAKY = "let tries = 0; it('flaky', () => { if (!tries++) shop.total(); });";

test.each([
  ['vitest', `${VITEST} --retry=1`, ''],
  ['jest', JEST, 'jest.retryTimes(1);'],
  ['mocha', `${MOCHA} --retries 1`, ''],
])('%s: a test that passes only on a retry has failed', async (runner, command, setUp) => {
  const { lines } = await observeIn(suite(runner, { [A]: setUp + FLAKY }), command);
  expect(lines).toEqual([`failed | test | ${A} | flaky`]);
});

test.each([
  ['vitest', VITEST, 'fails'],
  ['vitest 5', VITEST_5, 'fails'],
  ['jest', JEST, 'failing'],
])('%s writes no snapshot, and an expected failure is no pass', async (runner, command, failing) => {
  const snapshots = '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`old 1`] = `1`;\n';
  const files = suite(runner, {
    [A]: `it('old', () => expect(2).toMatchSnapshot()); it.${failing}('known', () => shop.total());`,
    [B]: "it('new', () => expect(2).toMatchSnapshot());",
  });
  const { lines, copyFolder } = await observeIn(
    { ...files, 'test/__snapshots__/a.test.js.snap': snapshots },
    `CI= ${command} -u`,
  );
  expect(lines).toEqual([`failed | test | ${A} | old`, `failed | test | ${B} | new`, `skipped | test | ${A} | known`]);
  expect(readFileSync(join(copyFolder, 'test/__snapshots__/a.test.js.snap'), 'utf8')).toBe(snapshots);
  expect(existsSync(join(copyFolder, 'test/__snapshots__/购物 车.test.js.snap'))).toBe(false);
});

describe('an old failure does not hide', () => {
  const OLD = "it('old', () => shop.total());";
  const throws = (message) => `() => { throw new Error('${message}'); }`;
  const rejects = (message) => `Promise.reject(new Error('${message}'));`;

  test.each([
    ['a crash after Mocha has ended', 'mocha', MOCHA, `after(() => { setTimeout(${throws('new')}, 50); });`, 1],
    ['a second error of a Mocha test', 'mocha', MOCHA, "it('twice', (done) => { done('a'); done('new'); });", 2],
    ['a failed global teardown', 'jest', `${JEST} --globalTeardown ./down.js`, '', 1],
    ['a second failed hook', 'jest', JEST, `afterAll(${throws('a')}); afterAll(${throws('new')});`, 2],
    [
      'a second unhandled rejection, though the first comes again with other figures',
      'vitest',
      VITEST,
      `it('leaks', async () => { ${['row 1', 'row 2', 'new'].map(rejects).join('')} await new Promise(setImmediate); });`,
      2,
    ],
    [
      "a parent's own error",
      'node:test',
      'node --test',
      "it('outer', async (t) => { await t.test('inner', shop.total); throw new Error('new'); });",
      2,
    ],
    [
      'a second late error',
      'node:test',
      'node --test',
      `it('leaks', () => { setTimeout(${throws('a')}, 10); setTimeout(${throws('new')}, 20); });`,
      2,
    ],
    ['an error as the process exits', 'node:test', 'node --test', `process.on('exit', ${throws('new')});`, 1],
  ])('%s', async (_, runner, command, text, errors) => {
    const files = { ...suite(runner, { [A]: OLD + text }), 'down.js': `module.exports = ${throws('new')};` };
    const { results, output } = await observeIn(files, command);
    const added = results.filter(({ message = '' }) => /\bnew\b/.test(message));
    expect(
      added.map((result) => [result.status, result.errors ?? 1]),
      output,
    ).toEqual([['failed', errors]]);
  });
});

test('a coverage threshold is a step of its own, which a failing test does not hide', async () => {
  const config = {
    collectCoverage: true,
    coverageReporters: ['none'],
    coverageThreshold: { global: { functions: 100 } },
  };
  const tests = "afterEach(() => shop.total());\nit('adds', () => shop.total());";
  const files = { ...suite('jest', { [A]: tests }), 'jest.config.json': JSON.stringify(config) };
  const { lines, results } = await observeIn(files, JEST);
  expect(lines).toEqual(['failed | step | coverage threshold', `failed | test | ${A} | adds`]);
  expect(results[0].errors).toBe(2);
  expect(results.at(-1).message).toContain('threshold');
});

test('a file that only the coverage report reads was not loaded', async () => {
  const config = { collectCoverage: true, coverageReporters: ['none'], collectCoverageFrom: ['src/*.js'] };
  const files = { ...suite('jest', { [A]: "it('adds', () => {});" }), 'jest.config.json': JSON.stringify(config) };
  const changed = new Map(['src/shop.js', 'src/tax.js'].map((path) => [path, Buffer.from('exports.rate = 2;')]));
  const { usage } = await observeIn({ ...files, 'src/tax.js': '' }, JEST, undefined, changed);
  expect(usage.read).toEqual(['src/shop.js']);
});
