import { commitNamed } from '../../project/git';
import type { Project } from '../../project/project';
import { locate } from '../../project/roots';
import { goodRevisionsIn } from '../running/complaints';
import type { Good } from '../suspects/history';

const MAX_TRIED = 3;

/** The revision that the user gives, else one of which their words say that it worked, if the repository has it. */
export async function findGood(
  { project, good, check }: { project: Project; good?: string; check?: { cwd?: string } },
  words: string,
  signal: AbortSignal,
): Promise<Good | undefined> {
  const root = locate(project.roots, check?.cwd ?? '')?.root ?? project.roots[0]!;
  for (const name of good ? [good] : goodRevisionsIn(words).slice(0, MAX_TRIED)) {
    const commit = await commitNamed(root.folder, name, signal);
    if (commit) return { root, commit, name };
  }
  return undefined;
}
