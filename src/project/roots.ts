import { isAbsolute, join, relative, sep } from 'node:path';

/** One folder of the workspace. `folder` is absolute, with links resolved. */
export interface Root {
  name: string;
  folder: string;
}

/**
 * Fleet names a file by its project path: relative, with `/`. Where the workspace has several roots,
 * the path starts with the root's name. This gives that first part, with its slash.
 */
export const prefixOf = (roots: Root[], root: Root): string => (roots.length > 1 ? `${root.name}/` : '');

/** The root that holds a project path, and the path within it. */
export function locate(roots: Root[], path: string): { root: Root; within: string } | undefined {
  const root = roots.find((candidate) => `${path}/`.startsWith(prefixOf(roots, candidate)));
  return root && { root, within: path.slice(prefixOf(roots, root).length) };
}

export function toAbsolute(roots: Root[], path: string): string | undefined {
  const found = locate(roots, path);
  return found && join(found.root.folder, found.within);
}

/** The project path of an absolute one, or undefined when it lies outside every root. */
export function toProjectPath(roots: Root[], absolute: string): string | undefined {
  for (const root of roots) {
    const within = relative(root.folder, absolute);
    const isOutside = within === '..' || within.startsWith(`..${sep}`) || isAbsolute(within);
    if (!isOutside) return (prefixOf(roots, root) + within.split(sep).join('/')).replace(/\/$/, '');
  }
  return undefined;
}

export const contains = (folder: string, path: string): boolean =>
  toProjectPath([{ name: '', folder }], path) !== undefined;
