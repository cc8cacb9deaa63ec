import { describe, expect, test } from 'vitest';
import { stretchName } from '../../src/evidence/code/source';
import { tempFolder } from '../support/folders';
import { gather, ranked } from './gathering';

const failingWith = (output) => ({
  command: 'make check',
  copyRoots: [],
  observe: async () => ({ ending: 'exited', exitCode: 1, output, seconds: 60, results: [] }),
});

describe('what passing tests printed', () => {
  const FILES = {
    'login.js': 'function login(user) {\n  return user.name;\n}\n',
    'fee.js': 'function fee(cart) {\n  return cart.weight;\n}\n',
  };
  const PROVOKED = 'TypeError: provoked\n    at login (/srv/login.js:2:15)';
  const VITEST = `stdout | a.test.js > cart
seeded

stderr | a.test.js > cart > weighs nothing
${PROVOKED}

provoked again

stderr | a.test.js > cart > weighs
scale is off

stdout | b.test.js
provoked at load

 ❯ a.test.js (2 tests | 1 failed) 4ms
   × cart > weighs 2ms
     → no weight
 FAIL  a.test.js > cart > weighs
TypeError: no weight
 ❯ fee fee.js:2:15
`;
  const JEST = `PASS ./b.test.js
  ● Console

    console.error
${PROVOKED.replace(/^/gm, '      ')}

FAIL ./a.test.js
  ● Console

    console.log
      seeded
      scale is off

  ● cart › weighs

    TypeError: no weight
      at fee (fee.js:2:15)
`;

  test.each([
    ['a Vitest run', { check: failingWith(VITEST) }],
    ['a selected Vitest report with CRLF', { trace: VITEST.replaceAll('\n', '\r\n') }],
    ['a Jest run', { check: failingWith(JEST) }],
  ])("is left out of %s, and the failing test's is kept", async (_kind, account) => {
    const { text, frames } = await gather(tempFolder(FILES), account);
    expect(text).not.toContain('provoked');
    expect(text).toMatch(/seeded[^]*scale is off/);
    expect(text.match(/no weight/g)).toHaveLength(1);
    expect(frames).toEqual([{ file: 'fee.js', line: 2 }]);
  });

  test("takes with it Mocha's list of suites, but not what was logged there", async () => {
    const listing = '  shop\n    fees\n      ✔ is free\n{\n  scale: 0\n}\n      1) weighs\n    login\n      - waits\n';
    const output = `${listing}\n  1 passing\n  1 failing\n\n  1) shop\n       weighs:\n     TypeError: no weight\n`;
    const { text } = await gather(tempFolder(FILES), { check: failingWith(output) });
    expect(text).toContain('fails:\n{\n  scale: 0\n}\n1) shop');
  });

  test("takes with it Jest's list of suites", async () => {
    const output = 'FAIL a.test.js\n  shop\n    fees\n      ✕ weighs\n    login\n      ✓ waits\n\n  ● shop › weighs\n';
    const { text } = await gather(tempFolder(FILES), { check: failingWith(output) });
    expect(text).toContain('FAIL a.test.js\n● shop › weighs');
  });

  test('a test that fails alike in several suites is headed once', async () => {
    const headings = ['post', 'rail', 'air'].map((suite) => ` FAIL  a.test.js > ${suite} > weighs\n`).join('');
    const { text } = await gather(tempFolder(FILES), { check: failingWith(`${headings}TypeError: no weight\n`) });
    expect(text).toContain('fails:\nFAIL  a.test.js > post > weighs\nTypeError: no weight');
  });

  test('is left out where the whole check passed', async () => {
    const check = { ...failingWith(''), run: async () => ({ ending: 'exited', exitCode: 0, output: PROVOKED }) };
    expect((await gather(tempFolder(FILES), { problem: 'fees are wrong', check })).text).not.toContain('provoked');
  });
});

describe('built output', () => {
  const HALVE = 'function halve(a) {\n  return a / 3;\n}\n';
  const files = {
    'core/dist/index.js': `${HALVE}module.exports = { halve };\n`,
    'core/src/maths.ts': `// Typed.\n\nexport ${HALVE}`,
    'other/src/maths.ts': `export ${HALVE}`,
    'main.js': "if (require('./core/dist').halve(4) !== 2) process.exit(1);\n",
  };

  test("that git ignores hands its rank to its own package's source", async () => {
    const evidence = await gather(tempFolder({ ...files, '.gitignore': 'dist\n' }), { command: 'node main.js' });
    expect(ranked(evidence)).toContain('core/src/maths.ts:3-5');
    expect(ranked(evidence)).not.toContain('core/dist/index.js:1-3');
    expect(evidence.text).toContain('which git ignores: core/dist/index.js');
  });

  test('that is checked in stays a suspect', async () => {
    expect(ranked(await gather(tempFolder(files), { command: 'node main.js' }))).toContain('core/dist/index.js:1-3');
  });
});

describe('code outside functions', () => {
  test.each([
    ['export const RATES = {\n  low: 1,\n};', 'RATES'],
    ['export type Pair<T> = [T, T];', 'Pair'],
    ['interface Cart extends Base {', 'Cart'],
    ['  shared?: Schema;', 'shared'],
    ['fun refund(a: Int) {', 'refund'],
    ['import type {\n  Cart,\n} from "./cart";', ''],
    ['from shop import (\n    cart,\n)', ''],
    ['import os\nLIMIT = 3', 'LIMIT'],
    ['try:\n    import fast\nexcept ImportError:\n    pass', '(statements)'],
    ['print("total: 3")', '(statements)'],
    ['    lints::all,', '(statements)'],
    ['});', ''],
  ])('%j is called %j', (code, name) => {
    expect(stretchName(code.split('\n'))).toBe(name);
  });

  test("the prose of a class's docstring names nothing", async () => {
    const source = `class Cart:\n    """Holds coupons.\n${'\n    Note: the coupons (all) expire\n'.repeat(12)}    """\n`;
    const { index } = await gather(tempFolder({ 'a.py': source, 'b.py': source }), { problem: 'coupons expire' });
    expect(index.map(({ name }) => name)).toEqual(['Cart', 'Cart']);
  });
});

describe('a report that quotes a command', () => {
  const files = {
    '.github/workflows/ci.yml': 'jobs:\n  - run: cargo run --example tour\n',
    'examples/tour.rs': 'fn main() {\n  shop::settle(9);\n}\n',
    'try.py': 'import shop\nshop.settle(9)\n',
    'src/lib.rs': 'fn settle(a: u8) {\n  spin(a);\n}\n\n// Slow to run.\nfn audit() {\n  wait();\n}\n',
  };

  test.each(['`cargo run --example tour` is slow', 'python try.py is slow'])(
    '%s leads to what the script calls',
    async (problem) => {
      const suspects = ranked(await gather(tempFolder(files), { problem }));
      expect(suspects[0]).toBe('src/lib.rs:1-3');
      expect(suspects.join()).not.toContain('ci.yml');
    },
  );

  test('finds a workflow if it is about CI', async () => {
    expect(ranked(await gather(tempFolder(files), { problem: 'cargo fails in CI' })).join()).toContain('ci.yml');
  });
});

describe('the function in which an error arose', () => {
  const arisingAt = (last, steps = 30) => {
    const docstring = `    """\n${'    Some prose about it.\n'.repeat(100)}    """\n`;
    const source = `def share(parts):\n${docstring}${'    parts = sorted(parts, key=len)\n'.repeat(steps)}    ${last}\n`;
    const trace = `Traceback (most recent call last):\n  File "a.py", line ${steps + 104}, in share\nIndexError: none`;
    return gather(tempFolder({ 'a.py': source }), { trace });
  };

  test('by accident is shown whole, without its docstring', async () => {
    const { text } = await arisingAt('return parts[0]');
    expect(text).toMatch(/\n1 def share\(parts\):\n104 {5}parts[^]*\n134 {5}return parts\[0\]/);
    expect(text).not.toContain('prose');
  });

  test.each([
    ['on purpose', 'raise IndexError()', 30],
    ['is long, and', 'return parts[0]', 90],
  ])('%s is shown only around the error', async (_kind, last, steps) => {
    const { excerpts } = await arisingAt(last, steps);
    expect(excerpts).toEqual([{ file: 'a.py', startLine: steps + 100, endLine: steps + 104 }]);
  });
});
