import { largestFirst, totalOf } from './money.js';
import { sharesOf } from './shares.js';

/** Those whose shares come to more than the limit, and by how much. */
export function overBudget(expenses, dollarsEach) {
  const shares = expenses.flatMap(sharesOf);
  const excesses = [...new Set(shares.map(({ name }) => name))].map((name) => {
    const dollarsUsed = totalOf(shares.filter((share) => share.name === name));
    return { name, dollars: dollarsUsed - dollarsEach };
  });
  return largestFirst(excesses.filter(({ dollars }) => dollars > 0));
}
