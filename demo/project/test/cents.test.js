import assert from 'node:assert/strict';
import { test } from 'node:test';
import { balancesOf } from '../src/balances.js';
import { overBudget } from '../src/budget.js';
import { cashFor } from '../src/cash.js';
import { parseExpenses } from '../src/expenses.js';
import { instalmentsOf } from '../src/instalments.js';
import { settle } from '../src/settle.js';
import { spendingOf } from '../src/spending.js';
import { statementOf } from '../src/statement.js';

test('every module takes and gives whole cents', () => {
  const expenses = parseExpenses('Ana paid 8.70 +15% for lunch: Ana x2, Bo');
  assert.deepEqual(balancesOf(expenses)[0], { name: 'Ana', cents: 333 });
  assert.equal(expenses[0].cents, 1001);
  assert.deepEqual(settle(balancesOf(expenses)), [{ from: 'Bo', to: 'Ana', cents: 333 }]);
  assert.deepEqual(statementOf('Ana', expenses)[1], { what: 'share of lunch', cents: -668, centsSoFar: 333 });
  assert.deepEqual(spendingOf(expenses), [{ what: 'lunch', cents: 1001, percent: 100 }]);
  assert.deepEqual(overBudget(expenses, 500), [{ name: 'Ana', cents: 168 }]);
  assert.equal(parseExpenses('Bo paid €2.10 for tea: Bo')[0].cents, 227);
  assert.deepEqual(instalmentsOf({ cents: 90 }, 30).at(-1), { week: 3, cents: 30 });
  assert.deepEqual(cashFor({ cents: 30 }).at(-1), { name: 'nickel', count: 1 });
});
