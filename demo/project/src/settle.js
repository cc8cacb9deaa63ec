/** The payments that bring every balance to zero. */
export function settle(balances) {
  const owed = balances.filter(({ dollars }) => dollars > 0).map((balance) => ({ ...balance }));
  const payments = [];
  for (const debtor of balances.filter(({ dollars }) => dollars < 0)) {
    let debt = -debtor.dollars;
    while (debt > 0) {
      const creditor = owed[0];
      const dollars = Math.min(debt, creditor.dollars);
      payments.push({ from: debtor.name, to: creditor.name, dollars });
      debt -= dollars;
      creditor.dollars -= dollars;
      if (creditor.dollars === 0) owed.shift();
    }
  }
  return payments;
}
