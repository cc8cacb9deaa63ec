import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newerNode } from '../runners/newer-node';
import { JEST, MOCHA, TSX, VITEST } from '../runners/observing';
import { tempFolder, writing } from '../support/folders';
import { gather, ranked } from './gathering';

const require = createRequire(import.meta.url);
const { NODE_24, VITEST_5 } = await newerNode();

// No word of the tests occurs in `second`, so only coverage can find it.
const FUNCTIONS = `function first(a: number) {
  return a + 1;
}

function second(a: number) {
  if (a > 10) return a / 3;
  return a;
}

function third(a: number) {
  return a * 2;
}

function atLoad(a: number) {
  return a - 1;
}
const start = atLoad(1);

export const price = (a: number) => second(first(a + start));
export const elsewhere = (a: number) => third(a);
`;
const TYPES = 'interface Unused {\n  erased: true;\n}\n\n';

/** A suite of two files. Tests that are far from the failure count their runs in `log`. */
function suite(ending, log, header = '') {
  const isTyped = ending === 'ts';
  const use = (names, from) => (isTyped ? `import ${names} from '${from}';` : `const ${names} = require('${from}');`);
  const imports = [
    header && use('{ describe, it }', header),
    use('assert', 'node:assert'),
    use('fs', 'node:fs'),
    use('{ price, elsewhere }', '../src/shop'),
  ].join('\n');
  const far = `it('is far away', () => { fs.appendFileSync(${JSON.stringify(log)}, 'x'); elsewhere(1); });`;
  return {
    [`src/shop.${ending}`]: isTyped
      ? TYPES + FUNCTIONS
      : FUNCTIONS.replaceAll(': number', '').replaceAll('export const ', 'exports.'),
    [`test/other.test.${ending}`]: `${imports}\n${far}\n`,
    [`test/shop.test.${ending}`]: `${imports}
describe('shop', () => {
${[1, 2, 3, 4, 5, 6].map((n) => `  it('keeps ${n}', () => assert.equal(price(${n}), ${n + 1}));`).join('\n')}
  it('halves (50%) "big" #1', () => {
    assert.equal(price(11), 6);
  });
${'\n'.repeat(9)}  ${far}
});
`,
  };
}

const JEST_TYPESCRIPT = {
  'jest.config.js': "module.exports = { transform: { '\\\\.ts$': './transform.js' } };",
  'transform.js': `const { transformSync } = require(${JSON.stringify(require.resolve('esbuild'))});
exports.process = (text, sourcefile) => transformSync(text, { loader: 'ts', format: 'cjs', sourcemap: 'inline', sourcefile });`,
};

describe('JavaScript and TypeScript', () => {
  test.each([
    ['node:test', 'js', 'node --test test/other.test.js test/shop.test.js'],
    ['node:test, spec reporter', 'js', 'node --test --test-reporter=spec test/other.test.js test/shop.test.js'],
    ['node:test', 'ts', `node ${TSX} --test test/other.test.ts test/shop.test.ts`],
    ['node:test in one process', 'js', `${NODE_24} --test --test-isolation=none`],
    ['Vitest', 'ts', VITEST],
    ['Vitest 5', 'ts', VITEST_5],
    ['Vitest, threads', 'ts', `${VITEST} --pool=threads`],
    ['Jest, with its own coverage', 'js', `${JEST} --coverage --coverageReporters=none`],
    ['Jest', 'ts', JEST, JEST_TYPESCRIPT],
    ['Mocha', 'js', MOCHA],
    ['Mocha', 'ts', `${MOCHA} --require "${require.resolve('tsx/cjs')}" "test/*.ts"`],
  ])(
    '%s (%s) is narrowed to the failing test, and its faulty function comes first',
    async (runner, ending, script, extra) => {
      const log = join(tempFolder(), 'runs');
      const folder = tempFolder({
        ...suite(ending, log, runner.startsWith('node:test') ? 'node:test' : ''),
        ...extra,
        'package.json': JSON.stringify({ scripts: { test: script } }),
      });
      const evidence = await gather(folder, { command: 'npm test', granted: writing(log) });

      const at = (from, to, shift = ending === 'ts' ? 4 : 0) => `src/shop.${ending}:${from + shift}-${to + shift}`;
      expect(evidence.text).toContain('what the failure ran');
      expect(ranked(evidence).slice(0, 3).sort()).toEqual([at(1, 3), at(5, 8), at(19, 19)].sort());
      expect(ranked(evidence).indexOf(at(5, 8))).toBeLessThan(ranked(evidence).indexOf(at(1, 3)));
      expect(evidence.meant[0]).toContain('halves (50%) "big" #1');
      expect(evidence.text).toContain('assert.equal(price(11), 6);  <- fails');
      expect(evidence.checkResult.exitCode).toBe(1);
      expect(readFileSync(log, 'utf8')).toBe('xx');
    },
  );

  test('a plain script is recorded whole, and nothing is left in the copy', async () => {
    const folder = tempFolder({
      ...suite('js', 'unused'),
      'repro.js': "if (require('./src/shop').price(11) !== 6) process.exit(3);",
    });
    const evidence = await gather(folder, { command: 'node repro.js' });
    expect(ranked(evidence)).toContain('src/shop.js:5-8');
    expect(evidence.checkResult.exitCode).toBe(3);
    expect(readdirSync(evidence.copyFolder, { recursive: true })).toEqual(readdirSync(folder, { recursive: true }));
  });

  test('a set-up that booby-traps every object does not stop the recording', async () => {
    const folder = tempFolder({
      ...suite('js', 'unused'),
      'repro.js': `const { price } = require('./src/shop');
        Object.defineProperty(Object.prototype, 'trap', { enumerable: true, get() { throw new Error('Inherited'); } });
        process.exitCode = price(11) === 6 ? 0 : 3;`,
    });
    const evidence = await gather(folder, { command: 'node repro.js' });
    expect(evidence.text).toContain('by what the failure ran');
    expect(ranked(evidence)).toContain('src/shop.js:5-8');
  });

  test('a test that a table makes is shown, and the table that its code consults is a suspect', async () => {
    const rates = Array.from({ length: 60 }, (_, n) => `  zone${n}: ${n},`).with(50, '  island: 0,');
    const folder = tempFolder({
      'rates.js': `const RATES = {\n${rates.join('\n')}\n};\nmodule.exports = { RATES };\n`,
      'post.js': "const { RATES } = require('./rates');\nexports.post = (to) => RATES[to] + 1;\n",
      '__tests/post.js': `const { it } = require('node:test');
        for (const [to, fee] of [['zone1', 2], ['island', 9]])
          it(to, () => require('node:assert').equal(require('../post').post(to), fee));`,
    });
    const evidence = await gather(folder, {
      command: 'node --test __tests/post.js',
      problem: 'An island is too cheap',
    });
    expect(evidence.text).toContain('Test, __tests/post.js:1-3');
    expect([...evidence.excerpts, ...evidence.index].filter(({ file }) => file.startsWith('__'))).toHaveLength(1);
    expect(evidence.index).toContainEqual({ file: 'rates.js', name: 'RATES', startLine: 41, endLine: 63 });
  });

  test('a test that only a data file names is found by its suite', async () => {
    const folder = tempFolder({
      'src/shop.js': suite('js', 'unused')['src/shop.js'],
      'test/fixtures/cases.json': JSON.stringify({ doubles: ['elsewhere', 22], halves: ['price', 6] }),
      'test/all.js': `const shop = require('../src/shop');
      describe('every case', () => {
        for (const [title, [name, result]] of Object.entries(require('./fixtures/cases.json')))
          it(title, () => (shop[name](11) === result ? undefined : Promise.reject('wrong')));
      });`,
    });
    const { text, index } = await gather(folder, { command: MOCHA });
    const placeOf = (wanted) => index.findIndex(({ name }) => name === wanted) + 1 || Infinity;
    expect(text).toContain('what the failure ran');
    // Unnarrowed, the run would also count what the passing case and the loading of the module ran.
    expect(placeOf('first')).toBeLessThan(Math.min(placeOf('third'), placeOf('atLoad')));
  });

  test('a program that the test starts counts as part of it', async () => {
    const folder = tempFolder({
      ...suite('js', 'unused'),
      'cli.js': "console.log(require('./src/shop').price(11));",
      'cli.test.js': `require('node:test').test('prints', () => {
        require('node:assert').equal(require('node:child_process').execSync('node cli.js'), '6\\n');
      });`,
    });
    expect(ranked(await gather(folder, { command: 'node --test cli.test.js' }))).toContain('src/shop.js:5-8');
  });

  test.skipIf(process.platform === 'win32')('a script that sets NODE_OPTIONS keeps the probe', async () => {
    const script = 'NODE_OPTIONS=--no-warnings node --test test/shop.test.js';
    const files = suite('js', join(tempFolder(), 'runs'), 'node:test');
    const folder = tempFolder({ ...files, 'package.json': JSON.stringify({ scripts: { test: script } }) });
    for (const command of ['npm test', script])
      expect(ranked(await gather(folder, { command }))).toContain('src/shop.js:5-8');
  });
});

const pythonWith = (module) =>
  ['python3', 'python', '/usr/bin/python3'].find(
    (python) => spawnSync(python, ['-c', `import ${module}`]).status === 0,
  );

describe('Python', () => {
  const SHOP = `def first(a):
    return a + 1


class Till:
    @staticmethod
    def second(a):
        if a > 10:
            return a / 3
        return a


def third(a):
    return a * 2


def price(a):
    return Till.second(first(a))
`;
  const tests = (log) => ({
    'shop.py': SHOP,
    'test_other.py': `import unittest, shop
class Other(unittest.TestCase):
    def test_far(self):
        with open(${JSON.stringify(log)}, 'a') as log: log.write('x')
        shop.third(1)
`,
    'test_shop.py': `import unittest
from shop import price
class TestShop(unittest.TestCase):
    def test_keeps(self):
        self.assertEqual(price(1), 2)

    def test_halves(self):
        self.assertEqual(price(11), 6)
`,
  });

  test.for(['unittest', 'pytest'])('%s is narrowed to the failing test', async (runner, { skip }) => {
    const python = pythonWith(runner) ?? skip();
    const log = join(tempFolder(), 'runs');
    const evidence = await gather(tempFolder(tests(log)), { command: `${python} -m ${runner}`, granted: writing(log) });
    expect(
      ranked(evidence)
        .filter((place) => place !== 'shop.py:17-18')
        .slice(0, 2),
    ).toEqual(['shop.py:6-10', 'shop.py:1-2']);
    expect(evidence.text).toContain('self.assertEqual(price(11), 6)  <- fails');
    expect(readFileSync(log, 'utf8')).toBe('x');
  });

  test('parametrised cases are told apart, under a command that sets PYTHONPATH', async ({ skip }) => {
    const python = (process.platform !== 'win32' && pythonWith('pytest')) || skip();
    const folder = tempFolder({
      'lib/shop.py': SHOP,
      'test_shop.py': `import pytest
from shop import price
@pytest.mark.parametrize('given, due', [(1, 2), (11, 6)])
def test_cases(given, due):
    assert price(given) == due
`,
    });
    const evidence = await gather(folder, { command: `PYTHONPATH=lib ${python} -m pytest` });
    expect(evidence.meant[0]).toBe('test_cases[11-6]');
    expect(ranked(evidence).slice(0, 2)).toContain('lib/shop.py:6-10');
  });
});
