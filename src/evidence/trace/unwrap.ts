import { append } from '../../lists';
import { anyOf } from '../../text';
import { hasPlace, placesIn } from './places';

const MIN_WIDTH = 36;
const MAX_WIDTH = 260;
/** A wrapped text shows it early, so only this many breaks are examined. */
const MAX_BREAKS_EXAMINED = 200;

const WIDE = /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFF00-\uFF60]/g;
/** A rule, a box's side or an underline fills its line by design. */
const RULE = /([=_─⎯-]) ?\1 ?\1 ?$|[│┃║╮╯^]$/;
/** How lines start, and so the rest of a line does not. */
const OPENS_LINE = anyOf([
  /^\s{2,}(?:at \S|File "|from \S|#\d+ |\d+: \S|\.\.\. \d)|^ +❯ |^\t|^#\d+ /, // a frame
  /^\s{2,}(?:\d* ?\| |\^|~)|^❱|^ +\d+ |^\d+\t|^> /, // quoted code
  /^(?:Caused by|Traceback|Stack trace)\b|^[\w.]*(?:Error|Exception): /, // a heading
  /^\[?\d{4}-\d\d-\d\d|^[\w-]+ +\| /, // a logger's prefix
]);
/** After a place that looks whole, a line goes on only with more digits or what closes a frame. */
const ENDS_IN_PLACE = /[:(]\d+\)?(?: \+0x[\da-f]+)?$|line \d+$/;
const REST_OF_PLACE = /^\d*(?:[:,]\d+)*(?:\)|:in |:(?: |$)|, in |\.?$| (?:\+0x|in\b|\{))|^[\da-f]{1,4}$|^[\\"']/;
/** Go heads a package's errors with `# path`, which is whole. */
const STOPS_IN_PATH = /^(?!# \S+$).*[/\\][^\s)\]'"]*$|^\s*(?:from )?[\w.-]*$|\b[A-Z]:\\[^:]*$/;
const STOPS_BEFORE_PATH = /(?:\b(?:at|in|from) |[❯>] |[(@])[^\s)]*$|\s$/;
/** Ruby and pytest name the function after the place. */
const STOPS_IN_NAME = /:in [`'][^']*$|\.py:\d+: in?$/;
/** Within a string line breaks are escaped, so a real one is a cut. */
const IN_STRING = /\\n(?: {2}|\\[nt])|\\", line|^\[?\{".*[^}\]\s]\s*$/;
/** The longest line of a report is often a whole value with escapes in it. */
const CLOSES_VALUE = /['"][\])},]*$|___$/;

type Measure = (line: string) => number;
const characters: Measure = (line) => line.length;
const columns: Measure = (line) => line.length + (line.match(WIDE)?.length ?? 0);

/** Joins the lines that a terminal, a box or a mail program broke. */
export function unwrap(lines: string[]): string[] {
  const measures = lines.some((line) => line.search(WIDE) >= 0) ? [characters, columns] : [characters];
  for (const measure of measures) {
    const widths = lines.map(measure);
    const width = findWidth(lines, widths);
    if (width) return joinWhere(lines, (row) => glueAtWidth(lines[row]!, lines[row + 1]!, width - widths[row]!));
  }
  return joinWhere(lines, (row) => glueBetweenWords(lines[row]!, lines[row + 1]!));
}

/** The width at which the text was cut: next to no line is longer, and the cuts fall where no program would stop. */
function findWidth(lines: string[], widths: number[]): number | undefined {
  const rowsByWidth = new Map<number, number[]>();
  widths.forEach((width, row) => {
    if (width >= MIN_WIDTH) append(rowsByWidth, width, row);
  });
  let longer = 0;
  for (const [width, rows] of [...rowsByWidth].sort(([a], [b]) => b - a)) {
    const breaks = rows.slice(0, MAX_BREAKS_EXAMINED).map((row) => [lines[row]!, lines[row + 1] ?? ''] as const);
    if (width <= MAX_WIDTH && rows.length >= longer) {
      const cuts = breaks.filter(([head, tail]) => tail.length <= width && continues(head, tail));
      const inWords = new Set(cuts.filter((cut) => splitsWord(...cut)).map(([head]) => head.replace(/\d/g, '')));
      if (inWords.size >= 2 || cuts.some((cut) => splitsString(cut[0]) || splitsPlace(...cut))) return width;
    }
    // A few long lines may be the user's own words around the trace.
    longer += rows.length;
    if (longer > 5 || breaks.some(([line]) => hasPlace(line))) return undefined;
  }
  return undefined;
}

function splitsPlace(head: string, tail: string): boolean {
  const isInFrame = /[("][^\s)]*$|\bat \S+$|\b[A-Z]:\\[^:]*$/.test(head);
  return (
    STOPS_IN_NAME.test(head) ||
    placesIn(head + tail).some(({ start, end }) => head.length < end && (start < head.length || isInFrame))
  );
}

const splitsString = (head: string): boolean => IN_STRING.test(head) && !CLOSES_VALUE.test(head);

const splitsWord = (head: string, tail: string): boolean =>
  /\S$/.test(head) && /^[a-z\\]/.test(tail) && head.slice(0, 3) !== tail.slice(0, 3);

/** Some terminals copy every line with spaces up to the full width. */
const isPadded = (line: string): boolean => line.endsWith('  ');

/** Whether a line of full width goes on in the next, or just happens to be that long. */
function continues(head: string, tail: string): boolean {
  if (tail.trim() === '' || isPadded(head) || tail.startsWith('{"') || (head[0] === '>' && tail[0] === '>'))
    return false;
  if (IN_STRING.test(head)) return !(/[\])]$/.test(head) && CLOSES_VALUE.test(head) && hasPlace(tail));
  if (RULE.test(head) || OPENS_LINE.test(tail)) return false;
  if (ENDS_IN_PLACE.test(head) && hasPlace(head.slice(-40))) return REST_OF_PLACE.test(tail);
  const [place] = placesIn(tail, 1);
  if (place?.start !== 0) return true;
  // Compilers and linters start each line with a place, after a message that may end in anything.
  if (tail[place.end] === ':') return STOPS_IN_PATH.test(head) && !hasPlace(head);
  return STOPS_IN_PATH.test(head) ? !(hasPlace(head) && tail[place.pathEnd] === '(') : STOPS_BEFORE_PATH.test(head);
}

function glueAtWidth(head: string, tail: string, room: number): string | undefined {
  if (room === 0 && continues(head, tail)) return glueBetweenWords(head, tail) ?? '';
  // A wide character does not fit in the last column.
  if (room === 1 && tail.search(WIDE) === 0) return '';
  return glueBetweenWords(head, tail);
}

/** Wrapping at spaces leaves paths whole, and matters only where it parts a path from its line number. */
function glueBetweenWords(head: string, tail: string): string | undefined {
  const end = head.slice(-12);
  const isParted =
    (/^\s*(?:on )?line\b/.test(tail) && /\.\w+(?:",| on)? ?$/.test(end)) ||
    (/^\s*\d/.test(tail) && /[ :]line ?$|^line ?$/.test(end)) ||
    (/^\s*"line(?:no)?": \d/.test(tail) && /\.\w+",$/.test(end)) ||
    (/^[\w<>]+ *$/.test(tail) && /\.py:\d+ in$/.test(end)) ||
    (/ (?:at|in|from)$/.test(end) && placesIn(tail, 1)[0]?.start === 0) ||
    (/^\s*File ?$/.test(head) && /^\s*"/.test(tail));
  return isParted ? ' ' : undefined;
}

function joinWhere(lines: string[], glueAfter: (row: number) => string | undefined): string[] {
  const joined: string[] = [];
  let glue: string | undefined;
  lines.forEach((line, row) => {
    const piece = glue ? line.trimStart() : line;
    const start = glue === undefined ? '' : joined.pop()! + glue;
    glue = row + 1 < lines.length ? glueAfter(row) : undefined;
    joined.push(start + (glue ? piece.trimEnd() : piece));
  });
  return joined;
}
