import { parsePlace } from '../../schemas/place';

/** Output is the dearest kind of token, so a model need not repeat a path. */
export const SAME_FILE = 'In a list, ":12" is in the file named last.';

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
