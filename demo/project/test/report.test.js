import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { report } from '../src/report.js';

test('two friends halve a bill', () => {
  assert.deepEqual(report('Ana paid 30.00 for lunch: Ana, Bo'), ['The trip cost $30.00', 'Bo pays Ana $15.00']);
});

test('friends who paid alike owe nothing', () => {
  assert.deepEqual(report('Ana paid 8 for tea: Ana, Bo\nBo paid 8 for cake: Ana, Bo'), ['The trip cost $16.00']);
});

test('a weekend is settled to the cent, and the first named take the odd cents', () => {
  const trip = readFileSync(new URL('../trip.txt', import.meta.url), 'utf8');
  assert.deepEqual(report(trip), ['The trip cost $175.79', 'Bo pays Ana $5.13', 'Cy pays Ana $43.17']);
});
