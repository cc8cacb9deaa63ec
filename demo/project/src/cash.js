const PIECES = [
  { name: 'twenty', dollars: 20 },
  { name: 'ten', dollars: 10 },
  { name: 'five', dollars: 5 },
  { name: 'one', dollars: 1 },
  { name: 'quarter', dollars: 0.25 },
  { name: 'dime', dollars: 0.1 },
  { name: 'nickel', dollars: 0.05 },
  { name: 'penny', dollars: 0.01 },
];

/** The fewest notes and coins that make a payment. */
export function cashFor({ dollars }) {
  const cash = [];
  let dollarsLeft = dollars;
  for (const piece of PIECES) {
    const count = Math.floor(dollarsLeft / piece.dollars);
    if (count > 0) cash.push({ name: piece.name, count });
    dollarsLeft -= count * piece.dollars;
  }
  return cash;
}
