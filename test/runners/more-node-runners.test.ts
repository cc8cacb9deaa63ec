// AVA, Jasmine, tape and tap, each for real.
import { describe, expect, test } from 'vitest';
import { installed } from './installed';
import { newerNode } from './newer-node';
import { observeIn } from './observing';

const { NODE_24 } = await newerNode();

const withT = (equal, end) => ({
  test: (title, body) => `test('${title}', (t) => { ${body}; ${end} });\n`,
  equal: (actual, expected) => `t.${equal}(${actual}, ${expected})`,
  skipped: "test('later', { skip: true }, (t) => t.end());\n",
});
const STYLES = {
  ava: {
    ...withT('is', ''),
    skipped: "test.skip('later', (t) => t.pass());\n",
    head: (modules) => `const loaded = require('module').createRequire('${modules}/')('ava');
      const test = loaded.default ?? loaded;`,
    args: '--fail-fast',
  },
  jasmine: {
    test: (title, body) => `it('${title}', () => { ${body}; });\n`,
    equal: (actual, expected) => `expect(${actual}).toBe(${expected})`,
    skipped: "xit('later', () => {});\n",
    head: () => '',
    args: "--fail-fast 'test/*.js'",
  },
  tape: {
    ...withT('equal', 't.end();'),
    head: (modules) => `const test = require('${modules}/tape');`,
    args: "'test/*.js'",
  },
  tap: {
    ...withT('equal', 't.end();'),
    head: (modules) => `const { test } = require('module').createRequire('${modules}/')('tap');`,
  },
};

const RUNNERS = [
  ['ava', 6, 'node'],
  ['ava', 8, NODE_24],
  ['jasmine', 5, 'node'],
  ['jasmine', 7, NODE_24],
  ['tape', 5, 'node'],
  ['tap', 16, 'node', '--bail --no-coverage'],
  ['tap', 21, 'node', '--bail --disable-coverage --allow-empty-coverage'],
];

const [A, B] = ['test/a.js', 'test/购物 车.js'];
const SOURCE =
  "exports.total = () => {\n  throw new RangeError('No total');\n};\nexports.quit = () => process.exit(0);";

describe.each(RUNNERS)('%s %s', async (runner, version, node, args) => {
  const modules = await installed(runner, version);
  const { test: declare, equal, skipped, head, ...style } = STYLES[runner];
  const command = `${node} ${modules}/.bin/${runner} ${args ?? style.args}`;
  const observe = (tests, only?) =>
    observeIn(
      {
        'package.json': JSON.stringify({
          scripts: { test: `ln -s ${modules} . && ${command}` },
          ava: { cache: false },
        }),
        'src/shop.js': SOURCE,
        ...Object.fromEntries(
          Object.entries(tests).map(([path, text]) => [
            path,
            `${head(modules).replace('\n', '')} const shop = require('../src/shop');\n${text}`,
          ]),
        ),
      },
      'npm test',
      only,
    ).then((seen) => ({ ...seen, lines: seen.lines.filter((line) => !line.includes('ln -s')) }));
  const passes = declare('adds', equal(2, 2));

  test('reports each test, with its error and its place, and goes on after a failure', async () => {
    const { lines, results, runners, exitCode, output } = await observe({
      [A]: declare('throws', 'shop.total()') + declare('counts #1', equal(5, 10)) + passes + skipped,
      [B]: declare('付款', equal(2, 2)),
    });
    expect(lines, output).toEqual([
      `failed | test | ${A} | counts #1`,
      `failed | test | ${A} | throws`,
      `passed | test | ${A} | adds`,
      `passed | test | ${B} | 付款`,
      `skipped | test | ${A} | later`,
    ]);
    const messageOf = (title) => results.find(({ name }) => name === title).message;
    expect(messageOf('throws')).toMatch(/^RangeError: No total[^]* at .*shop\.js:2:/);
    expect(messageOf('counts #1')).toMatch(/^AssertionError(?=[^]*5)(?=[^]*10)[^]* at .*a\.js:3:/);
    expect([runners, exitCode > 0]).toEqual([[runner], true]);
  });

  test('runs only the chosen file, and does not fail when that is not among its own', async () => {
    const tests = { [A]: passes, [B]: declare('throws', 'shop.total()') };
    expect(await observe(tests, [{ file: A }])).toMatchObject({ lines: [`passed | test | ${A} | adds`], exitCode: 0 });
    expect(await observe(tests, [{ file: 'other/check.js' }])).toMatchObject({ lines: [], exitCode: 0 });
  });

  test.each([
    ['exits with 0 in a test', declare('quits', 'shop.quit()')],
    ['does not load', `require('../src/gone');\n${passes}`],
  ])('shows no pass where the source %s', async (_, text) => {
    const { lines } = await observe({ [A]: text });
    expect(lines.filter((line) => !/^(failed|unfinished)/.test(line))).toEqual([]);
    expect(lines).not.toEqual([]);
  });

  test.runIf(runner.startsWith('tap'))('a test with a todo that fails has not passed', async () => {
    const { lines } = await observe({ [A]: declare('cart', "t.ok(1); t.ok(0, 'refund', { todo: true })") });
    expect(lines).toContainEqual(expect.stringMatching(/^skipped/));
  });

  test.runIf(runner === 'tap')('takes each assertion outside a subtest for a test, so that one is missed', async () => {
    const text = `const t = require('module').createRequire('${modules}/')('tap'); t.ok(1, 'one'); t.ok(0, 'two');`;
    expect((await observe({ [A]: text })).lines).toEqual([`failed | test | ${A} | two`, `passed | test | ${A} | one`]);
  });

  test.runIf(runner.startsWith('tap'))('names a subtest by the tests around it', async () => {
    const inner = declare('right', equal(1, 1)) + declare('wrong', equal(1, 2));
    const { lines } = await observe({ [A]: declare('cart', inner.replaceAll('test(', 't.test(')) });
    expect(lines).toEqual(
      expect.arrayContaining([`failed | test | ${A} | cart > wrong`, `passed | test | ${A} | cart > right`]),
    );
  });
});
