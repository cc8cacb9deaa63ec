import { dirname, join, parse, relative } from 'node:path';
import { contains, type Root } from '../roots';
import { repositoryAround, treesAround } from '../trees';

/** A folder, and the one that stands in for it. */
export interface FolderMapping {
  from: string;
  to: string;
}

/** Where a workspace lies in its copy. Roots keep their names and their places relative to each other. */
export interface Layout {
  /** The workspace's roots, as they lie in the copy. */
  roots: Root[];
  /** The folders that are copied whole: each root or the monorepo around it, and the siblings. */
  trees: FolderMapping[];
  /** Folders and files that the workspace names and does not hold. They are copied without their secrets. */
  siblings: string[];
  /** For each drive, the folder above all its trees. Only the ways down to the trees are copied from it. */
  bases: FolderMapping[];
  /** The tops of the repositories that the trees lie in. */
  repositories: string[];
  /** Fleet's own folders, where they lie inside a tree. */
  excluded: string[];
}

export const isInCopy = (path: string | undefined, layout: Layout): boolean =>
  path !== undefined && layout.trees.some(({ to }) => contains(to, path));

export function layOut(roots: Root[], copy: string, siblings: string[] = []): Layout {
  const folders = roots.map((root) => root.folder);
  const trees = treesAround(folders);
  const repositories = trees.map((tree) => repositoryAround(tree) ?? tree);
  const tops = [...repositories, ...siblings];
  const drives = [...new Set(tops.map((top) => parse(top).root))];
  const bases = drives.map((drive, index) => ({
    from: commonFolder(tops.filter((top) => parse(top).root === drive).map(dirname)),
    to: join(copy, String(index)),
  }));
  const inCopy = (from: string): string => mapPath(bases, from) ?? from;
  const isInTheWay = (own: string): boolean =>
    trees.some((tree) => contains(tree, own)) && !folders.some((folder) => contains(own, folder));
  return {
    roots: roots.map((root) => ({ ...root, folder: inCopy(root.folder) })),
    trees: [...trees, ...siblings].map((from) => ({ from, to: inCopy(from) })),
    siblings,
    bases,
    repositories,
    excluded: [dirname(dirname(copy)), dirname(copy)].filter(isInTheWay),
  };
}

/** The layout as a command sees it where the copy is mounted over the project: every path is the project's own. */
export function inPlace(layout: Layout, roots: Root[]): Layout {
  const staying = ({ from }: FolderMapping): FolderMapping => ({ from, to: from });
  return { ...layout, roots, trees: layout.trees.map(staying), bases: layout.bases.map(staying) };
}

/** The path's counterpart, or undefined when none of the folders holds it. */
export function mapPath(mappings: FolderMapping[], path: string): string | undefined {
  const mapping = mappings.find(({ from }) => contains(from, path));
  return mapping && join(mapping.to, relative(mapping.from, path));
}

function commonFolder(folders: string[]): string {
  return folders.reduce((common, folder) => {
    while (!contains(common, folder)) common = dirname(common);
    return common;
  });
}
