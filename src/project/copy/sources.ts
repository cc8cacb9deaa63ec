import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { basename, sep } from 'node:path';
import { ifReadable } from '../disk';
import { contains } from '../roots';
import { isSecretFile } from '../secrets';
import { isOwnBuild } from './generated-files';
import type { Layout } from './layout';

export interface Size {
  files: number;
  bytes: number;
}

/** Quicker than `path.join`, which matters once for every file. */
export const child = (folder: string, name: string): string => (folder.endsWith(sep) ? folder : folder + sep) + name;

export const statSource = (path: string): Stats | undefined => ifReadable(() => lstatSync(path));

/** The names in one of the user's folders that the copy takes notice of. */
export function namesIn(folder: string, layout: Layout): string[] {
  const isWithin = (tree: string): boolean => child(folder, '').startsWith(child(tree, ''));
  if (layout.trees.some(({ from }) => isWithin(from))) {
    const isSibling = layout.siblings.some(isWithin);
    // Copied bytecode would name the original's files in tracebacks.
    const isWanted = (name: string): boolean =>
      name !== '__pycache__' &&
      !layout.excluded.includes(child(folder, name)) &&
      !(isSibling && (name === '.git' || isSecretFile(child(folder, name))));
    return (ifReadable(() => readdirSync(folder)) ?? []).filter(isWanted);
  }
  const waysDown = layout.trees
    .filter(({ from }) => contains(folder, from))
    .flatMap(({ from }) => from.slice(child(folder, '').length).split(sep, 1));
  return [...new Set(waysDown), ...(layout.repositories.includes(folder) ? ['.git'] : [])];
}

/** What a copy of these paths would hold. It stops counting once it is over the limit. */
export function measure({ layout, paths, limit }: { layout: Layout; paths: string[]; limit?: Size }): Size {
  const size = { files: 0, bytes: 0 };
  const visit = (path: string): void => {
    if (limit && (size.files > limit.files || size.bytes > limit.bytes)) return;
    const stats = statSource(path);
    if (!stats || basename(path) === '.git') return;
    if (stats.isDirectory()) {
      const names = namesIn(path, layout);
      for (const name of names) if (!isOwnBuild(name, names)) visit(child(path, name));
    } else {
      size.files++;
      size.bytes += stats.size;
    }
  };
  for (const path of paths) visit(path);
  return size;
}
