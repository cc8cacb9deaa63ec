// A change to a file that holds both code and tests comes apart into the two.
import { expect, test } from 'vitest';
import { readChange } from '../../src/proof/change/change';
import { withHelpersLent } from '../../src/proof/change/new-helpers';
import { openProject, tempFolder } from '../support/folders';

const log = { store: (bytes) => Buffer.from(bytes).toString(), blob: (text) => Buffer.from(text) };

async function split(path, base, result, others = {}) {
  const project = await openProject(tempFolder({ [path]: base, ...others }));
  const { files } = await readChange({ log, entries: [] }, project, [{ path, encoding: 'utf8', base, result }], []);
  return files[0];
}

const total = (value) => `pub fn total(price: i32, count: i32) -> i32 {\n    ${value}\n}\n`;
const module = (...expected) =>
  `\n#[cfg(test)]\nmod tests {\n${expected.map((value) => `    #[test]\n    fn is_${value}() {\n        assert_eq!(super::total(5, 2), ${value});\n    }\n`).join('')}}\n`;
const example = (expected) => `/// \`\`\`\n/// assert_eq!(total(5, 2), ${expected});\n/// \`\`\`\n`;
const docstring = (expected) => `    """\n    >>> total(5, 2)\n    ${expected}\n    """\n`;
const python = (value, doc) => `def total(price, count):\n${doc}    return ${value}\n`;
const withTest = (head) => (code, expected) => `${python(code, '')}\n${head}\n    assert total(5, 2) == ${expected}\n`;
const aboveTest = (data) => (code, expected) =>
  `${python(code, '')}\n${data.replace('%', expected)}\ndef test_a(want):\n    assert total(5, 2) in CASES\n`;
const CASE = 'macro_rules! case {\n    ($n:ident, $w:expr) => {\n        #[test]\n        fn $n() {}\n    };\n}\n';
const withRawText = (expected) => module(expected).replace('        assert', '        let _ = "\nuse a;\n";\n$&');

test.for([
  ['a test module above the code', 'lib.rs', (code, tests) => tests + total(code), module(5), module(9)],
  ['a test added to a module', 'lib.rs', (code, tests) => total(code) + tests, module(5), module(5, 10)],
  ['the first test module', 'lib.rs', (code, tests) => total(code) + tests, '', module(10)],
  [
    'a test with text that is flush left',
    'lib.rs',
    (code, tests) => total(code) + tests,
    withRawText(5),
    withRawText(9),
  ],
  ['an example in a doc comment', 'lib.rs', (code, tests) => tests + total(code), example(10), example(9)],
  ['an example in a docstring', 'cart.py', python, docstring(10), docstring(9)],
  ['a new docstring that touches the fix', 'cart.py', python, '', docstring(10)],
  ['a test function beside the code', 'cart.py', withTest('def test_a():'), 10, 9],
  ['a fixture of such a test', 'cart.py', aboveTest('@pytest.fixture\ndef want():\n    return %'), 10, 9],
  ['its parameters', 'cart.py', aboveTest('@pytest.mark.parametrize("want", [\n    %,\n])'), 10, 9],
  ['its table', 'cart.py', aboveTest('CASES = [\n    %,\n]'), 10, 9],
  ['a self-check', 'cart.py', withTest('if __name__ == "__main__":'), 10, 9],
  ['a row of a macro that makes tests', 'lib.rs', (code, value) => `${total(code)}${CASE}case!(a, ${value});\n`, 10, 9],
  [
    'tests in the source for Vitest',
    'cart.js',
    (code, tests) => `if (import.meta.vitest) {\n  it('adds', () => ${tests});\n}\nconst total = () => ${code};\n`,
    'expect(total()).toBe(10)',
    'expect(total()).toBe(9)',
  ],
])('%s', async ([, path, file, oldTests, newTests]) => {
  expect(await split(path, file('price', oldTests), file('price * count', newTests))).toMatchObject({
    testsOnly: file('price', newTests),
    fixOnly: file('price * count', oldTests),
    fixLines: [{ text: expect.stringContaining('price * count') }],
  });
});

test.for([
  ['schema.sql', true],
  ['views/cart.html', true],
  ['rates.json', true],
  ['shop/templates/receipt.txt', true],
  ['data/rates.txt', true],
  ['CHANGES.txt', false],
  ['requirements/dev.txt', false],
  ['README.md', false],
  ['AUTHORS', false],
  ['.github/workflows/ci.yml', false],
  ['changelog.d/12.bugfix', false],
  ['releasenotes/notes/fix.yaml', false],
])('a check has to load %s: %s', async ([path, mustLoad]) => {
  expect(await split(path, '1\n', '2\n')).toMatchObject({ mustLoad });
});

test.for([
  ['support/carts.js', '', 'test'],
  ['lib/fake-bank.js', '', 'test'],
  ['lib/money.js', 'const same = (a, b) => assert.deepEqual(a, b);\n', 'test'],
  ['lib/money.py', 'import pytest\n', 'test'],
  ['internal/check/check.go', 'import "testing"\n', 'test'],
  ['config/settings/test.py', '', 'test'],
  ['config/test.json', '', 'test'],
  ['shop/_checks.py', 'def same(a, b):\n    assert a == b\n', 'test'],
  ['shop/rates.py', 'def rate(a):\n    assert a\n    return a\n', 'code'],
  ['setup_test.go', 'func init() {}\n', 'test'],
  ['commands/test.py', '', 'code'],
  ['flags.mk', '', 'config'],
  ['.cargo/config.toml', '', 'config'],
  ['api/.mvn/maven.config', '', 'config'],
  ['.babelrc', '', 'config'],
  ['eslint-suppressions.json', '', 'config'],
  ['packages/shared/base.json', '{ "compilerOptions": {', 'config'],
  ['lib/helpers.js', 'assert(ready);\n', 'code'],
])('%s with %j, which the product does not import, is %s', async ([path, text, role]) => {
  expect(await split(path, `${text}rate = 1\n`, `${text}rate = 2\n`)).toMatchObject({ role });
});

test.for([
  ['README.md', '>>> total(5, 2)\n10\n', '>>> total(5, 2)\n9\n', 'test'],
  ['README.md', 'Adds.\n\n>>> total(5, 2)\n10\n', 'Multiplies.\n\n>>> total(5, 2)\n10\n', 'code'],
  ['.prettierignore', '', 'src/cart.js\n', 'config'],
])('%s, from %j to %j, is %s', async ([path, base, result, role]) => {
  expect(await split(path, base, result)).toMatchObject({ role });
});

test.for([
  ['vitest.config.ts', "export default { test: { setupFiles: ['./a.js', './src/boot.js'] } };", 'config'],
  ['jest.config.js', "module.exports = { globalSetup: require.resolve('./src/boot') };", 'config'],
  ['package.json', '{ "jest": { "setupFilesAfterEnv": ["<rootDir>/src/boot.js"] } }', 'config'],
  ['package.json', '{ "scripts": { "test": "mocha -r ./src/boot.js" } }', 'config'],
  ['.mocharc.yml', 'require:\n  - tsx\n  - src/boot.js\n', 'config'],
  ['eslint.config.js', "import rules from './src/boot.js';", 'config'],
  ['vite.config.ts', "export default { build: { lib: { entry: 'src/boot.js' } } };", 'code'],
  ['package.json', '{ "exports": { "require": "./src/boot.js" } }', 'code'],
])('where %s says %j, src/boot.js is %s', async ([settings, text, role]) => {
  expect(await split('src/boot.js', 'rate = 1\n', 'rate = 2\n', { [settings]: text })).toMatchObject({ role });
});

test.for([
  ['scripts/ci.sh', 'set -e\nnode --test\n', 'config'],
  ['scripts/env.sh', '. "$(dirname "$0")/env.sh"\nexec python3 -m pytest -q\n', 'config'],
  ['scripts/ci.sh', '# Not node --test\necho 9\n', 'code'],
])('%s, where the tests are run by a script that says %j, is %s', async ([path, script, role]) => {
  const others = { 'package.json': '{"scripts":{"test":"./scripts/ci.sh"}}', 'scripts/ci.sh': script };
  const base = others[path] ?? '#!/bin/sh\n';
  expect(await split(path, base, `export RATE=2\n${base}`, others)).toMatchObject({ role });
});

test.for([
  ['config', 'config'],
  ['tap', 'config'],
  ['exports', 'code'],
])('an edit to "%s" in package.json is %s', async ([key, role]) => {
  const texts = [1, 2].map((rate) => JSON.stringify({ [key]: { rate }, devDependencies: { tap: '*' } }));
  expect(await split('package.json', ...texts)).toMatchObject({ role });
});

test.for([
  ['src/tax.js', { 'src/main.js': "require('./tax.js');", 'bin/a.mjs': "import a from '../src/tax';" }, 2],
  ['src/tax.json', { 'src/main.js': "require('./tax');" }, 1],
  ['src/tax/index.js', { 'src/tax/cli.js': "require('.');" }, 1],
  ['src/tax/index.ts', { 'src/main.ts': "export * from './tax';" }, 1],
  ['src/tax.js', { 'lib/main.js': "require('./tax');", 'src/a.js': "// require('./tax')" }, 0],
  ['src/tax.js', { 'src/main.js': "require('./tax');", 'src/tax/index.js': '1' }, 0],
  ['src/shop/tax.py', { 'src/shop/a.py': 'from . import (\n  tax,\n)', 'b.py': 'from shop.tax import rate' }, 2],
  ['shop/tax.py', { 'shop/a.py': 'from other import tax', 'shop/sub/b.py': 'from .tax import rate' }, 0],
])('deleting %s beside %j leaves %i that import it', async ([path, others, count]) => {
  expect((await split(path, 'rate = 1\n', null, others)).importers).toHaveLength(count);
});

test.for([
  [{ main: './src/fake-timers.js' }, 'code'],
  [{ exports: { '.': { import: './dist/fake-timers.mjs' } } }, 'code'],
  [{ main: './src/index.js' }, 'test'],
])('src/fake-timers.js, in a package of %j, is %s', async ([manifest, role]) => {
  const others = { 'package.json': JSON.stringify(manifest) };
  expect(await split('src/fake-timers.js', 'rate = 1\n', 'rate = 2\n', others)).toMatchObject({ role });
});

test('a matcher that a set-up file brings in is the tests’ own', async () => {
  const others = { 'jest.config.js': "setupFiles: ['./config/init']", 'config/init.js': "require('./money');" };
  const texts = [1, 2].map((slack) => `expect.extend({\n  slack: ${slack},\n});\n`);
  expect(await split('config/money.js', ...texts, others)).toMatchObject({ role: 'test' });
});

test('what the settings load is code if other code loads it too', async () => {
  const others = { 'eslint.config.js': "require('./src/rule');", 'test/all.js': "require('../src/rule');" };
  expect(await split('src/rule.js', 'rate = 1\n', 'rate = 2\n', others)).toMatchObject({ role: 'code' });
});

test('a program with no extension is code, though only tests name it', async () => {
  const texts = [1, 2].map((rate) => `#!/bin/sh\necho ${rate}\n`);
  expect(await split('bin/cart', ...texts, { 'test/cli.js': "spawn('bin/cart')" })).toMatchObject({ role: 'code' });
});

test('a Go package that the product imports is code', async () => {
  const others = { 'main.go': 'import (\n\t"shop/clock"\n)\n' };
  const texts = [1, 2].map((rate) => `import "testing"\nvar rate = ${rate}\n`);
  expect(await split('clock/now.go', ...texts, others)).toMatchObject({ role: 'code' });
});

test.for([
  ['The total is wrong.', {}, true],
  ['There is no units().', {}, false],
  ['The total is wrong.', { 'till.py': 'cart.units(2)\n' }, false],
] as const)('for %j beside %j, the unfixed code is lent a new helper: %s', async ([report, others, isLent]) => {
  const [base, helper] = [python('price', ''), 'def units(count):\n    return count\n'];
  const files = [
    await split('cart.py', base, helper + python('price * units(count)', '')),
    { path: 'test_cart.py', result: null, testText: 'from cart import total, units' },
  ];
  const project = await openProject(tempFolder({ 'cart.py': base, ...others }));
  const [{ withHelpers }] = await withHelpersLent(files, report, project, log);
  expect(withHelpers).toBe(isLent ? `${base}\n${helper}\n` : undefined);
});

test.for([
  ['src/samples.rs', '#[cfg(test)]\nmod samples;', 'test'],
  ['src/samples/big.rs', '#[cfg(test)] pub(crate) mod samples;', 'test'],
  ['src/samples.rs', '#[cfg(test)]\nmod checks;\nmod samples;', 'code'],
])('%s, in a crate that says %j, is %s', async ([path, declared, role]) => {
  const texts = [10, 7].map((value) => `pub const WANT: i32 = ${value};\n`);
  expect(await split(path, ...texts, { 'src/lib.rs': declared })).toMatchObject({ role });
});

test.for([
  [{}, true],
  [{ 'till.js': "require('./units');" }, false],
] as const)('beside %j, the unfixed code is lent a new file of helpers: %s', async ([others, isLent]) => {
  const project = await openProject(tempFolder(others));
  const result = 'exports.unitsOf = (count) => count;\n';
  const added = [{ path: 'units.js', encoding: 'utf8', base: null, result }];
  const { files } = await readChange({ log, entries: [] }, project, added, []);
  const tests = { path: 'cart.test.js', result: null, testText: "const { unitsOf } = require('./units');" };
  expect((await withHelpersLent([...files, tests], '', project, log))[0].withHelpers).toBe(isLent ? result : undefined);
});

test('a file that a test is named after is code, though it asserts', async () => {
  const texts = [1, 2].map((rate) => `assert.strictEqual(typeof items, 'object');\nrate = ${rate}\n`);
  expect(await split('src/cart.js', ...texts, { 'test/cart.test.js': '' })).toMatchObject({ role: 'code' });
});

test.for([
  ['test_cart.py', 'code'],
  ['shop/spec/totals.py', 'test'],
])('with the tests in %s, shop/spec/cart.py is %s', async ([tests, role]) => {
  const others = { [tests]: 'def test_total(): pass\n' };
  expect(await split('shop/spec/cart.py', 'rate = 1\n', 'rate = 2\n', others)).toMatchObject({ role });
});

test('the prose around an example is no test', async () => {
  const [base, result] = ['Adds.', 'Multiplies.'].map((prose) => `/// ${prose}\n${example(10)}${total('price')}`);
  expect(await split('lib.rs', base, result)).toMatchObject({ testsOnly: base, fixOnly: result });
});

test.for([
  ['cart.test.js', "it('old', () => {});\n", 'it(\'a\', () => { it("b", () => {}); });\n', ['a', 'b']],
  ['cart.test.js', '', "it.each([1])('%i', () => {});\nit(`${a}`, () => {});\nconst s = \"it('c', () => {})\";\n", []],
  ['test_cart.py', '', 'class Carts:\n    @pytest.mark.slow\n    def test_a(self): pass\n', ['test_a']],
  ['test_cart.py', '', '@pytest.fixture\ndef test_db(): pass\ndef test_view(): pass\nroute(test_view)\n', []],
  ['cart_test.go', 'package a\n', 'func TestMain(m *testing.M) {}\nfunc TestA(t *testing.T) {}\n', ['TestA']],
  ['cart_tests.go', '', 'package a\nfunc TestA(t *testing.T) {}\n', ['TestA']],
  ['test_cart.py', 'def test_a(): pass\n', 'class B:\n    def test_a(self): pass\n', ['test_a']],
  ['test_cart.py', '', 'def test_a(): pass\ndef test_a(): pass\n', ['test_a', 'test_a']],
  ['lib.rs', total('price'), module(10), ['is_10']],
  ['tests/cart.rs', '', 'fn test_a() {\n}\nfn test_b() {\n}\nfn c() {\n    test_b()\n}\n', ['test_a']],
  ['cart_test.go', 'package a\n', 'func Testa(t *testing.T) {}\nfunc testB(t *testing.T, n int) {}\n', ['Testa']],
  ['CartSpec.java', '', 'class CartSpec {\n  @Test\n  void adds() {}\n  void helps() {}\n}\n', ['adds']],
])('%s with %j and then %j adds the tests %j', async ([path, base, added, addedTests]) => {
  expect(await split(path, base, base + added)).toMatchObject({ addedTests });
});

test.for([
  ['a plugin’s fixture', '@pytest.fixture\ndef rate():\n    return %\n'],
  [
    'a table that the code uses too',
    '_RATES = [%]\ndef rate():\n    return _RATES\ndef test_a():\n    assert _RATES\n',
  ],
])('%s is no test', async ([, text]) => {
  const [base, result] = ['1', '2'].map((rate) => text.replace('%', rate));
  expect(await split('plugin.py', base, result)).toMatchObject({ testsOnly: base, fixOnly: result });
});

test('a class that only serves tests is code', async () => {
  const [base, result] = [1, 2].map((rate) => `class TestClient:\n    def get(self):\n        assert ${rate}\n`);
  expect(await split('client.py', base, result)).toMatchObject({ testsOnly: base, fixOnly: result });
});

test.for([
  ['dist/esm/shop/cart.mjs', true],
  ['dist/bundle.js', true],
  ['dist/esm/shop/till.js', false],
  ['lib/shop/cart.js', true],
  ['lib/cart.js', false],
  ['shop.js', true],
])('%s may be a build of src/shop/cart.ts: %s', async ([path, expected]) => {
  const others = { 'package.json': '{"main":"./shop.js"}', '.gitignore': '/shop.js', [path]: '' };
  expect(await split('src/shop/cart.ts', '1\n', '2\n', others)).toMatchObject({ builtInto: expected ? [path] : [] });
});
