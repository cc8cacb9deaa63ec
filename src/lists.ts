export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Orders lists of scores: the first score that differs decides, and higher comes first. */
export function byScores(a: number[], b: number[]): number {
  const index = a.findIndex((score, at) => score !== b[at]);
  return index < 0 ? 0 : b[index]! - a[index]!;
}
