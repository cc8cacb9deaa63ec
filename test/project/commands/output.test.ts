import { describe, expect, it } from 'vitest';
import { Output } from '../../../src/project/commands/output';
import { maskSecrets } from '../../../src/project/secrets';
import { failedTests } from '../../../src/runners/failed-tests';
import { tempFolder } from '../../support/folders';
import { syncedCopyOf } from '../copy/support';

function bounded(text) {
  const output = new Output();
  for (let at = 0; at < text.length; at += 777) output.write(text.slice(at, at + 777));
  return output.text((plain) => maskSecrets(plain, ['open-sesame']));
}

const times = (count, write) => Array.from({ length: count }, (_, n) => `${write(n)}\n`).join('');
const filler = times(8000, (n) => `ok ${n} - says FAILED when the input is not ok, as it should`);
const amid = (middle) => filler + middle + filler;

it.each([1, 200])('keeps %i failures from the middle of a real run of 900 tests', async (count) => {
  const suite = `const { describe, it } = require('node:test');
    for (let s = 0; s < 900; s += 30) describe('suite ' + s, () => {
      for (let n = s; n < s + 30; n++) it('case ' + n, () => { if (n >= 400 && n < 400 + ${count}) throw Error('why ' + n) });
    });`;
  const { run } = await syncedCopyOf(tempFolder({ 'a.test.js': suite }));
  const { output } = await run('node --test --test-reporter=tap');
  expect(failedTests(output)).toEqual(Array.from({ length: count }, (_, n) => `case ${400 + n}`));
  expect(output).toMatch(/^TAP version[^]+lines left out[^]+why 400[^]+# tests 900/);
});

describe('failures in the middle', () => {
  const steps = times(9, (depth) => `${' '.repeat(7 + 2 * depth)}level ${depth}`);
  it.each(
    Object.entries({
      "Node's reporter": (n) => `test at a.js:1:1\n✖ case ${n} (1.5ms)\n  Error`,
      Vitest: (n) => `\x1b[41m FAIL \x1b[0m a.test.ts > case ${n}`,
      Jest: (n) => `  ● suite › case ${n}\r`,
      Mocha: (n) => `  ${n}) suite\n${steps}${' '.repeat(25)}case ${n}:`,
      pytest: (n) => `${n % 2 ? 'FAILED' : 'ERROR'} my tests/test_a.py::test_${n} - assert 0`,
      unittest: (n) => `${n % 2 ? 'FAIL' : 'ERROR'}: test_${n} (shop.Cart)`,
      Go: (n) => `    --- FAIL: TestCart/${n} (0.00s)`,
      Cargo: (n) => `test cart::case_${n} ... FAILED`,
      Maven: (n) => `[ERROR] shop.CartTest.case${n} -- Time elapsed: 0.1 s <<< ERROR!`,
      Gradle: (n) => `CartTest > case${n}() FAILED`,
      RSpec: (n) => `rspec ./cart_spec.rb:${n} # case ${n}`,
      PHPUnit: (n) => `${n}) CartTest::testCase${n}`,
      dotnet: (n) => `  Failed Shop.Cart.Case${n} [3 ms]`,
    }),
  )('are all named for %s', (_, failure) => {
    const whole = amid(times(200, (n) => `${failure(n)}\n${times(30, () => 'some detail of what went wrong')}`));
    expect(failedTests(whole)).toHaveLength(200);
    expect(failedTests(bounded(whole))).toEqual(failedTests(whole));
  });

  it('keep their details up to the next test that passed, with secrets masked and the rest counted', () => {
    const failure = `not ok 1 - a\n${times(20, (n) => `  detail ${n} open-sesame`)}`;
    const output = bounded(amid(failure));
    expect(output).toContain(`left out …]\n${failure.replaceAll('open-sesame', '[secret]')}[… `);
    const omitted = [...output.matchAll(/(\d+) lines left out/g)].map((match) => Number(match[1]) - 1);
    expect(output.split('\n').length + omitted[0] + omitted[1]).toBe(amid(failure).split('\n').length);
  });

  it('stay bounded, and are not crowded out by a log that cries failure', () => {
    const output = bounded(amid(`${times(100_000, (n) => `FAILED to connect, attempt ${n}`)}not ok 1 - real\n`));
    expect(failedTests(output)).toEqual(['real']);
    expect(output.length).toBeLessThan(250_000);
  });
});
