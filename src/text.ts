/** A regular expression's source that matches this text and nothing else. */
export const asPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const anyOf = (patterns: RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => `(?:${source})`).join('|'), flags);

/** What models and files say must not be able to steer a terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '');

/** Text of at most about this many characters. The beginning and the end are kept, in whole lines where it has any. */
export function shorten(text: string, limit: number, headShare = 0.7): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, limit * headShare).replace(/\n.{0,200}$|[\ud800-\udbff]$/, '');
  const tail = text.slice(limit * headShare - limit).replace(/^.{0,200}\n|^[\udc00-\udfff]/, '');
  return text.includes('\n') ? `${head}\n…\n${tail}` : `${head}…${tail}`;
}

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** In the largest unit that does not round it to nothing. */
export function formatBytes(bytes: number): string {
  const units = ['KB', 'MB', 'GB'];
  const power = Math.max(1, units.findLastIndex((_, index) => bytes >= 1024 ** (index + 1)) + 1);
  return `${(bytes / 1024 ** power).toFixed(1)} ${units[power - 1]}`;
}
