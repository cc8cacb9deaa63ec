import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type * as z from 'zod';
import type { Project } from '../project/project';
import { prefixOf, type Root } from '../project/roots';
import { treesAround, upFrom } from '../project/trees';
import type { Folder } from './adapters/runner';

export interface ProjectFolder extends Folder {
  /** Its project path. */
  path: string;
}

/** The folders from a path within a root up to that root, the nearest first. */
export function foldersAbove(project: Project, root: Root, within: string): Promise<ProjectFolder[]> {
  const outside = upFrom(treesAround([root.folder])[0]!).slice(1);
  return Promise.all(ancestry(within).map((folder) => openFolder(project, root, folder, outside)));
}

/** What a manifest says, or undefined when it is malformed. */
export function parseManifest<T>(text: string, parse: (text: string) => unknown, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(parse(text));
  } catch {
    return undefined;
  }
}

/** `a/b` gives `a/b/`, `a/` and the empty path. */
const ancestry = (path: string): string[] =>
  path === '' || path === '.' ? [''] : [`${path}/`, ...ancestry(posix.dirname(path).replace(/^\/$/, ''))];

async function openFolder(project: Project, root: Root, within: string, outside: string[]): Promise<ProjectFolder> {
  const prefix = prefixOf(project.roots, root) + within;
  const absolute = join(root.folder, within, '.');
  const names = await readdir(absolute).catch((): string[] => []);
  return {
    path: prefix.slice(0, -1),
    isRoot: within === '',
    has: (name) => names.some((candidate) => name.test(candidate)),
    text: async (name) => (await project.read(prefix + name).catch(() => {}))?.text ?? '',
    inherits: (name) => upFrom(absolute).some((above) => !outside.includes(above) && existsSync(join(above, name))),
    contains: (name) => existsSync(join(absolute, name)),
    files: async () =>
      (await project.files()).flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : [])),
  };
}
