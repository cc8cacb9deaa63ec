// Files and folders that the user names with `@`. This file also runs in the page.

const MOST_MENTIONS = 200;
/** Before a space or punctuation, or after a file's extension. */
const END_OF_NAME = /(?<=[^\s./])(?=[\s,;:?!)，。；：？！、]|[./](\s|$)|$)|(?<=\.\w+)\b/g;

export const mentionOf = (path: string): string => (/\s/.test(path) ? `@"${path}" ` : `@${path} `);

/** The name that is being typed. An `@` after a letter or digit belongs to an address. */
export const unfinishedMention = (text: string): string | undefined => /(?<!\w)@([^\s@]*)$/.exec(text.slice(-200))?.[1];

/** `find` gives a name's project path, if it exists. A typed name may hold spaces, so the longest that exists wins. */
export function mentionsIn(text: string, find: (name: string) => string | undefined): string[] {
  return [...text.matchAll(/(?<!\w)@(?=(.{1,260}))/g)].slice(0, MOST_MENTIONS).flatMap(([, rest = '']) => {
    const [, quoted] = /^"(.+?)"/.exec(rest) ?? [];
    const names = quoted ? [quoted] : [...rest.matchAll(END_OF_NAME)].map(({ index }) => rest.slice(0, index));
    return names.map((name) => find(name)).findLast(Boolean) ?? [];
  });
}
