import { execFileSync } from 'node:child_process';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { evidenceSchema } from '../../src/schemas/evidence';
import { tempFolder, writeFiles } from '../support/folders';
import { gather, ranked } from './gathering';

const CART = `export function addItem(cart, item) {
  cart.items.push(item);
}

export function applyCoupon(cart, coupon) {
  return cart.total - coupon.amount;
}

// 计算运费
export function fee(cart) {
  return cart.weight * 2;
}
`;
const SHOP = { 'src/cart.js': CART, 'src/users.js': 'export function login(name) {\n  return open(name);\n}\n' };
const CRASH =
  "TypeError: Cannot read properties of null (reading 'amount')\n    at applyCoupon (/srv/src/cart.js:6:30)";

function checkGiving(result) {
  const run = vi.fn(async () => ({ ending: 'exited', exitCode: 1, output: '', seconds: 0.1, results: [], ...result }));
  return { command: 'make check', copyRoots: [], run, observe: run };
}

describe('with no command', () => {
  test.each([
    ['prose', 'Coupons are applied twice'],
    ['Chinese around an identifier', '调用applyCoupon之后，总价变成负数'],
  ])('a report in %s finds its function', async (_kind, problem) => {
    const evidence = await gather(tempFolder(SHOP), { problem });
    expect(evidenceSchema.safeParse(evidence).success).toBe(true);
    expect(ranked(evidence)[0]).toBe('src/cart.js:5-7');
    expect(evidence.text.startsWith(problem)).toBe(true);
  });

  test('a Chinese report finds a Chinese comment', async () => {
    expect(ranked(await gather(tempFolder(SHOP), { problem: '运费不对' }))[0]).toBe('src/cart.js:10-12');
  });

  test('a language with no grammar is ranked by its paragraphs', async () => {
    const folder = tempFolder({ 'Cart.kt': 'fun add(a: Int) {\n  push(a)\n}\n\nfun refund(a: Int) {\n  pay(a)\n}\n' });
    expect(ranked(await gather(folder, { problem: 'refunds pay too much' }))[0]).toBe('Cart.kt:5-7');
  });

  test('CRLF, a byte order mark and colour codes change nothing', async () => {
    const clean = await gather(tempFolder(SHOP), { trace: CRASH });
    const folder = tempFolder({ ...SHOP, 'src/cart.js': `\ufeff${CART.replaceAll('\n', '\r\n')}` });
    expect(await gather(folder, { trace: `\x1b[31m${CRASH.replace('\n', '\r\n')}\x1b[0m` })).toEqual(clean);
  });

  test.each(['trace', 'problem'])('a crash given as the %s brings the numbered source of its origin', async (key) => {
    const evidence = await gather(tempFolder(SHOP), { [key]: CRASH });
    expect(evidence.origin).toEqual({ file: 'src/cart.js', line: 6 });
    expect(evidence.excerpts).toEqual([{ file: 'src/cart.js', startLine: 5, endLine: 7 }]);
    expect(evidence.text).toContain('6   return cart.total - coupon.amount;');
  });

  test('a trace from another version says so', async () => {
    const { text } = await gather(tempFolder(SHOP), { trace: CRASH.replace('applyCoupon', 'redeemVoucher') });
    expect(text).toContain('another version');
  });

  test('unsaved typing is searched', async () => {
    const folder = tempFolder(SHOP);
    const typed = new Map([[join(folder, 'src/users.js'), Buffer.from('function logout() {\n  close();\n}\n')]]);
    const buffers = { encodingOf: async () => undefined, unsaved: async () => typed };
    expect(ranked(await gather(folder, { problem: 'logout hangs', buffers }))).toEqual(['src/users.js:1-3']);
  });

  test('with nothing to go on, the brain gets a map', async () => {
    const { text, index } = await gather(tempFolder({ ...SHOP, 'server.key': 'x' }), {
      problem: 'Everything feels sluggish',
    });
    expect(index).toEqual([]);
    expect(text).toBe('Everything feels sluggish\n\nFiles:\nsrc/cart.js\nsrc/users.js');
  });

  test('secret files stay out, whatever points at them', async () => {
    const folder = tempFolder({ ...SHOP, 'prod.env': 'COUPON=hunter2hunter2\n', 'secrets.yml': 'coupon: hunter2\n' });
    const places = [{ file: 'prod.env', line: 1 }];
    const evidence = await gather(folder, { problem: 'the coupon in secrets.yml:1 is wrong', places });
    expect(JSON.stringify(evidence)).not.toMatch(/hunter2|prod\.env/);
  });

  test("the editor's places, notes and diagnostics are passed on, bounded", async () => {
    const evidence = await gather(tempFolder(SHOP), {
      places: [{ file: 'src/cart.js', line: 11 }],
      notes: [{ title: 'Locals', text: `cart = null\n${'x = 1\n'.repeat(10_000)}` }],
      diagnostics: (files) => files.map((file) => ({ file, line: 11, message: 'weight is possibly null' })),
    });
    expect(ranked(evidence)[0]).toBe('src/cart.js:10-12');
    expect(evidence.text).toContain('Locals\ncart = null');
    expect(evidence.text).toContain('src/cart.js:11 weight is possibly null');
    expect(evidence.text.length).toBeLessThan(4000);
  });

  test('a huge log and a minified file give evidence of the usual size', async () => {
    const folder = tempFolder({
      'app.js': Array.from({ length: 20_000 }, (_, n) => `function f${n}(a){return a.b}`).join(''),
    });
    const problem = `${'served a page\n'.repeat(100_000)}TypeError: no b\n    at f7 (/srv/app.js:1:200)`;
    const { text, origin } = await gather(folder, { problem });
    expect(origin).toEqual({ file: 'app.js', line: 1 });
    expect(text).toContain('TypeError: no b');
    expect(text.length).toBeLessThan(4000);
  });

  test('what a compiler or bundler added is no suspect', async () => {
    const bundle = `(function (exports) {
var __read = (this && this.__read) || function (coupon) {
    return coupon.slice();
};
var __copyProps = (to, coupon) => {
  define(to, { get: () => coupon[key], enumerable: true });
};
function _classCallCheck(coupon) { check(coupon); }
function __redeem(coupon) {
  return coupon.amount * 2;
}
})(this);
`;
    const { index, excerpts } = await gather(tempFolder({ 'shop.js': bundle }), { problem: 'coupon exports' });
    expect(ranked({ index, excerpts })).toEqual(['shop.js:9-11']);
  });

  test('far down the list, a one-liner stays only if something singles it out', async () => {
    const long = (n) => `function step${n}(coupon) {\n  use(coupon);\n  use(coupon);\n  return coupon.expiry;\n}\n`;
    const short = 'const isSet = (coupon) => !!coupon;\nconst isCoupon = (a) => !!a;\n';
    const folder = tempFolder({ 'a.js': Array.from({ length: 12 }, (_, n) => long(n)).join('') + short });
    const names = (await gather(folder, { problem: 'coupon expiry' })).index.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['step11', 'isCoupon']));
    expect(names).not.toContain('isSet');
  });

  test('a word that floods the search does not hide a rare one', async () => {
    const common = Array.from({ length: 60 }, (_, n) => [`gen/${n}.js`, 'use(record);\n'.repeat(1000)]);
    const folder = tempFolder({ ...Object.fromEntries(common), ...SHOP });
    expect(ranked(await gather(folder, { problem: 'the record of a coupon is lost' }))[0]).toBe('src/cart.js:5-7');
  });
});

describe('with a command', () => {
  test.each([
    ['passes', { exitCode: 0 }, 'passes'],
    ['cannot start', { ending: 'unstartable' }, 'could not start'],
    ['is slow and cannot be narrowed', { seconds: 60, output: 'wrong total' }, 'wrong total'],
    ['belongs to a runner with no probe', { output: 'test coupon ... FAILED' }, 'test coupon'],
  ])('one that %s is run once', async (_kind, result, expected) => {
    const check = checkGiving(result);
    const evidence = await gather(tempFolder(SHOP), { problem: 'coupons are wrong', check });
    expect(check.run).toHaveBeenCalledOnce();
    expect(evidence.text).toContain(expected);
    expect(ranked(evidence)[0]).toBe('src/cart.js:5-7');
  });

  test('a failure that was both selected and reproduced is said once', async () => {
    const { text } = await gather(tempFolder(SHOP), { trace: CRASH, check: checkGiving({ output: CRASH }) });
    expect(text.match(/TypeError/g)).toHaveLength(1);
  });

  test('of several failures, the one that the user names leads', async () => {
    const output = '--- FAIL: TestLogin (0.00s)\n    denied\n--- FAIL: TestCoupon (0.00s)\n    got 3\n';
    const evidence = await gather(tempFolder(SHOP), { problem: 'Fix TestCoupon', check: checkGiving({ output }) });
    expect(evidence.meant[0]).toBe('TestCoupon');
    expect(evidence.text).toMatch(/got 3[^]*denied/);
  });

  test('a failing test that lives beside the code is shown, and is no suspect', async () => {
    const folder = tempFolder({
      'src/lib.rs': 'fn add(a: u8) -> u8 {\n  a * 2\n}\n\n#[test]\nfn adds() {\n  assert_eq!(add(1), 3);\n}\n',
    });
    const output = "test adds ... FAILED\n---- adds stdout ----\nthread 'adds' panicked at src/lib.rs:7:3:\nno";
    const evidence = await gather(folder, { check: checkGiving({ output }) });
    expect(evidence.text).toContain('assert_eq!(add(1), 3);  <- fails');
    expect(ranked(evidence)[0]).toBe('src/lib.rs:1-3');
    expect(evidence.index.map(({ name }) => name)).not.toContain('adds');
  });
});

describe('recent changes', () => {
  const TWINS =
    'function one(cart) {\n  return cart.total + 1;\n}\n\nfunction two(cart) {\n  return cart.total + 2;\n}\n';
  const problem = 'The total is wrong';

  function repository() {
    const folder = tempFolder({ 'my app/税.js': TWINS });
    const git = (...args) =>
      execFileSync(
        'git',
        ['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', '-c', 'commit.gpgSign=false', ...args],
        { cwd: folder },
      );
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'Begin');
    return { folder, git };
  }

  test('a first commit is none', async () => {
    expect((await gather(repository().folder, { problem })).text).not.toMatch(/Begin|changed/);
  });

  test("uncommitted work lifts its function and is shown, and git's index is left alone", async () => {
    const { folder } = repository();
    writeFiles(folder, { 'my app/税.js': TWINS.replace('+ 2', '- 2') });
    utimesSync(join(folder, 'my app/税.js'), 1, 1);
    const index = readFileSync(join(folder, '.git/index'));
    const evidence = await gather(folder, { problem });
    expect(ranked(evidence)[0]).toBe('my app/税.js:5-7');
    expect(evidence.text).toContain(
      'Uncommitted work changed two\nmy app/税.js:6\n-  return cart.total + 2;\n+  return cart.total - 2;',
    );
    expect(readFileSync(join(folder, '.git/index'))).toEqual(index);
  });

  test('a commit is found after its lines have moved, from a folder inside the repository', async () => {
    const { folder, git } = repository();
    writeFiles(folder, { 'my app/税.js': TWINS.replace('+ 2', '- 2') });
    git('commit', '-qam', 'Subtract');
    writeFiles(folder, { 'my app/税.js': `\n\n\n\n${TWINS.replace('+ 2', '- 2')}` });
    const evidence = await gather(join(folder, 'my app'), { problem });
    expect(ranked(evidence)[0]).toBe('税.js:9-11');
    expect(evidence.text).toMatch(/Commit .*Subtract" changed two/);
    expect(evidence.text).not.toContain('-  return cart.total + 2;');
  });
});

test.for(['@lib/b.js', '@"lib/b.js",', '@lib/b.js里', '@./lib/b.js:2'])(
  'a file that is named as %s is a suspect, whatever its words',
  async (mention) => {
    const folder = tempFolder({
      'lib/a.js': 'function invoiceTotal(invoice) {\n  return invoice.total * 2;\n}\n',
      'lib/b.js': 'function round(amount) {\n  return Math.floor(amount * 100) / 100;\n}\n',
    });
    const { excerpts, index } = await gather(folder, {
      problem: `The invoice total is a cent short, look at ${mention} please.`,
    });
    expect([...excerpts, ...index].map(({ file }) => file)).toContain('lib/b.js');
  },
);

describe('from a report alone, of two functions that match its words alike', () => {
  const pair = (a, b) => ({
    'a.js': `function first(row) {\n  return ${a};\n}\n`,
    'b.js': `function second(row) {\n  return ${b};\n}\n`,
  });
  test.each([
    ['its first line names', pair('row.width', 'row.height'), 'Row height is wrong\n\nThe width is fine.'],
    ['has more branches', pair('row.a + row.b', 'row.a && row.b'), 'A row is lost'],
  ])('the one leads that %s', async (_, files, problem) => {
    const order = ranked(await gather(tempFolder(files), { problem }));
    expect(order).toEqual(['b.js:1-3', 'a.js:1-3']);
  });
});

test('a build that is committed beside its source is not searched', async () => {
  const folder = tempFolder({ ...SHOP, 'dist/coupons.js': SHOP['src/cart.js'] });
  expect(ranked(await gather(folder, { problem: 'coupons are wrong' })).join()).toMatch(/^src\/cart(?!.*dist)/);
});

test('a minified file with no source map is no suspect, and its words lead to the source', async () => {
  const filler = 'function a(b){return b+1};'.repeat(30);
  const folder = tempFolder({
    '.ignore': 'public',
    'public/app-1f3.js': `/*! shop */\n${filler}function t(e){return e.unitPrice*e.quantityOrdered};${filler}\n`,
    'src/cart.js': 'function lineTotal(item) {\n  return item.unitPrice * item.quantityOrdered;\n}\n',
    'src/tax.js': 'function tax(amount) {\n  return amount / 5;\n}\n',
  });
  const trace = `TypeError: e is undefined\n    at t (https://shop.test/app-1f3.js:2:${filler.length + 24})`;
  const evidence = await gather(folder, { trace });
  expect(ranked(evidence)[0]).toBe('src/cart.js:1-3');
  expect(ranked(evidence).join()).not.toContain('public');
  expect(evidence.text).toMatch(/is minified and has no source map[^]*e\.unitPrice/);
});
