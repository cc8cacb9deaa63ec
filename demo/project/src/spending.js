import { largestFirst, totalOf } from './money.js';

/** Where the money went, with each thing's percentage of the whole. */
export function spendingOf(expenses) {
  const dollarsInAll = totalOf(expenses);
  const things = [...new Set(expenses.map(({ what }) => what))].map((what) => {
    const dollars = totalOf(expenses.filter((expense) => expense.what === what));
    const percent = Math.round((100 * dollars) / dollarsInAll);
    return { what, dollars, percent };
  });
  return largestFirst(things);
}
