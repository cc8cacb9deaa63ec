import { sharesOf } from './shares.js';

/** What each person is owed. It is negative for those who owe. */
export function balancesOf(expenses) {
  const balances = new Map();
  const add = (name, dollars) => balances.set(name, (balances.get(name) ?? 0) + dollars);
  for (const expense of expenses) {
    add(expense.payer, expense.dollars);
    for (const share of sharesOf(expense)) add(share.name, -share.dollars);
  }
  return [...balances].map(([name, dollars]) => ({ name, dollars }));
}
