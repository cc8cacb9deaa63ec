import { indentOf } from '../../text';
import { APPENDIX, BANNER, FRAME_WITHOUT_FILE } from './formats';

/** The longest cycle of a recursion that is folded, in lines. */
const MAX_PERIOD = 60;
/** A lone frame this short, such as `at Array.map (<anonymous>)`, costs no more than a note in its place. */
const SHORT_FRAME = 40;

const LIBRARY_FOLDER = /(?<=^|[\s("])[^\s("]{1,300}[/\\](?=(?:node_modules|site-packages|gems|python3[.\d]*)[/\\])/;
/** Go and Rust name the function on the line above its place. */
const CALL_ABOVE = /^[\w./*()-]{1,300}\(.{0,300}\)$|^created by |^ +\d+: +\S/;
const EXCERPT = /^\s*(?:(?:[❱>]|-+>) *)?\d+(?: |$)/;

export interface Row {
  text: string;
  /** Whether it names a place in the project, is a frame of other code, or neither. */
  kind: 'project' | 'library' | 'other';
  innermostLast?: boolean;
  isOrigin?: boolean;
}

const note = (text: string, like: Row): Row => ({
  text: `${like.text.slice(0, indentOf(like.text))}[${text}]`,
  kind: 'other',
});

/** Drops banners, appendices and each blank line that follows another. */
export function dropBoilerplate(rows: Row[]): Row[] {
  const kept: Row[] = [];
  let isInAppendix = false;
  for (const row of rows) {
    const { text, kind } = row;
    isInAppendix = APPENDIX.test(text) || (isInAppendix && indentOf(text) > 0);
    const isSpare = isInAppendix || BANNER.test(text) || (text === '' && kept.at(-1)?.text === '');
    if (kind === 'project' || !isSpare) kept.push(row);
  }
  return kept;
}

/** Folds each run of frames that are not the project's. */
export function foldLibraryFrames(rows: Row[]): Row[] {
  // With no frame of the project's, the others are all that there is to go on.
  if (!rows.some((row) => row.kind === 'project')) return rows;
  const folded: Row[] = [];
  for (let at = 0; at < rows.length;) {
    const start = at;
    const frames: Row[][] = [];
    for (let size; (size = libraryFrameSize(rows, at)); at += size) frames.push(rows.slice(at, at + size));
    if (frames.length === 0) folded.push(rows[at++]!);
    else if (at - start === 1 && rows[start]!.text.length <= SHORT_FRAME) folded.push(rows[start]!);
    else {
      const inner = rows[start]!.innermostLast ? rows.slice(at, at + 1) : rows.slice(Math.max(0, start - 2), start);
      for (const row of foldRun(frames, !inner.some(({ kind }) => kind === 'project'))) folded.push(row);
    }
  }
  return folded;
}

/** Where the error was raised in a library, the frame that raised it stays. */
function foldRun(frames: Row[][], isInnermost: boolean): Row[] {
  const first = frames[0]![0]!;
  const raiser = isInnermost ? (first.innermostLast ? frames.pop()! : frames.shift()!) : [];
  for (const row of raiser) row.text = row.text.replace(LIBRARY_FOLDER, '');
  const summary =
    frames.length > 0 ? [note(`${frames.length} library frame${frames.length > 1 ? 's' : ''}`, first)] : [];
  return first.innermostLast ? [...summary, ...raiser] : [...raiser, ...summary];
}

/** How many lines the library frame at this row takes, or 0 when there is none. */
function libraryFrameSize(rows: Row[], at: number): number {
  const [row, next] = [rows[at], rows[at + 1]];
  if (!row || row.kind === 'project') return 0;
  if (row.kind === 'other') {
    if (next?.kind === 'library' && /\.(?:go|rs|[sch]):\d/.test(next.text) && CALL_ABOVE.test(row.text)) return 2;
    return FRAME_WITHOUT_FILE.test(row.text) ? 1 : 0;
  }
  // Python's tools quote the source below the frame.
  const isQuoted = ({ kind, text }: Row): boolean =>
    kind === 'other' && (text === '' || indentOf(text) > indentOf(row.text) || EXCERPT.test(text));
  let size = 1;
  while (row.innermostLast && at + size < rows.length && isQuoted(rows[at + size]!)) size++;
  return size;
}

/** pytest prints the whole of each function above its place. Of a library's, only the failing line is wanted. */
export function dropLibrarySource(rows: Row[]): Row[] {
  const kept: Row[] = [];
  let entry = 0;
  for (const row of rows) {
    if (row.kind !== 'project' && entry > 0 && /^\S+\.py:\d+:(?: [A-Z]\w+)?$/.test(row.text)) {
      for (const line of kept.splice(entry)) if (/^[>E](?: |$)/.test(line.text)) kept.push(line);
      row.kind = 'other';
      entry = 0;
    }
    kept.push(row);
    if (row.text.startsWith('_ _ _')) entry = kept.length;
    else if (row.kind === 'project') entry = 0;
  }
  return kept;
}

/** Folds lines, and cycles of lines, that repeat at once. */
export function foldRepeats(rows: Row[]): Row[] {
  const keys = rows.map((row) => (row.kind === 'other' ? row.text : withoutCounters(row.text)));
  const folded: Row[] = [];
  for (let at = 0; at < rows.length;) {
    const cycle = cycleAt(keys, at);
    if (!cycle) {
      folded.push(rows[at++]!);
      continue;
    }
    const { period, times } = cycle;
    const first = rows.slice(at, at + period);
    const origin = rows.slice(at, (at += period * times)).findIndex((row) => row.isOrigin);
    if (origin >= 0) first[origin % period]!.isOrigin = true;
    folded.push(
      ...first,
      note(`${period > 1 ? `these ${period} lines` : 'this line'} ${times - 1} more times`, first[0]!),
    );
  }
  return folded;
}

function cycleAt(keys: string[], at: number): { period: number; times: number } | undefined {
  for (let period = 1; period <= MAX_PERIOD && at + 3 * period <= keys.length; period++) {
    let length = 0;
    while (keys[at + length] === keys[at + period + length]) length++;
    if (length >= 2 * period) return { period, times: Math.floor(length / period) + 1 };
  }
  return undefined;
}

/** Debuggers number the frames of a recursion and show their arguments, which makes each line differ. */
const withoutCounters = (text: string): string =>
  /^\s*#\d/.test(text) ? text.replace(/^\s*#\d+\s+|(?<==)-?\w+|0x[\da-f]+/g, '') : text;
