import type { Overlay } from '../../project/copy/private-copy';
import { git, gitBytes } from '../../project/git';
import { prefixOf, type Root } from '../../project/roots';

/** A row of git's raw diff: the old mode and blob, and the path. Links and submodules are left as they are. */
const CHANGED = /:(100\d+|000000) (?:100\d+|000000) (\w+) \w+ \w+\0([^\0]+)\0/g;

/** The files that turn the root as it is now into what it was at a commit, but for those that are to be kept. */
export async function filesAt(
  commit: string,
  { root, roots }: { root: Root; roots: Root[] },
  isKept: (path: string) => boolean,
  signal: AbortSignal,
): Promise<Overlay> {
  const diff = await git(root.folder, ['diff-index', '--raw', '-z', '--no-renames', '--relative', commit], { signal });
  const changed = [...diff.matchAll(CHANGED)]
    .map(([, mode, blob, path]) => ({ path: prefixOf(roots, root) + path, blob: mode === '000000' ? undefined : blob }))
    .filter(({ path }) => !isKept(path));
  const input = changed.flatMap(({ blob }) => (blob ? `${blob}\n` : [])).join('');
  const blobs = await gitBytes(root.folder, ['cat-file', '--batch=%(objectsize)'], { signal, input });
  let at = 0;
  const nextBlob = (): Buffer => {
    const start = blobs.indexOf('\n', at) + 1;
    at = start + Number(blobs.toString('latin1', at, start)) + 1;
    return blobs.subarray(start, at - 1);
  };
  return new Map(changed.map(({ path, blob }) => [path, blob ? nextBlob() : null]));
}
