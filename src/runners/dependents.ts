import { basename, posix } from 'node:path';
import picomatch from 'picomatch';
import type { Project } from '../project/project';
import type { Command } from '../schemas/task';
import { foldersAbove, type ProjectFolder } from './folders';
import { commandsInTrees, type Tree } from './monorepo';
import { testCommand } from './test-command';
import { TESTED_FROM_TOP, WORKSPACE_KINDS, type WorkspaceKind } from './workspaces';

interface Package {
  path: string;
  name?: string;
  needs: string[];
}

/** In a monorepo, the test commands of the packages that hold these files and of all that depend on those. */
export const dependentSuites = (project: Project, changedPaths: string[]): Promise<Command[]> =>
  commandsInTrees(project, changedPaths, suitesOfTree);

async function suitesOfTree({ whole, changed }: Tree): Promise<Command[]> {
  const suites: Command[] = [];
  const tops = new Map<string, ProjectFolder>();
  for (const within of new Set(changed.map((file) => posix.dirname(file)))) {
    const folders = await foldersAbove(whole, whole.roots[0]!, within);
    for (const folder of folders) tops.set(folder.path, folder);
    for (const kind of TESTED_FROM_TOP) {
      const commands = await Promise.all(folders.map((folder) => kind.detect(folder)));
      // Maven's modules nest, while a Cargo workspace within another is its own.
      const top = kind.nests ? commands.findLastIndex(Boolean) : commands.findIndex(Boolean);
      if (top >= 0) suites.push({ command: commands[top] as string, cwd: folders[top]!.path });
    }
  }
  for (const top of tops.values()) {
    for (const kind of WORKSPACE_KINDS) {
      for (const { path } of await affected(whole, kind, await packagesOf(top, kind), changed)) {
        const suite = await testCommand(whole, path);
        if (suite) suites.push(suite);
      }
    }
  }
  return suites;
}

/** The members of the monorepo whose top this is, and the top itself. None if it is no such top. */
async function packagesOf(top: ProjectFolder, kind: WorkspaceKind): Promise<Package[]> {
  const globs = await kind.members(top);
  if (!globs) return [];
  const manifestsIn = (folders: string[]): string[] => folders.map((glob) => posix.join(glob, kind.manifest));
  const isMember = picomatch(manifestsIn(['.', ...globs.filter((glob) => !glob.startsWith('!'))]), {
    ignore: manifestsIn(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))),
  });
  const packages: Package[] = [];
  for (const manifest of (await top.files()).filter((file) => isMember(file))) {
    const path = posix.join(top.path, posix.dirname(manifest)).replace(/^\.$/, '');
    packages.push({ path, ...kind.describe(await top.text(manifest)) });
  }
  return packages;
}

/** Those that hold a changed file first, then their dependents, the nearest first. */
async function affected(whole: Project, kind: WorkspaceKind, all: Package[], changed: string[]): Promise<Package[]> {
  const deepestFirst = all.toSorted((a, b) => b.path.length - a.path.length);
  const holders = (files: string[]): Package[] =>
    files.flatMap((file) => deepestFirst.find(({ path }) => path === '' || file.startsWith(`${path}/`)) ?? []);

  const found = new Set<Package>();
  for (let wave = holders(changed); wave.length > 0;) {
    const fresh = [...new Set(wave)];
    for (const each of fresh) found.add(each);
    const declaring = all.filter(({ needs }) => fresh.some(({ name }) => name && needs.includes(name)));
    const imports = fresh.map(({ name, path }) => {
      const folderName = basename(whole.absolute(path));
      return `--regexp=${kind.importOf(name ?? folderName, folderName)}`;
    });
    const importing = holders(
      await whole.find(['--files-with-matches', `--type-add=own:${kind.sources}`, '--type=own', ...imports]),
    );
    wave = [...declaring, ...importing].filter((each) => !found.has(each));
  }
  return [...found];
}
