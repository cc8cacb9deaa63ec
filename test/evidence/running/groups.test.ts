import { expect, test } from 'vitest';
import { tempFolder } from '../../support/folders';
import { gather } from '../gathering';

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join('\n');
const FILES = { 'src/a.ts': '\n'.repeat(99), 'src/b.ts': '\n'.repeat(99) };
const TYPE_ERRORS = [
  lines(9, (n) => `src/b.ts(${n},3): error TS2554: Expected 2 arguments, but got ${n % 2}.`),
  lines(30, (n) => `src/a.ts(${n},7): error TS2339: Property 'name' does not exist on type 'User'.`),
  "src/b.ts(50,1): error TS2304: Cannot find name 'rate'.\nFound 40 errors in 2 files.",
].join('\n');

test.for([
  ['plain', TYPE_ERRORS],
  ['with CRLF and colours', TYPE_ERRORS.replaceAll('\n', '\r\n').replaceAll('error ', '\x1b[91merror\x1b[0m ')],
])('forty type errors are three groups, each with its places (%s)', async ([, trace]) => {
  const { sights, text } = await gather(tempFolder(FILES), { trace });
  expect(sights[0].groups.map(({ count }) => count)).toEqual([30, 9, 1]);
  expect(text).toContain("40 failures, by likely cause\n30 × error TS2339: Property 'name' does not exist");
  expect(text).toContain('src/b.ts:1,2,3,4,5,6,7,8,9');
  expect(text.match(/TS2339/g)).toHaveLength(1);
});

test('groups that are too many to list are counted', async () => {
  const trace = lines(25, (n) => `src/a.ts(${n},1): error TS${2300 + n}: Something is wrong.`);
  const { text } = await gather(tempFolder(FILES), { trace });
  expect(text).toMatch(/^25 failures[^]*\n5 more, in smaller groups/m);
});

test('tests that fail at one line of the product are one group, whatever their file', async () => {
  const tests = (count, call) =>
    `const { test } = require('node:test');\nconst shop = require('../shop');\n${lines(count, (n) => `test('${call} ${n}', () => shop.${call}(${n}));`)}\n`;
  const files = {
    'shop.js': 'exports.tax = (n) => n.rate.value;\nexports.total = (n) => n.lines.length;\n',
    'test/a.test.js': tests(2, 'tax'),
    'test/b.test.js': `${tests(2, 'total')}test('mixed', () => shop.tax(0));\n`,
  };
  const { sights } = await gather(tempFolder(files), { command: 'node --test' });
  expect(sights[0].groups).toMatchObject([
    { count: 3, places: [{ file: 'shop.js', line: 1 }] },
    { count: 2, places: [{ file: 'shop.js', line: 2 }] },
  ]);
});
