import { shorten } from '../../text';
import { holds, type LineRange, type FileLine, type Source, type Sources } from '../code/source';
import type { FailingTest } from '../failure/failing-test';
import { crashesByAccident, type Suspect } from './rank';

export interface CodeSnippet extends LineRange {
  file: string;
  text: string;
}

const MAX_LINE = 200;
const TEST_CHARACTERS = 1400;
const TEST_WITH_CONTEXT_CHARACTERS = 1100;
const SHORT_FUNCTION_CHARACTERS = 700;
/** The function that crashed is nearly always read, so showing it saves a request. */
const CRASHED_FUNCTION_CHARACTERS = 1800;
const LINES_AROUND = 4;
/** How far ahead of the next suspect one must score to be very likely wanted. */
const CLEAR_LEAD = 1;

const linesOf = (source: Source, { startLine, endLine }: LineRange): string[] =>
  source.lines.slice(startLine - 1, endLine).map((line) => shorten(line, MAX_LINE));

const sizeOf = (source: Source, range: LineRange): number => linesOf(source, range).join('\n').length;

const span = (a: LineRange, b: LineRange): LineRange => ({
  startLine: Math.min(a.startLine, b.startLine),
  endLine: Math.max(a.endLine, b.endLine),
});

const around = (line: number, bounds: LineRange, before = LINES_AROUND, after = LINES_AROUND): LineRange => ({
  startLine: Math.max(bounds.startLine, line - before),
  endLine: Math.min(bounds.endLine, line + after),
});

const whole = (source: Source): LineRange => ({ startLine: 1, endLine: source.lines.length });

/** The failing test and, while it stays short, what the top of its file sets up and its nearest passing neighbour. */
export function testExcerpt({ source, definition, line, neighbours }: FailingTest): CodeSnippet | undefined {
  const fits = definition && sizeOf(source, definition) <= TEST_CHARACTERS;
  const focus = line ?? definition?.startLine;
  if (focus === undefined || focus > source.lines.length) return undefined;
  let range: LineRange = fits ? definition : around(focus, definition ?? whole(source), 12, 6);
  for (const context of [{ startLine: 1, endLine: 1 }, ...neighbours.slice(0, 1)]) {
    if (sizeOf(source, span(range, context)) <= TEST_WITH_CONTEXT_CHARACTERS) range = span(range, context);
  }
  const { startLine, endLine } = range;
  // Marking the line is cheaper than numbering them all.
  const lines = linesOf(source, range).map((text, row) => (startLine + row === line ? `${text}  <- fails` : text));
  return { file: source.file, startLine, endLine, text: lines.join('\n').replace(/^\n+|\n+$/g, '') };
}

/** The source of the first suspect, where the error arose in it or it is short and clearly ahead. No docstring. */
export async function suspectExcerpt(
  [first, second]: Suspect[],
  origin: FileLine | null,
  sources: Sources,
): Promise<CodeSnippet | undefined> {
  if (!first) return undefined;
  const { section, score } = first;
  const source = (await sources.open(section.file))!;
  const arose = origin?.file === section.file && holds(section, origin.line);
  const limit =
    arose && crashesByAccident(source, origin.line) ? CRASHED_FUNCTION_CHARACTERS : SHORT_FUNCTION_CHARACTERS;
  const isShort =
    source
      .codeIn(section)
      .map(({ text }) => shorten(text, MAX_LINE))
      .join('\n').length <= limit;
  if (!arose && !(isShort && score - (second?.score ?? -Infinity) >= CLEAR_LEAD)) return undefined;
  const { startLine, endLine } = isShort ? section : around(origin!.line, section);
  const lines = source.codeIn({ startLine, endLine }).map(({ line, text }) => `${line} ${shorten(text, MAX_LINE)}`);
  return { file: source.file, startLine, endLine, text: lines.join('\n') };
}
