/** A payment spread over weeks, with at most so much in each. */
export function instalmentsOf({ dollars }, dollarsWeekly) {
  if (dollarsWeekly <= 0) throw new Error('Pay something each week.');
  const instalments = [];
  let dollarsLeft = dollars;
  while (dollarsLeft > 0) {
    const dollarsDue = Math.min(dollarsLeft, dollarsWeekly);
    instalments.push({ week: instalments.length + 1, dollars: dollarsDue });
    dollarsLeft -= dollarsDue;
  }
  return instalments;
}
