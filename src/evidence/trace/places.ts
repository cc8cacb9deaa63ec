import { BARE_FILE, BARE_FILE_POSITION, HOST, POSITION } from './formats';

export const MAX_PATH = 400;

const MAX_PLACES_IN_LINE = 100;

const ENDS_PATH = new Set(' "\'`<>|\t,;=*‘“：（，');

/** A path and a position, as they stand in a line. */
export interface PrintedPlace {
  start: number;
  pathEnd: number;
  end: number;
  line: number;
  column?: number;
}

export const hasPlace = (text: string): boolean => placesIn(text, 1).length > 0;

/** Finds each position first and then walks back over its path, which keeps the time linear. */
export function placesIn(text: string, limit = MAX_PLACES_IN_LINE): PrintedPlace[] {
  const places: PrintedPlace[] = [];
  let floor = 0;
  POSITION.lastIndex = 0;
  for (let match; places.length < limit && (match = POSITION.exec(text));) {
    const pathEnd = match.index;
    if (!/(?:[\p{L}+]|\.[a-z]+\d)$/u.test(text.slice(Math.max(0, pathEnd - 5), pathEnd))) continue;
    const start = startOfPath(text, pathEnd, Math.max(floor, pathEnd - MAX_PATH));
    const end = pathEnd + match[0].length;
    const path = text.slice(start, pathEnd);
    // A port is part of the URL that goes on after it.
    if (text[end] !== '/' || !/^\w+:\/\/[^/]*$/.test(path)) floor = end;
    if (!isFileName(path, text.slice(pathEnd, end + 4))) continue;
    const [line, column] = match.slice(1).filter(Boolean).map(Number);
    if (line) places.push({ start, pathEnd, end, line, column });
  }
  return places;
}

function isFileName(path: string, after: string): boolean {
  // `list.get(3)` is a call. A tool that prints `file(3)` goes on with a colon, or gives a folder.
  if (after[0] === '(' && !/[/\\]/.test(path) && !/\) ?:/.test(after)) return false;
  if (/\.[A-Za-z][\w+]*$/.test(path.slice(-11))) return !HOST.test(path);
  return (
    BARE_FILE.test(path) ||
    BARE_FILE_POSITION.test(after) ||
    (/\/[\w-]+$/.test(path) && /^ line|^\(\d+\): /.test(after))
  );
}

/** Brackets belong to a path when they pair up within it, as in `app/(shop)/[id]/page.tsx`. */
export function startOfPath(text: string, end: number, floor: number): number {
  let depth = 0;
  let start = end;
  for (; start > floor; start--) {
    const character = text[start - 1]!;
    if (ENDS_PATH.has(character)) break;
    if (character === ')' || character === ']') depth++;
    else if ((character === '(' || character === '[') && depth-- === 0) break;
  }
  // Firefox and Safari print `name@place`, and Flutter `Widget:url`.
  const label = /^[^@]*@(?=[a-z-]+:\/\/)|^[^/@]*@(?=\/|[\w-]+\.\w+$)|^\w+:(?=file:)/.exec(text.slice(start, end));
  return start + (label?.[0].length ?? 0);
}
