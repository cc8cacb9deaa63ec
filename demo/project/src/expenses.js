import { exchange } from './exchange.js';
import { parseAmount, withTip } from './money.js';

const EXPENSE = /^(\w+) paid ([$€£])?(\S+)(?: \+(\d+)%)? for (.+): (.+)$/;

/** Reads lines such as "Bo paid €47.30 +15% for dinner: Ana, Bo x2, Cy". */
export function parseExpenses(text) {
  return text.trim().split(/\r?\n/).map(parseExpense);
}

function parseExpense(line) {
  const match = EXPENSE.exec(line.trim());
  if (!match) throw new Error(`Not an expense: ${line}`);
  const [, payer, sign = '$', amount, tip = 0, what, people] = match;
  const dollarsBilled = exchange(parseAmount(amount), sign);
  const dollars = withTip(dollarsBilled, Number(tip));
  return { payer, dollars, what, people: people.split(/, */).map(parsePerson) };
}

function parsePerson(text) {
  const [name, weight = 1] = text.split(' x');
  return { name, weight: Number(weight) };
}
