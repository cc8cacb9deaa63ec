// Files and folders that are named with `@` in the sidebar's box.
import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { mentionsIn } from '../project/mentions';
import { isSecretFile } from '../project/secrets';
import type { Mode } from '../schemas/task';
import { openProject, uriOf } from './buffers';
import { pathOf } from './paths';

const OFFERED = 20;
const LISTING_LIFE_MS = 5000;

export class FileSearch {
  private listing?: Promise<string[]>;

  /** Paths whose own name starts with the query come first, then those whose name holds it, then the shortest. */
  async find(query: string): Promise<string[]> {
    if (!this.listing) setTimeout(() => (this.listing = undefined), LISTING_LIFE_MS);
    const paths = await (this.listing ??= listPaths());
    const wanted = query.toLowerCase().replaceAll('\\', '/');
    const rank = (path: string): number => {
      const at = posix.basename(path).toLowerCase().indexOf(wanted);
      return (at < 0 ? 2 : Math.sign(at)) * 10_000 + path.length;
    };
    return paths
      .filter((path) => path.toLowerCase().includes(wanted))
      .map((path) => ({ path, rank: rank(path) }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, OFFERED)
      .map(({ path }) => path);
  }
}

async function listPaths(): Promise<string[]> {
  const paths = new Set<string>();
  for (const file of await (await openProject()).files()) {
    if (isSecretFile(file)) continue;
    for (let path = file; path !== '.' && !paths.has(path); path = posix.dirname(path)) paths.add(path);
  }
  return [...paths];
}

export const pathsNamedIn = (text: string): string[] => mentionsIn(text, (name) => pathOf(uriOf(name)));

/** Naming a folder confines an Orchestrator run to what is named. Naming only files does not. */
export function confinement(mode: Mode, named: string[]): string[] | undefined {
  const isFolder = (path: string): boolean => statSync(uriOf(path)!.fsPath).isDirectory();
  return mode === 'orchestrate' && named.some(isFolder) ? [...new Set(named)] : undefined;
}
