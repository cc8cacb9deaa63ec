import {
  FRAME_FORMATS,
  GEM_VERSION,
  GO_PACKAGE_RESULT,
  GO_RUNNER_MESSAGE,
  JVM_CALL,
  JVM_FILE,
  LISTED_POSITION,
  LISTING_HEADING,
  WORKING_FOLDER,
} from './formats';
import { MAX_PATH, placesIn, startOfPath, type PrintedPlace } from './places';

const MAX_SPACES_IN_PATH = 4;
/** How much of a line around a place is read to tell its format. */
const CONTEXT = 300;

/** A place that the text names, in the project or not. */
export interface Mention extends PrintedPlace {
  row: number;
  /** What the path may be. It can hold spaces or lie in a folder named elsewhere, and only the project can tell. */
  paths: string[];
  /** The line with `§` in place of the path and position. */
  shape: string;
  /** Whether the line is one frame of a stack and says nothing else. */
  isFrame: boolean;
  innermostLast: boolean;
  functionName?: string;
}

export function findMentions(lines: string[]): Mention[] {
  const mentions: Mention[] = [];
  // Logs repeat their frames.
  const known = new Map<string, Mention[]>();
  let awaitingPackage: Mention[] = [];
  let heading: string | undefined;
  let folder: string | undefined;

  lines.forEach((text, row) => {
    if (GO_RUNNER_MESSAGE.test(text)) return;
    const listed = heading && readListed(text, heading, row);
    const found = listed ? [listed] : (known.get(text) ?? placesIn(text).map((place) => read(text, place, row)));
    if (!listed && found.length > 0) {
      known.set(text, found);
      heading = undefined;
    }
    for (const first of found) {
      const [path = ''] = first.paths;
      const isInFolder = folder && !isRooted(path.replace(/^\.+[/\\]/, '')) && !JVM_FILE.test(path);
      const mention = { ...first, row, paths: isInFolder ? [...first.paths, `${folder}/${path}`] : first.paths };
      mentions.push(mention);
      if (text[0] === ' ' && /^\w+\.go$/.test(path)) awaitingPackage.push(mention);
    }
    if (found.length > 0 || text.length > MAX_PATH) return;

    if (LISTING_HEADING.test(text)) heading = text.trim().replace(/ in \S+\(.*/, '');
    folder = WORKING_FOLDER.exec(text)?.[1] ?? folder;
    const goPackage = awaitingPackage.length > 0 && GO_PACKAGE_RESULT.exec(text)?.[1];
    if (!goPackage) return;
    for (const mention of awaitingPackage) mention.paths = [mention.paths[0]!, `${goPackage}/${mention.paths[0]}`];
    awaitingPackage = [];
  });
  return mentions;
}

const isRooted = (path: string): boolean => /^(?:[/\\~]|\.{1,2}[/\\]|[A-Za-z][\w-]*:(?:[/\\]|\w+\/))/.test(path);

function read(text: string, place: PrintedPlace, row: number): Mention {
  const { start, paths } = acrossSpaces(text, place);
  const before = text.slice(Math.max(0, start - CONTEXT), start);
  const shape = `${before}§${text.slice(place.end, place.end + CONTEXT)}`;
  const format = FRAME_FORMATS.find(
    (candidate) => candidate.shape.test(shape) && (candidate.file?.test(paths[0]!) ?? true),
  );
  const endsPytestStack = paths[0]!.endsWith('.py') && /^\s*§: [A-Z]\w+$/.test(shape);
  const packaged = inPackage(paths[0]!, text.slice(Math.max(0, place.start - CONTEXT), place.start));
  return {
    ...place,
    row,
    paths: packaged ? [packaged] : paths,
    shape,
    isFrame: format !== undefined,
    innermostLast: format?.innermostLast ?? endsPytestStack,
    functionName: format?.shape.exec(shape)?.groups?.name,
  };
}

/** The path with none, one or more of the words before it, and where it most likely starts. */
function acrossSpaces(text: string, place: PrintedPlace): { start: number; paths: string[] } {
  const paths = [text.slice(place.start, place.pathEnd)];
  let { start } = place;
  while (paths.length <= MAX_SPACES_IN_PATH && text[start - 1] === ' ' && !isRooted(paths.at(-1)!)) {
    const word = startOfPath(text, start - 1, Math.max(0, start - MAX_PATH));
    if (/^(?:at|in|from|File|❯|-->|#\d*|0x.*|)$|:$|:\d+(?!\d|\/)/.test(text.slice(word, start - 1))) break;
    paths.push(text.slice((start = word), place.pathEnd));
  }
  const isEnclosed = /["(]/.test(text[start - 1] ?? '');
  if (!isRooted(paths.at(-1)!)) return { start: isEnclosed ? start : place.start, paths };
  return { start, paths: isEnclosed ? paths.slice(-1) : paths };
}

/** JVM and Rails frames name the package before the file. */
function inPackage(path: string, before: string): string | undefined {
  if (path.endsWith('.rb') && GEM_VERSION.test(before)) return `gems/${path}`;
  const call = JVM_FILE.test(path) ? JVM_CALL.exec(before) : null;
  return call ? call[1]!.replaceAll('.', '/') + path.slice(path.lastIndexOf('/') + 1) : undefined;
}

function readListed(text: string, heading: string, row: number): Mention | undefined {
  const match = LISTED_POSITION.exec(text);
  if (!match) return undefined;
  const { line, column, arrow } = match.groups!;
  return {
    row,
    start: 0,
    pathEnd: 0,
    end: 0,
    line: Number(line ?? arrow),
    column: Number(column) || undefined,
    paths: [...new Set([heading.slice(heading.lastIndexOf(' ') + 1), heading])],
    shape: `§ ${text.slice(match[0].length, CONTEXT)}`,
    isFrame: false,
    innermostLast: arrow !== undefined,
  };
}
