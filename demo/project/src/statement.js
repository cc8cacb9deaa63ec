import { sharesOf } from './shares.js';

/** One person's side of the trip: each thing paid and each share used, with the balance after it. */
export function statementOf(name, expenses) {
  const entries = [];
  let dollarsSoFar = 0;
  function enter(what, dollars) {
    dollarsSoFar += dollars;
    entries.push({ what, dollars, dollarsSoFar });
  }
  for (const expense of expenses) {
    if (expense.payer === name) enter(`paid for ${expense.what}`, expense.dollars);
    const share = sharesOf(expense).find((share) => share.name === name);
    if (share) enter(`share of ${expense.what}`, -share.dollars);
  }
  return entries;
}
