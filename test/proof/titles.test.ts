import { expect, test } from 'vitest';
import { livesOn, withTitlesOf } from '../../src/proof/verdict/titles';

const runOf = (names) => ({ results: names.map((name) => ({ kind: 'test', file: 'a.py', name, status: 'passed' })) });
const files = [{ path: 'cart.py', removedText: "uk = 'GPB'", fixLines: [{ text: "uk, fr = 'GBP', 'EUR'" }] }];

test.for([
  [
    ['rate[de-19]', 'rate[uk-2]'],
    ['rate[de-19]', 'rate[uk-20]'],
    ['rate[de-19]', 'rate[uk-2]'],
  ],
  [['uk pays in GPB'], ['uk pays in GBP'], ['uk pays in GPB']],
  [
    ['t[args0-5]', 't[args1-0]'],
    ['t[args0-10]', 't[args1-5]', 't[args2-0]'],
    ['t[args0-10]', 't[args0-5]', 't[args1-0]'],
  ],
  [['in /tmp/a1b2c3'], ['in /tmp/7x8y9z'], ['in /tmp/a1b2c3']],
  [['rate[uk-2]'], ['rate[fr-20]'], ['rate[fr-20]']],
  [['adds'], ['rounds'], ['rounds']],
])('after %j, %j are known as %j', ([old, now, expected]) => {
  expect(withTitlesOf(runOf(old), runOf(now), files).results.map(({ name }) => name)).toEqual(expected);
});

test('a new test that is run alone is not taken for one that was left out', () => {
  const alone = { ...runOf(['case 2']), scope: [{ file: 'a.py', name: 'case 2' }] };
  expect(withTitlesOf(runOf(['case 1']), alone, files)).toEqual(alone);
});

test.for([
  [['of 2', 'of 1'], ['of 4', 'of 1'], 'of 4'],
  [['t[args0-2]', 't[args1-1]'], ['t[args2-2]', 't[args1-1]'], 't[args0-2]'],
  [['rate is 2', 'adds'], ['rate is 20', 'adds'], 'rate is 2'],
])('where the first of %j failed, the first of %j is known as %j', ([old, now, expected]) => {
  const original = runOf(old);
  original.results[0].status = 'failed';
  expect(withTitlesOf(original, runOf(now), files).results[0].name).toBe(expected);
});

test.for([
  ['has 3f2a-91bc', 'has c7d0-4e8a', false, true],
  ['has 3f2a-91bc', 'has c7d0-4e8a', true, false],
] as const)(
  'in an edited file, %j and %j (lines taken out: %s) are one test: %s',
  ([old, now, rewritesTests, isSame]) => {
    const edited = [{ path: 'a.py', rewritesTests, removedText: '', fixLines: [] }];
    expect(withTitlesOf(runOf([old]), runOf([now]), edited).results[0].name).toBe(isSame ? old : now);
  },
);

test.for([
  ['total > adds', true],
  ['adds[5-1]', true],
  ['total > never adds', false],
  ['tax > adds', false],
] as const)('a test named adds lives on as %j: %s', ([name, expected]) => {
  const original = runOf(['adds', 'tax > adds']);
  expect(livesOn(original.results[0], original, runOf([name]))).toBe(expected);
});
