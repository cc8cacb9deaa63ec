// Lines as a model reads them.
import { LINE_CUT } from '../../draft/edits';
import type { Definition } from '../../evidence/code/outline';
import { holds, type LineRange } from '../../evidence/code/source';

export const MAX_LINES = 300;
/** Any line is shown up to the first length. Longer ones share the second, so that a table of data cannot flood a read. */
const [LINE_LENGTH, LONG_LINES] = [400, 4000];
const COMMENT = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$))/;
const LEAST_FOLDED = 4;
const NUMBER_EVERY = 3;

/** Docstrings, and comments of more than a few lines. The first line of each is kept. */
export function proseIn(lines: string[], definitions: Definition[]): LineRange[] {
  const ranges = definitions.flatMap(({ docstring }) => docstring ?? []);
  for (const [row, line] of lines.entries()) {
    if (!COMMENT.test(line)) continue;
    if (ranges.at(-1)?.endLine === row) ranges.at(-1)!.endLine++;
    else ranges.push({ startLine: row + 1, endLine: row + 1 });
  }
  return ranges.filter(({ startLine, endLine }) => endLine - startLine >= LEAST_FOLDED);
}

const upTo = (end: number, line: string, number: number): string =>
  line.length > end ? `${line.slice(0, end)}${LINE_CUT} Read :${number}:${end + 1} for more.` : line;

/** With `folded`, numbers are saved too. A number on every line is a sixth of the tokens. */
export function numbered(
  path: string,
  lines: string[],
  from: number,
  to: number,
  folded?: LineRange[],
  onShown?: (number: number, text: string) => void,
): string {
  if (from > lines.length) return `${path} has only ${lines.length} lines.`;
  const first = Math.max(1, from);
  const shown = lines.slice(first - 1, Math.min(to, first + MAX_LINES - 1));
  let [nextNumbered, spare] = [first, LONG_LINES];
  const body = shown.flatMap((line, index) => {
    const number = first + index;
    const fold = folded?.find((range) => holds(range, number));
    if (fold && number > Math.max(first, fold.startLine)) return [];
    const isWhole = line.length <= LINE_LENGTH || (line.length <= spare && (spare -= line.length) >= 0);
    const text = (isWhole ? line : upTo(LINE_LENGTH, line, number)).trimEnd();
    onShown?.(number, text);
    // A line that starts with a digit would be taken for a number.
    if (folded && !fold && (!text || (number < nextNumbered && !/^\d/.test(text)))) return text;
    nextNumbered = fold ? 0 : number + NUMBER_EVERY;
    return `${number} ${text}${fold ? ` …to ${fold.endLine}` : ''}`.trimEnd();
  });
  const rest = Math.min(to, lines.length) - first + 1 - shown.length;
  return [path, ...body, ...(rest > 0 ? [`(${rest} more lines)`] : [])].join('\n');
}

/** One line, from a little before a column if it is too long to show whole. */
export function stretchOfLine(path: string, lines: string[], number: number, column: number): string {
  const line = lines[number - 1] ?? '';
  if (line.length <= LONG_LINES) return numbered(path, lines, number, number);
  const start = Math.max(0, Math.min(column, line.length) - LINE_LENGTH);
  return `${path}\n${number} ${start ? '…' : ''}${upTo(start + LONG_LINES, line, number).slice(start)}`;
}
