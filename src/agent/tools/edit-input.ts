import * as z from 'zod';
import { parsePlace } from '../../schemas/place';

/** Output is the dearest kind of token, so a model need not repeat a path. */
const SAME_FILE = 'In any list, chain too, write just :12 for the file named last.';

const BETWEEN_PLACES = /(?<=:\d[\d, +-]*)(?<![, ]), ?/;

export const inFile = (file: string, place: string): string =>
  place.replace(/^(`?)(?=:\d|#\w)/, (quote) => quote + file);

/** Each place that a text such as `file:7-9, :30` names. */
const placesIn = (text: string): string[] =>
  text.split(BETWEEN_PLACES).map((place, index) => (index ? place.replace(/^(?=[\d+-]+$)/, ':') : place));

export const eachPlace = (texts: string[]): string[] => withFiles(texts.flatMap(placesIn));

function withFiles(places: string[]): string[] {
  let file = '';
  return places.map((place) => {
    const whole = inFile(file, place.trim());
    ({ file } = parsePlace(whole));
    return whole;
  });
}

/** One item for each place that it names, with its file. `:12+` becomes the empty range between lines 12 and 13. */
export function placed<Item extends { at: string; old?: string; new?: string | null }>(items: Item[]): Item[] {
  const each = items.flatMap((item) =>
    placesIn(item.at).map((at) => {
      const inserts = !item.old && typeof item.new === 'string';
      return { ...item, at: inserts ? at.replace(/:(\d+)\+$/, (_, line) => `:${Number(line) + 1}-${line}`) : at };
    }),
  );
  return withFiles(each.map(({ at }) => at)).map((at, index) => ({ ...each[index]!, at }));
}

/** Strict, because an edit with a misspelt `old` would otherwise replace whole lines. */
export const editSchema = z.strictObject({
  at: z.string(),
  old: z.string().optional(),
  new: z
    .string()
    .nullable()
    .optional()
    .meta({ anyOf: undefined, type: ['string', 'null'] }),
  moveTo: z.string().optional(),
});

export const HOW_TO_EDIT = `Edits: new replaces the lines at file:7 or file:7-9, as numbered before the call, or with old just that exact text in them. file:7+ inserts after 7. For the same edit twice, at "file:7, :30". A bare file creates it; new null deletes. ${SAME_FILE}`;

export const LINES_HAVE_MOVED = 'In files that have changed, place edits with old, not by line.';
