import { expect, test } from 'vitest';
import { Output } from '../../src/project/commands/output';
import { gainOf, isProvenGain, standingOf } from '../../src/proof/verdict/gain';

const pairsOf = (ratios, before = () => '', after = before) =>
  ratios.map((ratio, at) => ({
    before: { amount: ratio, output: before(at) },
    after: { amount: 1, output: after(at) },
  }));

test.for([
  [[9, 9], 'more'],
  [[9, 2, 5], 'gain'],
  [[9, 1.5, 9], 'more'],
  [[1.2, 1.3, 1.2, 1.4, 1.2, 1.2], 'gain'],
  [[1.2, 0.7, 1.2, 1.4, 1.2, 1.2], 'more'],
  [[1.2, 0.7, 1.2, 1.4, 1.2, 1.2, 1.2, 1.2, 1.2], 'gain'],
  [[1.05, 3, 1.05], 'noise'],
])('ratios of %j are %s', ([ratios, standing]) => expect(standingOf(pairsOf(ratios))).toBe(standing));

test('a changed side that fails, or that no probe could measure, has gained nothing', () => {
  const failed = { before: { amount: 5, output: '' }, after: { amount: 0, output: '' } };
  expect(standingOf([failed, failed])).toBe('noise');
});

test.for([
  ['timings', (at) => `sum 42 in ${900 + at}ms, elapsed: 3`, () => 'sum 42 in 4.5 ms, elapsed: 0', 'same'],
  ['a word that never stays the same', (at) => `run ${at} sum 42`, () => 'run 77 sum 42', 'same'],
  ['another result', () => 'sum 42 in 900ms', () => 'sum 41 in 4ms', 'different'],
  ['another size', () => 'wrote 589 bytes', () => 'wrote 4 bytes', 'different'],
  ['a timestamp in JSON', (at) => `{"total":1000,"at":${at}}`, () => '{"total":10,"at":9}', 'different'],
  ['a timing in a table', (at) => `│ 1000 │ 81${at}.5 │\n└──────┴───────┘`, () => '│ 1000 │ 2 │\n└──────┴───┘', 'same'],
  ['fewer results', () => '1 2 3', () => '1 2', 'different'],
  ['nothing but a timing', () => '900ms', () => '4ms', 'none'],
])('output with %s', ([, before, after, results]) => {
  const gain = gainOf('time', { pairs: pairsOf([9, 9, 9], before, after), after: [{ results: [] }] });
  expect(gain).toMatchObject({ results, ratio: 9, isBeyondNoise: true });
  expect(isProvenGain(gain)).toBe(results !== 'different');
});

test('a result in the middle of a long output counts too', () => {
  const printing = (total, milliseconds) => {
    const output = new Output();
    for (let row = 0; row < 6000; row++) output.write(`row ${row}: ${row === 3000 ? total : 7}\n`);
    output.write(`took ${milliseconds} ms\n`);
    const text = output.text((plain) => plain);
    return { amount: milliseconds, output: text, digest: output.digestFor(text) };
  };
  const resultsWith = (total) => {
    const pairs = [900, 910, 920].map((milliseconds) => ({
      before: printing(1000, milliseconds),
      after: printing(total, 9),
    }));
    return gainOf('time', { pairs, after: [{ results: [] }] }).results;
  };
  expect([resultsWith(1000), resultsWith(10)]).toEqual(['same', 'different']);
});
