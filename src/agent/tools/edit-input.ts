import * as z from 'zod';
import { parsePlace } from '../../schemas/place';

/** Output is the dearest kind of token, so a model need not repeat a path. */
const SAME_FILE = 'In a list, ":12" is in the file named last.';

export const inFile = (file: string, place: string): string =>
  place.replace(/^(`?)(?=:\d|#\w)/, (quote) => quote + file);

export function withFiles(places: string[]): string[] {
  let file = '';
  return places.map((place) => {
    const whole = inFile(file, place.trim());
    ({ file } = parsePlace(whole));
    return whole;
  });
}

export function placed<Item extends { at: string }>(items: Item[]): Item[] {
  return withFiles(items.map(({ at }) => at)).map((at, index) => ({ ...items[index]!, at }));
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

export const HOW_TO_EDIT = `Edits: new replaces the lines at "file:line" or "file:from-to", as numbered before the call, or with old just that exact text in them. at "file" creates it. new null deletes. ${SAME_FILE}`;
