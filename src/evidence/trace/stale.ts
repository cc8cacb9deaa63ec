import { append } from '../../lists';
import type { Project } from '../../project/project';
import { indentOf } from '../../text';
import { readIfAllowed } from '../code/source';
import type { Located } from './locate';

/** Only the places closest to the fault are compared with their files. */
const MAX_PLACES = 50;
/** How far a numbered excerpt can be from the frame that it belongs to. */
const EXCERPT_REACH = 10;
/** Anything longer is minified or transpiled. */
const MAX_QUOTE = 240;

const NUMBERED = /^\s*(?<marker>>|❱|➜|-*->)?\s*(?<number>\d+)(?: ?[|│▕]|\t| )(?<code>.*)$/;
const UNDERLINE = /^[\s|│╵·]*[~^-]*[~^]/;
/** Languages whose frames bear the name that the source gives the function. */
const KEEPS_NAMES = /\.(?:py|[cm]?[jt]sx?|java|cs|rb)$/;
/** Names that compilers, transpilers and code generators make up. */
const MADE_UP =
  /[$<>]|^_|^.{0,2}$|^(?:[gs]et|is|add_|remove_|op_)|^(?:eval|default|anonymous|step|fulfilled|rejected|next|asyncGeneratorStep|tryCatch|MoveNext|Finalize|builder|build|equals|hashCode|toString|values|valueOf)$/;

/** The places where the trace disagrees with the file, so that it must come from another version. */
export async function findStale(located: Located[], lines: string[], project: Project): Promise<Located[]> {
  const places = located.slice(0, MAX_PLACES);
  const sources = new Map<string, string[] | undefined>();
  for (const file of new Set(places.map(({ frame }) => frame.file)))
    sources.set(file, (await readIfAllowed(project, file))?.lines);
  const byLine = new Map<number, Located[]>();
  for (const place of places) append(byLine, place.frame.line, place);
  const sourceLine = ({ frame }: Located): string => sources.get(frame.file)?.[frame.line - 1] ?? '';

  return places.filter((place) => {
    const source = sources.get(place.frame.file);
    if (!source) return false;
    // An error at the end of the input is reported just past the last line.
    if (place.frame.line > source.length + 1) return true;
    if (place.isMapped) return false;
    if (!holdsFunction(source, place) || (place.mention.isFrame && isGap(source, place.frame.line))) return true;
    const quote = quoteBelow(place, lines);
    if (quote !== undefined) return !agrees(quote, sourceLine(place));

    // Neighbouring frames can share a line number, and the excerpt is then of either.
    const excerpt = numberedQuote(place, lines);
    if (!excerpt) return false;
    const distance = ({ mention }: Located): number => Math.abs(mention.row - excerpt.row);
    const owners = byLine.get(place.frame.line)!.toSorted((a, b) => distance(a) - distance(b));
    return owners[0] === place && !owners.some((owner) => agrees(excerpt.code, sourceLine(owner)));
  });
}

/** No code runs on a blank line between two others. */
const isGap = (source: string[], line: number): boolean =>
  !source[line - 1]?.trim() && source.slice(line).some((text) => text.trim());

/** A function's name is written at or above each of its lines. */
function holdsFunction(source: string[], { mention, frame }: Located): boolean {
  const parts = mention.functionName?.split('.') ?? [];
  const name = parts.pop()?.replace(/\d+$/, '');
  if (!name || MADE_UP.test(name) || !KEEPS_NAMES.test(frame.file)) return true;
  const above = source.slice(0, frame.line + 3).join('\n');
  // V8 names a callback after the property that holds it, as in `Timeout._onTimeout`, in whichever file that is.
  return above.includes(name) || (parts.length > 0 && !above.includes(`class ${parts[0]} `));
}

/** Python, Node and javac print the line of source just below its place. */
function quoteBelow({ mention }: Located, lines: string[]): string | undefined {
  const [own = '', next = '', after = ''] = lines.slice(mention.row, mention.row + 3);
  if (next.length > MAX_QUOTE) return undefined;
  if (NUMBERED.test(next) || UNDERLINE.test(next)) return undefined;
  if (/^\s*File "§|^§: in /.test(mention.shape))
    return indentOf(next) > indentOf(own) && !/^\s*(?:File "|\[Previous|\.\.\.<)/.test(next) ? next : undefined;
  return !mention.isFrame && /^\s*[~^]+$/.test(after) && /^§(?:$|:? (?:error|warning))/i.test(mention.shape)
    ? next
    : undefined;
}

function numberedQuote({ mention }: Located, lines: string[]): { row: number; code: string } | undefined {
  for (let distance = 1; distance <= EXCERPT_REACH; distance++) {
    for (const row of [mention.row + distance, mention.row - distance]) {
      const { marker, number, code } = NUMBERED.exec(lines[row]?.slice(0, MAX_QUOTE) ?? '')?.groups ?? {};
      const isMarked = marker !== undefined || UNDERLINE.test(lines[row + 1]?.slice(0, MAX_QUOTE) ?? '');
      if (Number(number) === mention.line && isMarked) return { row, code: code! };
    }
  }
  return undefined;
}

/** Tools indent, shorten and re-encode what they quote, so only runs of ASCII letters and signs are compared. */
function agrees(quote: string, source: string): boolean {
  const squeeze = (text: string): string => text.replace(/[^!-~]|[?|/]/g, '');
  const line = squeeze(source);
  return quote.split(/\.\.\.|…/).every((piece) => line.includes(squeeze(piece)));
}
