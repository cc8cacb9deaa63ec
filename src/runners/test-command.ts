import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Project } from '../project/project';
import { locate, prefixOf } from '../project/roots';
import { RUNNERS } from './adapters';
import type { Folder } from './adapters/runner';

/** The project's own test command: that of the nearest folder at or above `near` that has one. `cwd` is a project path. */
export async function testCommand(
  project: Project,
  near?: string,
): Promise<{ command: string; cwd?: string } | undefined> {
  const place = near === undefined ? undefined : locate(project.roots, near);
  for (const root of place ? [place.root] : project.roots) {
    const folders = ancestry(place?.within ?? '').map((within) => prefixOf(project.roots, root) + within);
    for (const [depth, path] of folders.entries()) {
      const folder = await openFolder(project, path, folders.slice(depth));
      for (const runner of RUNNERS) {
        const command = await runner.detect?.(folder);
        if (command) return path ? { command, cwd: path.slice(0, -1) } : { command };
      }
    }
  }
  return undefined;
}

/** `a/b` gives `a/b/`, `a/` and the empty path. */
const ancestry = (path: string): string[] =>
  path === '' || path === '.' ? [''] : [`${path}/`, ...ancestry(posix.dirname(path).replace(/^\/$/, ''))];

async function openFolder(project: Project, path: string, upwards: string[]): Promise<Folder> {
  const names = await readdir(project.absolute(path)).catch((): string[] => []);
  return {
    isRoot: upwards.length === 1,
    has: (name) => names.some((candidate) => name.test(candidate)),
    text: async (name) => (await project.read(path + name).catch(() => {}))?.text ?? '',
    inherits: (name) => upwards.some((folder) => existsSync(project.absolute(folder + name))),
    contains: (name) => existsSync(project.absolute(path + name)),
    files: async () =>
      (await project.files()).flatMap((file) => (file.startsWith(path) ? file.slice(path.length) : [])),
  };
}
