/** Each person's part of an expense, by weight. */
export function sharesOf({ dollars, people }) {
  const whole = people.reduce((sum, { weight }) => sum + weight, 0);
  return people.map(({ name, weight }) => ({ name, dollars: (dollars * weight) / whole }));
}
