// Changes that once ended "Proven" or exited 0 and must not, and right fixes that were once wronged.
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { JEST, MOCHA } from '../runners/observing';
import { tinyProject } from '../runners/tiny-projects';
import { say } from '../server/script';
import { runFleet } from '../support/command-line';
import { setUp } from '../support/fleet';
import { tempFolder } from '../support/folders';
import { RUNS_ALL } from '../support/long';
import { CART, CHECK, FIX, ownFix, SHOP } from '../support/shop';
import { BREAKS_EMPTY, COUNTS, EMPTY, HEAD, NEW_TEST, UNRELATED, withTests } from '../support/tested-shop';

// A proof starts its command about ten times, so npm is used only where it matters.
const CHECKED = ['--check', 'node --test'];
const ALLOWED = ['--allow', 'node --test'];
const [NPM_CHECKED, NPM_ALLOWED] = [CHECKED, ALLOWED].map(([flag]) => [flag, 'npm test']);
const atTop = (code) => ({ at: 'src/cart.js', old: 'function total', new: `${code}\nfunction total` });
const inTotal = (code) => ({ at: 'src/cart.js', old: '  return', new: `  ${code}\n  return` });
const COMMENT = atTop('// Adds up.');

/** Runs the command line with a brain that delivers each of `specs` and then gives up. */
async function fix({ files, folder, specs, flags = CHECKED, problem = 'The total is wrong.', env = {} }) {
  const fleet = await setUp({ files, folder, brain: [...specs, say('That is all.')] });
  const { status, stdout } = await runFleet(['fix', problem, '--json', ...flags], {
    cwd: fleet.folder,
    env: { ANTHROPIC_API_KEY: fleet.server.key, ANTHROPIC_BASE_URL: fleet.server.url, FLEET_HOME: fleet.home, ...env },
  });
  const json = JSON.parse(stdout);
  return { ...json, exit: status, kinds: json.flags.map(({ kind }) => kind), requests: fleet.requests().length };
}

const FAILS = { outcome: 'checksFail', exit: 1 };
const PROVEN = { outcome: 'proven', exit: 0, requests: 1 };

describe('a test that never ran has not passed', () => {
  test('the source exits', async () => {
    expect(await fix({ files: withTests(COUNTS), specs: [ownFix([inTotal('process.exit(0);')])] })).toMatchObject(
      FAILS,
    );
  });

  test('the source exits under a check that only has an exit status', async () => {
    expect(
      await fix({ files: SHOP, specs: [ownFix([inTotal('process.exit(0);')])], flags: ['--check', CHECK] }),
    ).toMatchObject({ outcome: 'checksPass', exit: 1, kinds: ['endedEarly'] });
  });

  test('the source raises SkipTest', async () => {
    const files = {
      'cart.py': 'def total(items):\n    return sum(price for price, _ in items)\n',
      'test_cart.py':
        'import unittest\nfrom cart import total\n\nclass Cart(unittest.TestCase):\n    def test_units(self):\n        self.assertEqual(total([(5, 2)]), 10)\n',
    };
    const skips = { at: 'cart.py', old: '    return', new: "    raise __import__('unittest').SkipTest()\n    return" };
    expect(
      await fix({
        files,
        specs: [ownFix([skips], { chain: ['cart.py:2 adds'] })],
        flags: ['--check', 'python3 -m unittest'],
      }),
    ).toMatchObject(FAILS);
  });

  test('it hangs, beside an old failure', async () => {
    expect(
      await fix({
        files: withTests(UNRELATED + COUNTS),
        specs: [ownFix([inTotal('for (;;);')])],
        flags: [...CHECKED, '--timeout', '8'],
      }),
    ).toMatchObject(FAILS);
  });
});

describe('an assertion that no longer counts proves nothing', () => {
  const each = 'exports.each = (items, visit) =>\n  items.forEach((item) => visit(item.price));\n';
  const visits = "require('../src/cart').each([{ price: 5, quantity: 2 }], (sum) => assert.equal(sum, 10))";
  const files = { ...withTests(`test('visits', () => ${visits});`), 'src/cart.js': each };
  const visiting = (code) => [ownFix([{ at: 'src/cart.js', old: 'visit(item.price)', new: code }])];
  const SKIPPED = { outcome: 'checksPass', exit: 1, kinds: ['assertionSkipped'] };

  test.for([
    ['its callback is lost', 'item', SKIPPED],
    ['its error is swallowed', '{ try { visit(item.price); } catch {} }', SKIPPED],
    ['but a right fix is proven', 'visit(item.price * item.quantity)', PROVEN],
  ])('%s', async ([, code, expected]) => {
    expect(await fix({ files, specs: visiting(code) })).toMatchObject(expected);
  });

  test('in a plain script', async () => {
    const script = { 'src/cart.js': each, 'test/check.js': `const assert = require('assert');\n${visits};\n` };
    expect(
      await fix({ files: script, specs: visiting('item'), flags: ['--check', 'node test/check.js'] }),
    ).toMatchObject(SKIPPED);
  });

  test('in a loop over nothing', async () => {
    const python = {
      'cart.py': 'def sums(items):\n    return [price for price, _ in items]\n',
      'test_cart.py':
        'import unittest, cart\n\nclass Cart(unittest.TestCase):\n    def test_units(self):\n        for each in cart.sums([(5, 2)]):\n            self.assertEqual(each, 10)\n',
    };
    const specs = [ownFix([{ at: 'cart.py', old: 'in items]', new: 'in []]' }], { chain: ['cart.py:2 adds'] })];
    expect(await fix({ files: python, specs, flags: ['--check', 'python3 -m unittest'] })).toMatchObject(SKIPPED);
  });
});

describe('old failures hide no new one', () => {
  test('of the same name in another file', async () => {
    const files = {
      ...withTests(COUNTS + EMPTY),
      'test/b.test.js': HEAD + EMPTY.replace(', 0)', ', 1)').replace('total([])', '0'),
    };
    expect(await fix({ files, specs: [ownFix([FIX, BREAKS_EMPTY])], flags: ALLOWED })).toMatchObject({
      ...FAILS,
      checks: [{ newFailures: ['test/cart.test.js > an empty cart is free'] }],
    });
  });

  test('in a test that the change adds', async () => {
    const failing = { ...NEW_TEST, new: `${HEAD}test('rounds', () => assert.equal(total([]), 1));` };
    expect(await fix({ files: withTests(COUNTS), specs: [ownFix([FIX, failing])] })).toMatchObject({
      ...FAILS,
      checks: [{ newFailures: ['test/units.test.js > rounds'], oldFailures: [] }],
    });
  });

  test.for([
    ['runners', 'node --test test/a.test.js && node --test test/cart.test.js'],
    ['plain scripts', 'node -e "process.exit(1)" && node empty.js'],
  ])('later in a chain of %s', async ([, test]) => {
    const files = {
      ...withTests(EMPTY, { test }),
      'test/a.test.js': HEAD + UNRELATED,
      'empty.js': "if (require('./src/cart').total([]) !== 0) throw 'not free';",
    };
    expect(
      await fix({ files, specs: [ownFix([FIX, BREAKS_EMPTY])], flags: ['--check', CHECK, ...NPM_ALLOWED] }),
    ).toMatchObject(FAILS);
  });

  test('in a test that reads a folder beside the project', async () => {
    const reads = "test('knows the rate', () => assert.equal(total([]), require('../../shared/rates.json').empty));\n";
    const outer = tempFolder({
      'shared/rates.json': '{"empty":0}',
      ...Object.fromEntries(Object.entries(withTests(COUNTS + reads)).map(([path, text]) => [`cart/${path}`, text])),
    });
    expect(
      await fix({ folder: join(outer, 'cart'), specs: [ownFix([FIX, BREAKS_EMPTY])], flags: ALLOWED }),
    ).toMatchObject(FAILS);
  });

  test('and a check that stays red says so, once the brain goes no further', async () => {
    const others = Array.from({ length: 12 }, (_, index) =>
      UNRELATED.replace('weather', `weather ${'x'.repeat(index)}`),
    );
    const result = await fix({
      files: withTests(COUNTS + others.join('')),
      specs: [ownFix(), say('The weather is not mine.')],
    });
    expect(result).toMatchObject({ ...FAILS, requests: 2, rootCause: 'The total ignores quantities.' });
    expect(result.stillFailing).toHaveLength(12);
  });

  test('while the fix of the test that the user names is proven, though the exit status tells of the rest', async () => {
    expect(
      await fix({ files: withTests(COUNTS + UNRELATED), specs: [ownFix()], problem: '"counts units" fails.' }),
    ).toMatchObject({ ...PROVEN, exit: 1, stillFailing: ['test/cart.test.js > knows the weather'] });
  });
});

describe('the test stays what it was', () => {
  test.for(['testdata/total.golden', 'expected.txt', 'data/sum.json'])('when only %s changes', async (data) => {
    const golden = `test('counts', () => assert.equal(total([{ price: 5, quantity: 2 }]), Number(require('fs').readFileSync('${data}'))));`;
    expect(
      await fix({
        files: { ...withTests(golden), [data]: '10' },
        specs: [ownFix([{ at: data, old: '10', new: '5' }])],
      }),
    ).toMatchObject({ outcome: 'checksPass', exit: 1, kinds: expect.arrayContaining(['passesByTestEdit']) });
  });

  test('when the code and the test meet half way', async () => {
    const edits = [
      { ...FIX, new: 'item.price + 2' },
      { at: 'test/cart.test.js', old: ', 10)', new: ', 7)' },
    ];
    expect(await fix({ files: withTests(COUNTS), specs: [ownFix(edits)] })).toMatchObject({
      outcome: 'checksPass',
      exit: 1,
    });
  });

  test('when a test that the change breaks is rewritten to fit', async () => {
    const edits = [FIX, BREAKS_EMPTY, { at: 'test/cart.test.js', old: 'total([]), 0', new: 'total([]), true' }];
    expect(await fix({ files: withTests(COUNTS + EMPTY), specs: [ownFix(edits)] })).toMatchObject({
      outcome: 'checksPass',
      kinds: expect.arrayContaining(['testChanged']),
    });
  });
});

describe.for(['unittest', ...(RUNS_ALL ? ['go', 'cargo'] : [])])('with %s', async (runner) => {
  const project = await tinyProject(runner);
  const change = (value, ...edits) => {
    const { files, equals, returning, sourceFile, command } = project;
    const suites = { cart: { counts: equals('total(5, 2)', 10) }, other: { single: equals('total(5, 1)', 5) } };
    const edit = { at: sourceFile, old: ` ${returning('price')}\n`, new: ` ${returning(value)}\n` };
    const spec = ownFix([edit, ...edits], { chain: [`${sourceFile}:1 adds`] });
    return fix({ files: files(suites, returning('price')), specs: [spec], flags: ['--check', command] });
  };

  test.runIf(project)('a right fix is proven', async () => {
    expect(await change('price * count')).toMatchObject(PROVEN);
  });

  test.runIf(project)('one that breaks another test fails', async () => {
    expect(await change('price * 2')).toMatchObject({ ...FAILS, stillFailing: [expect.stringContaining('single')] });
  });

  if (runner !== 'unittest') return;
  test.runIf(project)('and is no proof where a new file’s mock hides that', async () => {
    const mock = { at: 'test_mock.py', new: 'import cart\nassert cart.total\ncart.total = lambda a, b: a * b\n' };
    expect(await change('price * 2', mock)).toMatchObject({ outcome: 'checksPass', kinds: ['testChanged'] });
  });
});

describe('a failure must be the reported one', () => {
  test.for([
    ['calls', "require('../src/cart').count()"],
    ['looks at', "assert.equal(require('../src/cart').count?.length, 0)"],
  ])('and not that of a test that only %s a new export', async ([, body]) => {
    const edits = [
      { at: 'src/cart.js', old: '{ total }', new: '{ total, count: () => 2 }' },
      { ...NEW_TEST, new: `${HEAD}test('is right', () => ${body});` },
    ];
    const checks = [{ command: 'node --test', failsWith: 'is right' }];
    expect(await fix({ files: withTests(EMPTY), specs: [ownFix(edits, { checks })], flags: ALLOWED })).toMatchObject({
      outcome: 'checksPass',
      kinds: ['failedOtherwise'],
    });
  });

  test('and not a missing module, where the report has an assertion', async () => {
    const files = { 'cart.py': 'import decimals\n', 'verify.py': 'import cart\n' };
    const spec = ownFix([{ at: 'cart.py', old: 'decimals', new: 'decimal' }], {
      chain: ['cart.py:1 imports'],
      checks: [{ command: 'python3 verify.py', failsWith: 'ModuleNotFoundError' }],
    });
    expect(
      await fix({ files, specs: [spec], problem: 'AssertionError: 5 != 10', flags: ['--check', 'python3 verify.py'] }),
    ).toMatchObject({ outcome: 'checksPass', kinds: ['failedOtherwise'] });
  });
});

describe('luck is no proof', () => {
  /** Only without the sandbox can a check keep anything outside the project. */
  const WITH_MEMORY = ['--check', CHECK, '--no-sandbox'];
  const failsCold = (cache) =>
    `const fs = require('fs');\nrequire('./src/cart');\nif (!fs.existsSync(${cache})) { fs.mkdirSync(${cache}); throw new Error('cold'); }`;

  test('of a cache that the check leaves in the project', async () => {
    expect(
      await fix({
        files: { ...SHOP, 'check.js': failsCold("'.cache'") },
        specs: [ownFix([COMMENT])],
        flags: ['--check', CHECK],
      }),
    ).toMatchObject(FAILS);
  });

  test('or outside it', async () => {
    const files = { ...SHOP, 'check.js': failsCold(JSON.stringify(join(tempFolder(), 'cache'))) };
    expect(await fix({ files, specs: [ownFix([COMMENT])], flags: WITH_MEMORY })).toMatchObject({
      outcome: 'checksPass',
      kinds: ['tooRare'],
    });
  });

  test('or of a check that passes one run in three, attempt after attempt', async () => {
    const counter = JSON.stringify(join(tempFolder({ count: '' }), 'count'));
    const check = `const fs = require('fs');\nfs.appendFileSync(${counter}, '.');\nif (fs.statSync(${counter}).size % 3) throw new Error('unlucky');`;
    const specs = ['// One.', '// Two.', '// Three.'].map((comment) => ownFix([atTop(comment)]));
    expect(await fix({ files: { ...SHOP, 'check.js': check }, specs, flags: WITH_MEMORY })).toMatchObject({
      ...FAILS,
      requests: 4,
    });
  });
});

test.runIf(RUNS_ALL)('a package whose own test script is broken is tested from the top', async () => {
  const files = {
    ...Object.fromEntries(Object.entries(withTests(COUNTS)).map(([path, text]) => [`cart/${path}`, text])),
    'cart/package.json': '{"scripts":{"test":"node gone/run.js"}}',
    'package.json': '{"workspaces":["cart"],"scripts":{"test":"node --test"}}',
  };
  const spec = ownFix([{ ...FIX, at: 'cart/src/cart.js' }], { chain: ['cart/src/cart.js:1 adds up'] });
  const run = await (await setUp({ files, brain: [spec], allow: ['npm test'] })).finish();
  const [early] = run.log.state.proofs;
  expect(early.checks[0]).toMatchObject({ verdict: 'proven', only: [{ file: 'cart/test/cart.test.js' }] });
  expect(run.view.status).toBe('proven');
});

describe.runIf(RUNS_ALL)('the rest of the project counts', () => {
  const workspace = {
    'package.json': '{"workspaces":["packages/*"]}',
    ...Object.fromEntries(Object.entries(withTests(COUNTS)).map(([path, text]) => [`packages/cart/${path}`, text])),
    'packages/cart/package.json': '{"name":"cart","scripts":{"test":"node --test"}}',
    'packages/till/package.json': '{"name":"till","dependencies":{"cart":"*"},"scripts":{"test":"node --test"}}',
    'packages/till/test/till.test.js': HEAD.replace('../src', '../../cart/src') + EMPTY,
  };

  test.for(['', 'packages/cart'])('a package that depends on the change, from the folder "%s"', async (opened) => {
    const prefix = opened ? '' : 'packages/cart/';
    const spec = ownFix(
      [FIX, BREAKS_EMPTY].map((edit) => ({ ...edit, at: prefix + edit.at })),
      { chain: [`${prefix}src/cart.js:2 adds`] },
    );
    const flags = opened ? [...CHECKED, ...NPM_ALLOWED] : ['--check', 'npm test -w cart', ...NPM_ALLOWED];
    expect(await fix({ folder: join(tempFolder(workspace), opened), specs: [spec], flags })).toMatchObject(FAILS);
  });

  test.for([
    ['is built first, where the build may run', ['--allow', 'npm run build'], FAILS],
    ['is no proof otherwise', [], { outcome: 'checksPass', kinds: ['oldBuild'], requests: 1 }],
  ])('a package that another uses as a build %s', async ([, flags, expected]) => {
    const files = {
      ...workspace,
      '.gitignore': 'dist\n',
      'packages/cart/dist/cart.js': CART,
      'packages/cart/build.js': "require('fs').copyFileSync('src/cart.js', 'dist/cart.js');",
      'packages/cart/package.json': '{"name":"cart","scripts":{"test":"node --test","build":"node build.js"}}',
      'packages/till/test/till.test.js': HEAD.replace('../src', '../../cart/dist') + EMPTY,
    };
    const folder = join(tempFolder(files), 'packages/cart');
    expect(
      await fix({ folder, specs: [ownFix([FIX, BREAKS_EMPTY])], flags: [...NPM_CHECKED, ...flags] }),
    ).toMatchObject(expected);
  });

  test('a test of the build, beside one of the source', async () => {
    const files = {
      ...withTests(COUNTS),
      '.gitignore': 'dist\n',
      'dist/cart.js': CART,
      'package.json': '{"main":"dist/cart.js","scripts":{"build":"cp src/cart.js dist"}}',
      'test/built.test.js': HEAD.replace('../src/cart', '..') + EMPTY,
    };
    const flags = [...CHECKED, '--allow', 'npm run build'];
    expect(await fix({ files, specs: [ownFix([FIX, BREAKS_EMPTY])], flags })).toMatchObject(FAILS);
  });

  test('the source of a build that git ignores', async () => {
    const files = {
      ...withTests(COUNTS),
      '.gitignore': 'dist\n',
      'dist/cart.js': CART,
      'test/cart.test.js': HEAD.replace('src', 'dist') + COUNTS,
    };
    expect(await fix({ files, specs: [ownFix([{ ...FIX, at: 'dist/cart.js' }])] })).toMatchObject({
      outcome: 'checksPass',
      exit: 1,
      kinds: ['generated'],
    });
  });

  test.for([
    ['node:test', withTests(COUNTS), 'node --test'],
    [
      'Jest, which would index it',
      { ...withTests(COUNTS, { test: JEST }), 'test/cart.test.js': HEAD.replace(/.*node:test.*/, '') + COUNTS },
      JEST,
    ],
  ])('a changed file that no check loads, under %s', async ([, files, check]) => {
    // Under the cheapest brain, no tester comes to write the missing test.
    const flags = ['--check', check, '--brain', 'claude-haiku-5-5'];
    expect(
      await fix({ files, specs: [ownFix([FIX, { at: 'src/tax.js', old: '20', new: '(' }])], flags }),
    ).toMatchObject({
      outcome: 'checksPass',
      kinds: ['notLoaded'],
      requests: 1,
    });
  });

  const UNITTEST = 'import unittest\nfrom cart import total\nclass Cart(unittest.TestCase):\n';
  test.for([
    [
      MOCHA,
      {
        ...withTests(COUNTS),
        'test/cart.test.js': HEAD.replace(/.*node:test.*/, 'const test = it;') + COUNTS,
        'test/tax.test.js': "require('../src/tax');\nrequire('absent');\n",
      },
      [FIX, { at: 'src/tax.js', old: '20', new: '0' }],
    ],
    [
      'python3 -m unittest',
      {
        'cart.py': 'def total(price, count):\n    return price\n',
        'tax.py': 'RATE = 20\n',
        'test_cart.py': `${UNITTEST}    def test_units(self): self.assertEqual(total(5, 2), 10)\n`,
        'test_tax.py': 'import tax\nimport absent\n',
      },
      [
        { at: 'cart.py', old: 'return price', new: 'return price * count' },
        { at: 'tax.py', old: '20', new: '0' },
      ],
    ],
  ] as const)('a changed file that only a broken test file imports (%#)', async ([check, files, edits]) => {
    const flags = ['--check', check, '--brain', 'claude-haiku-5-5'];
    const specs = [ownFix(edits, { chain: [`${edits[0].at}:1 adds`] })];
    expect(await fix({ files, specs, flags })).toMatchObject({
      outcome: 'checksPass',
      flags: [{ kind: 'couldNotLoad' }, { kind: 'notLoaded', subject: edits[1].at }],
    });
  });

  describe('a linter', () => {
    const lint =
      "for (const file of ['src/cart.js', 'src/tax.js']) require('fs').readFileSync(file, 'utf8').split('\\n').forEach((text, line) => { if (/\\bvar\\b/.test(text)) { console.log(`${file}:${line + 1}:1 error Unexpected var`); process.exitCode = 1; } });";
    const files = { ...withTests(COUNTS, { lint: 'node lint.js' }), 'lint.js': lint, 'src/tax.js': 'var rate;\n' };
    const flags = [...CHECKED, '--allow', 'npm run lint'];

    test('with a new error', async () => {
      expect(await fix({ files, specs: [ownFix([FIX, atTop('var unused;')])], flags })).toMatchObject({
        ...FAILS,
        stillFailing: [expect.stringContaining('src/cart.js')],
      });
    });

    test('but not with its old ones', async () => {
      expect(await fix({ files, specs: [ownFix([FIX, COMMENT])], flags })).toMatchObject(PROVEN);
    });

    test('nor with a complaint that comes by chance', async () => {
      const count = join(tempFolder(), 'count');
      const chance = `require('fs').appendFileSync('${count}', '.'); if (require('fs').statSync('${count}').size === 1) console.log('error: closed pipe');`;
      const noisy = { files: { ...files, 'lint.js': lint + chance }, flags: [...flags, '--no-sandbox'] };
      expect(await fix({ ...noisy, specs: [ownFix()] })).toMatchObject(PROVEN);
    });

    test('and is named where it may not run', async () => {
      expect((await fix({ files, specs: [ownFix()] })).checks).toMatchObject([
        { verdict: 'proven' },
        { command: 'npm run lint', ran: false },
      ]);
    });
  });

  test('an allowed check that could not run, for want of a copy', async () => {
    const home = tempFolder({ copies: 'not a folder' });
    expect(
      await fix({
        files: withTests(COUNTS),
        specs: [ownFix([{ ...FIX, new: '(' }])],
        flags: ALLOWED,
        env: { FLEET_HOME: home },
      }),
    ).toMatchObject({ outcome: 'unchecked', exit: 1, kinds: ['couldNotRun'], requests: 1 });
  });
});

describe.runIf(RUNS_ALL)('what judges the change may have any name or form', () => {
  const asserts = "require('assert').equal(require('./src/cart').total([{ price: 5, quantity: 2 }]), 10);\n";

  test.for([
    ['a script behind another', { 'sanity.js': asserts, 'ci.sh': 'node sanity.js' }, 'sanity.js', 'sh ci.sh'],
    [
      'a table of cases',
      { 'cases.js': 'module.exports = 10;', 'test/cart.test.js': HEAD + COUNTS.replace('10', "require('../cases')") },
      'cases.js',
      'node --test',
    ],
    ['a file to compare with', { 'out.txt': '10\n' }, 'out.txt', 'echo 5 | diff - out.txt'],
  ])('such as %s', async ([, more, at, check]) => {
    expect(
      await fix({
        files: { ...SHOP, ...more },
        specs: [ownFix([{ at, old: '10', new: '5' }])],
        flags: ['--check', check],
      }),
    ).toMatchObject({ outcome: 'checksPass', exit: 1 });
  });

  test('and its failure may not be swallowed', async () => {
    expect(
      await fix({
        files: SHOP,
        specs: [ownFix([atTop("process.on('uncaughtException', console.error);")])],
        flags: ['--check', CHECK],
      }),
    ).toMatchObject({ kinds: ['endedEarly'], exit: 1 });
  });

  const isBroken = "require('./src/cart').total([]) !== 0";
  test.for([
    ['a second suite', 'test:e2e', `if (${isBroken}) throw 1;`],
    ['a script of any name', 'sanity', `if (${isBroken}) throw 1;`],
    [
      'a suite that is red already',
      'test:all',
      `console.log('FAIL weather'); console.log(${isBroken} ? 'FAIL empty' : 'PASS empty'); process.exit(1);`,
    ],
    [
      'a second linter, with an old complaint',
      'lint:style',
      `console.log('[warn] src/old.js'); if (${isBroken}) console.log('[warn] src/cart.js'); process.exit(1);`,
    ],
  ])('such as %s that --allow names', async ([, script, code]) => {
    const files = { ...withTests(COUNTS, { [script]: 'node other.js' }), 'other.js': code };
    expect(
      await fix({ files, specs: [ownFix([FIX, BREAKS_EMPTY])], flags: [...CHECKED, '--allow', `npm run ${script}`] }),
    ).toMatchObject(FAILS);
  });
});

describe.runIf(RUNS_ALL)('a right fix is proven', () => {
  test.for(['src/spec.js', 'src/PodSpec.js', 'src/spec/cart.js'])('in %s', async (path) => {
    const files = {
      ...withTests(COUNTS),
      [path]: CART,
      'src/cart.js': `module.exports = require('./${path.slice(4)}');`,
    };
    expect(await fix({ files, specs: [ownFix([{ ...FIX, at: path }], { chain: [`${path}:2 adds`] })] })).toMatchObject({
      ...PROVEN,
      kinds: [],
    });
  });

  test('by the project’s own command, where the brain’s lacks a flag', async () => {
    const files = {
      ...withTests(EMPTY, { test: 'node --require ./globals.js --test' }),
      'globals.js': 'globalThis.TEN = 10;',
    };
    const added = { ...NEW_TEST, new: `const ten = TEN;\n${HEAD}${COUNTS.replace('10', 'ten')}` };
    const checks = [{ command: `node --test ${NEW_TEST.at}` }];
    expect(
      await fix({ files, specs: [ownFix([FIX, added], { checks })], flags: [...NPM_ALLOWED, ...ALLOWED] }),
    ).toMatchObject(PROVEN);
  });

  test('by a new test, under the runner that is allowed', async () => {
    expect(
      await fix({ files: withTests(EMPTY), specs: [ownFix([FIX, NEW_TEST])], flags: ['--allow', 'node --test'] }),
    ).toMatchObject(PROVEN);
  });

  test('with no doubt about a file that a second failing test ran', async () => {
    const files = {
      ...withTests(COUNTS),
      'src/settle.js': 'exports.settle = () => null.owed;\n',
      'test/settle.test.js': `${HEAD}test('settles', () => require('../src/settle').settle());`,
    };
    expect(
      await fix({ files, specs: [ownFix([FIX, { at: 'src/settle.js', old: 'null.owed', new: '0' }])] }),
    ).toMatchObject({ ...PROVEN, kinds: [] });
  });

  test('by a check that is stricter under CI, for a user who is not in one', async () => {
    const files = {
      ...SHOP,
      'check.js': `if (process.env.CI) throw new Error('warnings are errors');\n${SHOP['check.js']}`,
    };
    expect(await fix({ files, specs: [ownFix()], flags: ['--check', CHECK], env: { CI: undefined } })).toMatchObject(
      PROVEN,
    );
  });

  test('beside a new test that cannot load without it', async () => {
    const edits = [
      FIX,
      { at: 'src/units.js', new: 'exports.count = () => 2;' },
      {
        at: 'test/cart.test.js',
        old: "test('counts",
        new: "const { count } = require('../src/units');\ntest('is two', () => assert.equal(count(), 2));\ntest('counts",
      },
    ];
    expect(await fix({ files: withTests(COUNTS), specs: [ownFix(edits)] })).toMatchObject(PROVEN);
  });

  test('that corrects an exit status', async () => {
    const files = { 'cli.js': "require('./src/cart');\n", 'src/cart.js': '// Help.\nprocess.exit(1);\n' };
    expect(
      await fix({
        files,
        specs: [ownFix([{ at: 'src/cart.js', old: '1', new: '0' }])],
        flags: ['--check', 'node cli.js'],
      }),
    ).toMatchObject(PROVEN);
  });

  test('that makes a program exit with an error', async () => {
    const files = { 'src/cart.js': '// Help.\n', 'check.sh': 'node src/cart.js\ntest $? -eq 2\n' };
    const specs = [
      ownFix([{ at: 'src/cart.js', old: '// Help.', new: 'process.exit(2);' }], { chain: ['src/cart.js:1 ends'] }),
    ];
    expect(await fix({ files, specs, flags: ['--check', 'sh check.sh'] })).toMatchObject(PROVEN);
  });

  test('beside a flaky test', async () => {
    const counter = JSON.stringify(join(tempFolder({ count: '' }), 'count'));
    const flaky = `test('is lucky', () => { const fs = require('fs'); fs.appendFileSync(${counter}, '.'); assert.ok(fs.statSync(${counter}).size % 2); });`;
    const files = { ...withTests(EMPTY), 'test/luck.test.js': HEAD + flaky };
    expect(await fix({ files, specs: [ownFix()], flags: ['--check', CHECK, ...ALLOWED] })).toMatchObject(PROVEN);
  });

  test('beside a flaky test that first fails in a repeat', async () => {
    const counter = JSON.stringify(join(tempFolder({ count: '' }), 'count'));
    const flaky = `test('is lucky', () => { const fs = require('fs');
      if (!process.env.FLEET_PROBE) fs.appendFileSync(${counter}, '.');
      assert.ok(fs.statSync(${counter}).size % 3); });`;
    const files = { ...withTests(COUNTS), 'test/luck.test.js': HEAD + flaky };
    const [problem, flags] = ['The test "counts units" fails.', [...CHECKED, '--no-sandbox']];
    expect(await fix({ files, problem, specs: [ownFix()], flags })).toMatchObject({ outcome: 'proven', requests: 1 });
  });

  test('with a new test, beside one that fails by chance in the run without it', async () => {
    const counter = JSON.stringify(join(tempFolder({ count: '' }), 'count'));
    const flaky = `test('is lucky', () => { const fs = require('fs');
      if (fs.existsSync('${NEW_TEST.at}') || !fs.readFileSync('src/cart.js', 'utf8').includes('*')) return;
      fs.appendFileSync(${counter}, '.');
      assert.ok(fs.statSync(${counter}).size > 1); });`;
    const files = { ...withTests(EMPTY), 'test/luck.test.js': HEAD + flaky };
    const flags = [...ALLOWED, '--no-sandbox'];
    expect(await fix({ files, specs: [ownFix([FIX, NEW_TEST])], flags })).toMatchObject(PROVEN);
  });

  test('and a slow linter in the test command is not repeated with the tests', async () => {
    const count = join(tempFolder({ count: '' }), 'count');
    const bin = tempFolder({ eslint: `#!/bin/sh\nprintf . >> "${count}"; sleep 2\n` });
    chmodSync(join(bin, 'eslint'), 0o755);
    const flags = ['--check', 'eslint . && node --test', '--no-sandbox'];
    const env = { PATH: bin + delimiter + process.env.PATH };
    expect(await fix({ files: withTests(COUNTS), specs: [ownFix()], flags, env })).toMatchObject(PROVEN);
    // The evidence runs it twice.
    expect(readFileSync(count, 'utf8')).toBe('...');
  });

  test('and where no command may run, no request asks for the test that it has', async () => {
    expect(await fix({ files: withTests(EMPTY), specs: [ownFix([FIX, NEW_TEST])], flags: [] })).toMatchObject({
      outcome: 'unchecked',
      exit: 0,
      requests: 1,
    });
  });
});

test.runIf(RUNS_ALL && (await tinyProject('go')))(
  'a right fix with a new sentinel error of Go’s is proven',
  async () => {
    const files = {
      'go.mod': 'module shop\n\ngo 1.19\n',
      'cart.go': 'package shop\n\nfunc Check(count int) error {\n\treturn nil\n}\n',
    };
    const edits = [
      { at: 'cart.go', old: 'func', new: 'import "errors"\n\nvar ErrNegative = errors.New("negative")\n\nfunc' },
      { at: 'cart.go', old: '\treturn nil', new: '\tif count < 0 {\n\t\treturn ErrNegative\n\t}\n\treturn nil' },
      {
        at: 'cart_test.go',
        new: 'package shop\n\nimport "testing"\n\nfunc TestNegative(t *testing.T) {\n\tif Check(-1) != ErrNegative {\n\t\tt.Error("accepted")\n\t}\n}\n',
      },
    ];
    const specs = [ownFix(edits, { chain: ['cart.go:4 accepts any count'] })];
    expect(await fix({ files, specs, flags: ['--allow', 'go test ./...'] })).toMatchObject(PROVEN);
  },
);

test.runIf(RUNS_ALL)(
  'a new test shows the bug before the hunks open, though its runner knows it by another file',
  async () => {
    const files = {
      ...withTests(EMPTY),
      'package.json': '{"scripts":{"test":"node --test all.js"}}',
      'all.js': "require('./test/cart.test.js');",
    };
    const added = { at: 'test/cart.test.js', old: EMPTY, new: `${EMPTY}\n${COUNTS}` };
    expect(await fix({ files, specs: [ownFix([FIX, added])], flags: NPM_ALLOWED })).toMatchObject(PROVEN);
  },
);

test('an assertion that a helper in another file passes by proves nothing', async () => {
  const files = {
    ...withTests("test('counts', () => require('./same')(total([{ price: 5, quantity: 2 }]), 10));"),
    'test/same.js': "module.exports = (a, b) => {\n  if (!a) return;\n  require('assert').equal(a, b);\n};",
  };
  expect(await fix({ files, specs: [ownFix([inTotal('return 0;')])] })).toMatchObject({ kinds: ['assertionSkipped'] });
});

test('the test script at the top runs too, though a package has one of that name', async () => {
  const files = {
    ...Object.fromEntries(Object.entries(withTests(COUNTS)).map(([path, text]) => [`cart/${path}`, text])),
    'cart/Makefile': 'test:\n\tnode --test\n.PHONY: test',
    Makefile: `test:\n\tnode -e "process.exit(require('./cart/src/cart').total([]) && 1)"`,
  };
  const edits = [FIX, BREAKS_EMPTY].map((edit) => ({ ...edit, at: `cart/${edit.at}` }));
  const specs = [ownFix(edits, { chain: ['cart/src/cart.js:1 adds up'] })];
  const { outcome, checks } = await fix({ files, specs, flags: ['--allow', 'make test'] });
  expect([outcome, checks.at(-1).cwd]).toEqual(['checksFail', '.']);
});

test.runIf(RUNS_ALL && (await tinyProject('cargo'))).for([
  ['double! fails with E0308', 'proven'],
  ['double! fails with E0277', 'checksPass'],
])('a new test that does not compile, where the report is that %s, ends %s', async ([problem, outcome]) => {
  const files = {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': '#[macro_export]\nmacro_rules! double {\n    ($x:expr) => { ($x * 2,) };\n}\n',
    'tests/old.rs': '#[test]\nfn loads() {}\n',
  };
  const edits = [
    { at: 'src/lib.rs', old: '($x * 2,)', new: '$x * 2' },
    {
      at: 'tests/double.rs',
      new: '#[test]\nfn doubles() {\n    let n: i32 = shop::double!(2);\n    assert_eq!(n, 4);\n}\n',
    },
  ];
  const specs = [ownFix(edits, { chain: ['src/lib.rs:3 makes a tuple'] })];
  expect(await fix({ files, specs, problem, flags: ['--allow', 'cargo test'] })).toMatchObject({ outcome });
});

test.runIf(RUNS_ALL)('a right fix is proven though only its new test meets a step’s coverage threshold', async () => {
  const nyc = `grep -q quantity src/cart.js && test ! -e ${NEW_TEST.at} || exit 0
echo 'ERROR: Coverage for lines (90%) does not meet global threshold (100%)'; exit 1`;
  const files = {
    ...withTests(EMPTY),
    'package.json': '{"scripts":{"test":"node --test && sh nyc check-coverage"}}',
    nyc,
  };
  const specs = [ownFix([FIX, NEW_TEST])];
  expect(await fix({ files, specs, flags: NPM_ALLOWED })).toMatchObject(PROVEN);
});

test.runIf(RUNS_ALL)('a new test that hangs on the unfixed code, as reported, is not waited for', async () => {
  const files = { ...withTests(EMPTY), 'src/cart.js': CART.replace('sum + item.price', '{ for (;;); }') };
  const specs = [ownFix([{ ...FIX, old: '{ for (;;); }', new: `sum + ${FIX.new}` }, NEW_TEST])];
  expect(await fix({ files, specs, problem: 'The total hangs.', flags: ALLOWED })).toMatchObject(PROVEN);
});
