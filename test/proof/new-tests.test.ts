// Which new tests show a bug, and which only show that the fix is not there yet.
import { expect, test } from 'vitest';
import { newInterface, widenedFunctions } from '../../src/proof/change/new-interface';
import { showsBug } from '../../src/proof/verdict/reported';
import { textOfTest } from '../../src/proof/verdict/test-text';

const NO_FIX = { newNames: [], newFields: [], widened: [], functions: [] };

async function shows(path, base, result, testText, { message = 'expected 10', report = '', beside = {} } = {}) {
  const subject = { kind: 'test', file: 'tests', name: 'counts', status: 'failed', message };
  const widened = await widenedFunctions(path, base, result);
  const files = [
    { path, mustLoad: true, testText: '', ...newInterface(result, base), widened, functions: ['total'] },
    ...Object.entries({ tests: testText, ...beside }).map(([path, testText]) => ({ path, testText, ...NO_FIX })),
  ].map((file) => ({ ...file, addedTests: [] }));
  return showsBug(
    { files, report },
    { check: {}, run: { results: [subject, { ...subject, name: 'other' }] }, subject, isOld: false },
  );
}

const total = (parameters, body = '') => `exports.total = (${parameters}) => { ${body} };`;
const counts = (code) => `test('counts', () => { ${code} });`;

test.for([
  ['a, b', 'a, b, each = false', 'expect(total(5, 2, true)).toBe(10)', false],
  ['a, b', 'a, b, each = false', "expect(total([5, 1], f('2,3', 4),)).toBe(10, 'all')", true],
  ['a, { b }', 'a, { b, each }', 'total(5, { b: 2, each: true })', false],
  ['a, { b }', 'a, { b, each }', 'const each = 2; total(5, { b: 2 })', true],
  ['a, ...b', 'a, each, ...b', 'total(5, 2, 3)', true],
  ['a, b', 'a, count', 'total(5, { count: 2 })', true],
])('from total(%s) to total(%s), %s shows the bug: %s', async ([old, now, code, expected]) => {
  expect(await shows('cart.js', total(old), total(now), counts(code))).toBe(expected);
});

test.for([
  ['The total is wrong.', false],
  ['It ignores perUnit.', true],
] as const)('a test of a new option or parameter shows the bug %j: %s', async ([report, expected]) => {
  const code = counts('total(5, { perUnit: true })');
  expect(await shows('cart.js', total('a, opts'), total('a, opts', 'opts.perUnit'), code, { report })).toBe(expected);
  expect(await shows('cart.ts', total('a: number'), total('a: number, { perUnit }'), code, { report })).toBe(expected);
});

test.for([
  ['cart.js', '  each = false; total() { return this.each; }', 'cart.each = true', false],
  ['cart.js', '  each = false; total() { return this.each; }', 'const each = cart.total()', true],
  ['cart.go', 'if os.Getenv("SHOP_EACH") != "" {}', 't.Setenv("SHOP_EACH", "1")', false],
] as const)('where %s gains %j, a test with %j shows the bug: %s', async ([path, result, code, expected]) => {
  expect(await shows(path, '', result, counts(code))).toBe(expected);
});

test('a new parameter of a Python class is not a bug', async () => {
  const cart = (more) => `class Cart:\n    def __init__(self, price${more}): pass\n`;
  expect(await shows('cart.py', cart(''), cart(', each=False'), 'def counts(): Cart(5, True)')).toBe(false);
  expect(await shows('cart.py', cart(''), cart(', each=False'), 'def counts(): Cart(5)')).toBe(true);
});

test.for([
  "TypeError: total() got an unexpected keyword argument 'each'",
  "AttributeError: <module 'cart'> does not have the attribute 'EACH'",
])('%s is for want of code', async (message) => {
  expect(await shows('cart.py', '', '', '', { message })).toBe(false);
});

test.for([
  ['/shop/src/cart.js', true],
  ['/shop/tests', false],
  ['/shop/test/support.js', false],
] as const)('a function that %s misses shows the bug: %s', async ([path, expected]) => {
  const message = `TypeError: math.times is not a function\n    at total (${path}:2:9)\n    at /shop/tests:4:1`;
  expect(await shows('src/math.js', '', '', '', { message })).toBe(expected);
});

test.for([
  [counts("expect(fs.readFileSync('src/cart.js', 'utf8')).toContain('* b')"), false],
  [`const text = readFileSync('src/cart.js');\n${counts("expect(text).toContain('* b')")}`, false],
  [`const text = readFileSync('src/cart.js');\n${counts('expect(total(5, 2)).toBe(10)')}`, true],
  [counts("expect(total.toString()).toContain('* b')"), false],
  [counts("expect(`${total}`).toContain('* b')"), false],
  [counts('assert.match(String(cart.total), /b/)'), false],
  [counts("const total = sum(); expect(total.toString()).toBe('10')"), true],
  [counts("expect(total(5, 2).toString()).toBe('10')"), true],
  [counts("vm.runInNewContext(readFileSync('src/cart.js'))"), true],
  [`import { total } from '../src/cart.js';\n${counts("total(readFileSync('order.json'))")}`, true],
] as const)('%s shows the bug: %s', async ([code, expected]) => {
  expect(await shows('src/cart.js', total('a'), total('a'), code)).toBe(expected);
});

const PATCH = '@mock.patch(\n    "cart.line_sum",\n)\n';
test.for([
  [`${PATCH}def counts():\n    assert total(5)\n`, false],
  [`def counts():\n    assert total(5)\n\n${PATCH}def other():\n    pass\n`, true],
  [`${PATCH}class Cart(TestCase):\n    def counts(self):\n        total(5)\n`, false],
  ['class Cart(TestCase):\n    def counts(self):\n        total(5)\n    def other(self):\n        line_sum()', true],
  ['def want():\n    return line_sum()\n\nWANT = want()\n\ndef counts():\n    total(5) == WANT\n', false],
  ['from cart import line_sum\n\ndef counts():\n    total(5)\n\ndef other():\n    line_sum()\n', true],
  [`// It counts.\n${counts('line_sum()')}`, false],
  [`vi.mock('./math', () => ({\n  line_sum: () => 10,\n}));\n${counts('total(5)')}`, false],
  [`const options = { perUnit: true };\n${counts('total(5, options)')}`, false],
  [`const options = { perUnit: true };\n${counts('total(5)')}\ntest('other', () => total(5, options));`, true],
  ['const TEXT: &str = include_str!("../cart.py");\n#[test]\nfn counts() {\n    TEXT.contains("*");\n}', false],
] as const)('what a test draws on counts as its own, so %j shows the bug: %s', async ([code, expected]) => {
  expect(await shows('cart.py', '', 'def line_sum(options): options.perUnit', code)).toBe(expected);
});

test.for([
  ['def counts(each): pass', { 'conftest.py': '@fixture\ndef each():\n    cart.PER_UNIT = True' }, false],
  ['def counts(): pass', { 'conftest.py': '@fixture\ndef each():\n    cart.PER_UNIT = True' }, true],
  [counts("total(load('order.json'))"), { 'data/order.json': '{"PER_UNIT": true}' }, false],
  [counts("total(load('order.json'))"), { 'data/order.json': '{"note": "PER_UNIT"}' }, true],
  [counts("sourceOf('cart.py')"), { 'helpers.js': 'exports.sourceOf = (name) => readFileSync(name);' }, false],
] as const)('%j, with %j beside it, shows the bug: %s', async ([code, beside, expected]) => {
  expect(await shows('cart.py', '', 'PER_UNIT = False', code, { beside })).toBe(expected);
});

test('a row of a table draws on the test around it', () => {
  const results = ['TestTotal > two', 'TestTotal > three', 'TestTotal'].map((name) => ({ name }));
  const code =
    'func TestTotal(t *T) {\n\trows := []row{\n\t\t{"two", 2},\n\t\t{"three", Tax},\n\t}\n\tLineSum(rows)\n}';
  expect(textOfTest(code, results[0], results)).toMatch(/^(?![^]*Tax)[^]*LineSum/);
});

test('a test that expects a new kind of error shows the bug', async () => {
  const code = counts('assert.throws(() => total(-1), PriceError)');
  expect(await shows('cart.js', '', 'export class PriceError extends Error {}', code)).toBe(true);
});

test('a test that looks a new parameter up shows no bug', async () => {
  const [base, result] = ['', ', each=False'].map((more) => `def total(price${more}): pass\n`);
  expect(await shows('cart.py', base, result, 'def counts(): "each" in inspect.signature(total).parameters')).toBe(
    false,
  );
});

test.for([
  [
    'cart.py',
    'def code():\n    return Path(cart.__file__).read_text()\n\ndef counts(code):\n    assert "*" in code',
    false,
  ],
  ['cart.go', '//go:embed cart.go\nvar code string\nfunc counts() { strings.Contains(code, "*") }', false],
  ['gen.py', 'def counts(tmp_path):\n    write(tmp_path)\n    assert (tmp_path / "gen.py").read_text()', true],
] as const)('for a fix to %s, a test that reads %j shows the bug: %s', async ([path, code, expected]) => {
  expect(await shows(path, '', '', code)).toBe(expected);
});

test.for([
  ['The total is wrong.', false],
  ['--per-unit is not known.', true],
] as const)('a test of a new command-line flag shows the bug %j: %s', async ([report, expected]) => {
  const [result, code] = ["parser.add_argument('-u', '--per-unit')", "def counts(): main(['--per-unit'])"];
  expect(await shows('cart.py', '', result, code, { report })).toBe(expected);
});
