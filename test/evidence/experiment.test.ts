import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { traceExperiment } from '../../src/evidence/experiment';
import { JEST, MOCHA, TSX_CLI, VITEST } from '../runners/observing';
import { toolchain } from '../runners/toolchains';
import { openProject, tempFolder } from '../support/folders';
import { checkIn } from './gathering';

const require = createRequire(import.meta.url);
const { signal } = new AbortController();

/** The scratch file exists only in the private copy. */
async function trace(files, [file, text], command) {
  const project = await openProject(tempFolder(files));
  const check = await checkIn(project, command);
  const path = join(check.copyFolder, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return traceExperiment({
    project,
    report: 'The price is wrong',
    check,
    scratchFiles: [file],
    signal,
  });
}

const SHOP = `interface Erased {
  unused: true;
}

function priceAtLoad(a: number) {
  const less = a - 1;
  return less;
}
const start = priceAtLoad(1);

export function price(amount: number, buyer: any) {
  // Big orders are cheaper.
  if (amount > 100) {
    const discounted = Math.round(amount * 0.9) + start;
    return Math.max(discounted, 100) + start;
  }
  if (amount < 0) return buyer.missing.field;
  return amount / 3 + start;
}
`;
const CALL = 'price(12, {});';
const IMPORT = `import { price } from './src/shop';\n`;
const TEST = `it('tries', () => {\n  ${CALL}\n});\n`;
const JEST_TYPESCRIPT = {
  'jest.config.js': "module.exports = { transform: { '\\\\.ts$': './transform.js' } };",
  'transform.js': `const { transformSync } = require(${JSON.stringify(require.resolve('esbuild'))});
exports.process = (text, sourcefile) => transformSync(text, { loader: 'ts', format: 'cjs', sourcemap: 'inline', sourcefile });`,
};
const TYPED = { 'package.json': '{}', 'src/shop.ts': SHOP };
const PLAIN = {
  'package.json': '{}',
  'src/shop.js': `${SHOP.replace(/^interface[^]*?\}/, '\n\n').replace(/: (number|any)|export /g, '')}exports.price = price;\n`,
};
const REQUIRE = `const { price } = require('./src/shop');\n`;

describe('an experiment in JavaScript', () => {
  test.each([
    ['a script', PLAIN, ['try.js', REQUIRE + CALL], 'node try.js'],
    ['node:test', PLAIN, ['try.js', `const { it } = require('node:test');\n${REQUIRE}${TEST}`], 'node --test try.js'],
    ['Mocha', PLAIN, ['try.js', REQUIRE + TEST], `${MOCHA} try.js`],
    ['tsx', TYPED, ['try.ts', IMPORT + CALL], `${TSX_CLI} try.ts`],
    ['Vitest', TYPED, ['try.test.ts', IMPORT + TEST], `${VITEST} try.test.ts`],
    ['Jest', { ...TYPED, ...JEST_TYPESCRIPT }, ['try.test.ts', IMPORT + TEST], `${JEST} try.test.ts`],
  ])('under %s names what ran, and not what its imports ran', async (_, files, scratch, command) => {
    const { result, text } = await trace(files, scratch, command);
    expect(result.exitCode, result.output).toBe(0);
    expect(text).toMatch(/^Ran, likeliest first\nsrc\/shop\.[jt]s: price 11-19$/);
  });

  test('says nothing when none of the project ran', async () => {
    expect(await trace(PLAIN, ['try.js', 'nonsense('], 'node try.js')).toMatchObject({ text: '' });
  });
});

const PYTHON = {
  'shop.py': `def price_at_load(a):
    less = a - 1
    return less

START = price_at_load(1)

def price(amount, buyer):
    """Big orders are cheaper."""
    if amount > 100:
        discounted = round(amount * 0.9) + START
        return max(discounted, 100) + START + START
    try:
        buyer.missing
    except AttributeError:
        pass
    return 48 // amount + START
`,
};
const python = await toolchain('pytest');

describe.runIf(python)('an experiment in Python', () => {
  test.each([
    ['a script', 'price(12, None)', 'test_try.py'],
    ['pytest', 'def test_it():\n    price(12, None)', '-m pytest -s test_try.py'],
  ])('under %s names what ran, and not what its imports ran', async (_, call, command) => {
    const { result, text } = await trace(
      PYTHON,
      ['test_try.py', `from shop import price\n${call}\n`],
      `${python} ${command}`,
    );
    expect(result.exitCode, result.output).toBe(0);
    expect(text).toBe('Ran, likeliest first\nshop.py: price 7-16');
  });

  test("leaves a stack overflow the program's own", async () => {
    const files = { 'shop.py': 'def price(n):\n    return price(n + 1)\n' };
    const { result, text } = await trace(files, ['try.py', 'import shop\nshop.price(0)\n'], `${python} try.py`);
    expect(result.output).toContain('RecursionError');
    expect(result.output).not.toContain('fleet_');
    expect(text).toContain('shop.py: price 1-2');
  });
});

test.runIf(await toolchain('go'))('an experiment in Go names what ran up to a panic', async () => {
  const code = `package shop

func Price(amount int) int {
	if amount > 100 {
		discounted := amount*9/10 + amount%10 + amount%100
		return discounted - discounted%5
	}
	return 48 / amount
}
`;
  const scratch = 'package shop\n\nimport "testing"\n\nfunc TestTry(t *testing.T) { Price(0) }\n';
  const files = { 'go.mod': 'module shop\n\ngo 1.19\n', 'shop.go': code };
  const { result, text } = await trace(files, ['try_test.go', scratch], 'go test -run TestTry .');
  expect(result.exitCode).toBe(1);
  expect(result.output).toContain('divide by zero');
  expect(text).toContain('shop.go: Price 3-9');
});
