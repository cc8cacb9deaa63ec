const RATES = [
  { sign: '$', dollars: 1 },
  { sign: '€', dollars: 1.08 },
  { sign: '£', dollars: 1.27 },
];

/** What an amount of some currency was worth at home, on the day of the trip. */
export function exchange(amount, sign) {
  const { dollars } = RATES.find((rate) => rate.sign === sign);
  return amount * dollars;
}
