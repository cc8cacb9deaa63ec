import { posix } from 'node:path';
import { append } from '../lists';

interface Entry {
  /** A file's path, or a folder's with a closing slash. */
  path: string;
  files: string[];
}

/** A listing of at most about `room` lines, in which large folders are folded into counts. */
export function folderMap(files: string[], room: number, sizes?: Map<string, number>): string {
  let entries = files.length ? [{ path: '', files }] : [];
  const isFolder = ({ path }: Entry): boolean => !path || path.endsWith('/');
  // Breadth first, so that every part of the project shows before any one of them shows in depth.
  for (let queue = entries; queue.length; queue = queue.slice(1)) {
    const folder = queue[0]!;
    const children = open(folder);
    const subfolders = children.filter(isFolder);
    const loose = { path: `${folder.path}*`, files: children.flatMap((child) => (isFolder(child) ? [] : child.files)) };
    const fits = (parts: Entry[]): boolean => entries.length - 1 + parts.length <= room;
    const parts = [children, loose.files.length ? [...subfolders, loose] : subfolders].find(fits);
    if (!parts) continue;
    entries = entries.flatMap((entry) => (entry === folder ? parts : entry));
    queue = [...queue, ...subfolders];
  }
  return entries.map((entry) => describe(entry, sizes)).join('\n');
}

function open({ path, files }: Entry): Entry[] {
  const children = new Map<string, string[]>();
  for (const file of files) append(children, file.slice(0, file.indexOf('/', path.length) + 1 || undefined), file);
  return [...children].map(([path, files]) => ({ path, files }));
}

function describe({ path, files }: Entry, sizes?: Map<string, number>): string {
  const [first] = files as [string];
  const bytes = files.reduce((sum, file) => sum + (sizes?.get(file) ?? 0), 0);
  const size = sizes ? ` ${Math.ceil(bytes / 1024)}K` : '';
  if (files.length === 1) return first + size;
  const kinds = [...new Set(files.map((file) => posix.extname(file)).filter(Boolean))].slice(0, 4);
  return `${path || './'}${size} (${files.length} files: ${kinds.join(' ')}, such as ${first.slice(path.replace(/\*$/, '').length)})`;
}
