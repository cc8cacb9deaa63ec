// The shop with a suite of its own.
import { proofOf } from './fleet';
import { SHOP } from './shop';

export const HEAD =
  "const assert = require('node:assert');\nconst { test } = require('node:test');\nconst { total } = require('../src/cart');\n";
export const COUNTS = "test('counts units', () => assert.equal(total([{ price: 5, quantity: 2 }]), 10));\n";
export const EMPTY = "test('an empty cart is free', () => assert.equal(total([]), 0));\n";
export const UNRELATED = "test('knows the weather', () => assert.fail('no forecast'));\n";
export const NEW_TEST = { at: 'test/units.test.js', new: HEAD + COUNTS };
export const BREAKS_EMPTY = { at: 'src/cart.js', old: 'items.reduce', new: '!items.length || items.reduce' };

export const withTests = (tests, scripts = {}) => ({
  ...SHOP,
  'test/cart.test.js': HEAD + tests,
  'package.json': JSON.stringify({ scripts: { test: 'node --test', ...scripts } }),
});

export const flagsOf = (run) => proofOf(run).flags.map(({ kind }) => kind);
