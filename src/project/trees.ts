import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ifReadable, realPath } from './disk';

/** The files that mark the top of a monorepo, and what each must say. */
const MONOREPO_SIGNS = Object.entries({
  'package.json': '"workspaces"',
  'pnpm-workspace.yaml': '',
  'Cargo.toml': '[workspace]',
  'go.work': '',
  'pyproject.toml': '[tool.uv.workspace]',
  'pom.xml': '<modules>',
  'settings.gradle': 'include',
  'settings.gradle.kts': 'include',
});

/**
 * The folders to copy. A package's commands reach up for hoisted dependencies, shared configuration and sibling
 * packages, so each folder gives way to the repository or monorepo around it: but never to a home folder or a drive.
 */
export function treesAround(folders: string[]): string[] {
  const tooWide = upFrom(realPath(homedir()));
  const trees = folders.map((folder) => {
    const repository = repositoryAround(folder);
    const candidates = upFrom(folder).filter((above) => !tooWide.includes(above) && dirname(above) !== above);
    return candidates.findLast((above) => above === repository || isMonorepo(above)) ?? folder;
  });
  return [...new Set(trees)];
}

export const repositoryAround = (folder: string): string | undefined =>
  upFrom(folder).find((above) => existsSync(join(above, '.git')));

/** The folder and all above it, the nearest first. */
export const upFrom = (folder: string): string[] => [
  folder,
  ...(dirname(folder) === folder ? [] : upFrom(dirname(folder))),
];

const isMonorepo = (folder: string): boolean =>
  MONOREPO_SIGNS.some(([name, words]) => {
    const file = join(folder, name);
    return ifReadable(() => statSync(file).isFile() && readFileSync(file, 'utf8').includes(words));
  });
