import { balancesOf } from './balances.js';
import { overBudget } from './budget.js';
import { cashFor } from './cash.js';
import { parseExpenses } from './expenses.js';
import { instalmentsOf } from './instalments.js';
import { formatAmount, parseAmount, totalOf } from './money.js';
import { settle } from './settle.js';
import { spendingOf } from './spending.js';
import { statementOf } from './statement.js';

const paymentsIn = (text) => settle(balancesOf(parseExpenses(text)));

/** The total of a trip and who pays whom, a line each. */
export function report(text) {
  return [
    `The trip cost ${formatAmount(totalOf(parseExpenses(text)))}`,
    ...paymentsIn(text).map(({ from, to, dollars }) => `${from} pays ${to} ${formatAmount(dollars)}`),
  ];
}

export function cash(text) {
  return paymentsIn(text).map((payment) => {
    const pieces = cashFor(payment).map(({ name, count }) => `${name} x${count}`);
    return `${payment.from} hands ${payment.to} ${formatAmount(payment.dollars)}: ${pieces.join(', ')}`;
  });
}

export function spending(text) {
  const things = spendingOf(parseExpenses(text));
  return things.map(({ what, dollars, percent }) => `${formatAmount(dollars)} (${percent}%) on ${what}`);
}

export function statement(text, name) {
  return statementOf(name, parseExpenses(text)).map(({ what, dollars, dollarsSoFar }) => {
    return `${what}: ${formatAmount(dollars)}, leaving ${formatAmount(dollarsSoFar)}`;
  });
}

export function weekly(text, limit) {
  return paymentsIn(text).flatMap(({ from, to, ...payment }) => {
    const instalments = instalmentsOf(payment, parseAmount(limit));
    return instalments.map(({ week, dollars }) => `Week ${week}: ${from} pays ${to} ${formatAmount(dollars)}`);
  });
}

export function budget(text, limit) {
  const dollarsEach = parseAmount(limit);
  const excesses = overBudget(parseExpenses(text), dollarsEach);
  return excesses.map(({ name, dollars }) => `${name} is ${formatAmount(dollars)} over`);
}
