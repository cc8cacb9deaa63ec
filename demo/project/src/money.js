/** Reads an amount such as "47.30", in dollars. */
export function parseAmount(text) {
  if (!/^\d+(\.\d\d)?$/.test(text)) throw new Error(`Not an amount: ${text}`);
  return Number(text);
}

export function formatAmount(dollars) {
  return `$${dollars.toFixed(2)}`;
}

export function withTip(dollars, percent) {
  return dollars + (dollars * percent) / 100;
}

export function totalOf(items) {
  return items.reduce((sum, { dollars }) => sum + dollars, 0);
}

export function largestFirst(items) {
  return items.toSorted((a, b) => b.dollars - a.dollars);
}
