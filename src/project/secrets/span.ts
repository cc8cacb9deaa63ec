/** A stretch of a text to hide. The end is not part of it. */
export type Span = [start: number, end: number];

/** Where a match's last group is, for a pattern that ends with that group. */
export const endOf = (match: RegExpExecArray): Span => [
  match.index + match[0].length - match.at(-1)!.length,
  match.index + match[0].length,
];
