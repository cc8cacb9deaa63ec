import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { asPattern } from '../../text';
import { isWindows } from '../commands/shell';
import { realPath } from '../disk';
import { mapPath, type Layout, type FolderMapping } from './layout';

/** A folder's path within a text, and the path that should stand there instead. */
export interface PathMatch {
  start: number;
  end: number;
  to: string;
}

/** Shows the copy's paths as the project's own. */
export function toProject(layout: Layout, text: string): string {
  const mappings = layout.bases.map(({ from, to }) => ({ from: to, to: from.replace(/[/\\]$/, '') }));
  return substitute(text, findFolders(mappings, text, ''));
}

/** Aims the project's paths at the copy, in a file or a variable. */
export const toCopy = (layout: Layout, text: string): string => substitute(text, projectPathsIn(layout, text));

export function projectPathsIn(layout: Layout, text: string): PathMatch[] {
  const staying = layout.excluded.map((folder) => ({ from: folder, to: folder }));
  return findFolders([...layout.trees, ...staying, ...lookalikesIn(layout, text)], text, PATH_START);
}

export function substitute(text: string, found: PathMatch[]): string {
  const parts = found.map(({ start, to }, index) => text.slice(found[index - 1]?.end ?? 0, start) + to);
  return parts.join('') + text.slice(found.at(-1)?.end ?? 0);
}

/** A path starts a word, or follows a one-letter flag such as `-I`. */
const PATH_START = String.raw`(?:(?<![\p{L}\p{N}_.~-])|(?<=(?:^|\s)-[A-Za-z]))`;
const NAME_END = String.raw`(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])`;

/** Where the text names one of the folders, in any spelling. The longest name wins. */
function findFolders(mappings: FolderMapping[], text: string, before: string): PathMatch[] {
  const sorted = mappings.flatMap(spellings).sort((a, b) => b.from.length - a.from.length);
  const folders = sorted.map(({ from }) => `(${asPattern(from)})`).join('|');
  const pattern = new RegExp(`${before}(?:${folders})${NAME_END}`, process.platform === 'linux' ? 'gu' : 'giu');
  return [...text.matchAll(pattern)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    to: sorted[match.indexOf(match[0], 1) - 1]?.to ?? match[0],
  }));
}

function spellings({ from, to }: FolderMapping): FolderMapping[] {
  const forms = [(path: string) => path, (path: string) => (path ? pathToFileURL(path).href : 'file://')];
  if (isWindows()) forms.push(...['/', '\\\\'].map((slash) => (path: string) => path.replaceAll('\\', slash)));
  return forms.map((form) => ({ from: form(from), to: form(to) }));
}

/** Looking a path up costs a system call, so a long text is looked through only this far. */
const LOOKUP_LENGTH = 20_000;

/**
 * What only the disk can tell: that /tmp/app is the project /private/tmp/app by way of a link,
 * or that "/code/app old" is a folder of its own and not the project /code/app and another word.
 */
function lookalikesIn(layout: Layout, text: string): FolderMapping[] {
  const ways = new Set<string>();
  for (const [path] of text.slice(0, LOOKUP_LENGTH).matchAll(/(?<![\w./])(?:\/[^\n\t/'":;]{1,255}){1,32}/g))
    for (let way = path; way !== dirname(way); way = dirname(way)) ways.add(way);
  const inCopy = (path: string): string | undefined =>
    existsSync(path) ? mapPath(layout.trees, realPath(path)) : undefined;
  return [...ways].flatMap((from) => {
    if (!existsSync(from) || inCopy(dirname(from))) return [];
    const isNamesake = layout.trees.some((tree) => from.startsWith(tree.from) && dirname(from) === dirname(tree.from));
    const to = inCopy(from) ?? (isNamesake ? from : undefined);
    return to ? [{ from, to }] : [];
  });
}
