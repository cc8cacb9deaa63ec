// Files and folders that the user names with `@`. This file also runs in the page.
import { asPattern } from '../text';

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

/** Whether the user's words name this file, with or without `@` or its folders. A frame of a pasted trace does not. */
export function namesFile(words: string[], path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const mention = new RegExp(
    String.raw`(?<![\w./\\-])([\w./\\-]{0,260}[/\\])?${asPattern(name)}(?![\w-]|\.\w|", line \d|:\d+:\d)`,
    'g',
  );
  return words.some(
    (text) =>
      text.includes(name) &&
      [...text.matchAll(mention)].some(([written]) => {
        const named = written.replaceAll('\\', '/').replace(/^\.\//, '');
        return `/${path}`.endsWith(`/${named}`) || (named.startsWith('/') && named.endsWith(`/${path}`));
      }),
  );
}
