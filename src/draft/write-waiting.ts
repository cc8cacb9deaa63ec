// Accepts a proposal where there is no editor to write through.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isWritable } from '../project/disk';
import type { Project } from '../project/project';
import { TextFile } from '../project/text-file';
import { upFrom } from '../project/trees';
import type { ProposedFile } from '../schemas/events';
import type { Proposal } from './proposal';

/** Writes nothing unless every hunk fits and every file can be written. `accept` hears of each file once it is on disk. */
export async function writeWaiting(
  proposal: Proposal,
  files: ProposedFile[],
  project: Project,
  accept: (hunks: string[]) => void,
): Promise<void> {
  // A link may have been made since, and must not lead a write out of the project.
  const onDisk = async (path: string): Promise<string> => project.absolute(await project.resolve(path));
  const ends = await Promise.all(files.map(({ path, movedFrom = path }) => Promise.all([movedFrom, path].map(onDisk))));

  // Nothing is awaited from here on, so that no save comes between a look at a file and the write to it.
  const plans = files.map((file, at) => {
    const [from, to] = ends[at] as [string, string];
    const current = existsSync(from) ? new TextFile(readFileSync(from), file.encoding) : undefined;
    const { hunks, result } = proposal.apply(file, proposal.hunksIn(file, 'pending'), current);
    return { file, from, to, hunks, result, fits: hunks.every(({ fits }) => fits) && (from === to || !existsSync(to)) };
  });
  const conflicts = plans.filter(({ fits }) => !fits).map(({ file }) => file.path);
  if (conflicts.length) {
    throw new Error(
      `Nothing was written, because these have changed where the patch goes: ${conflicts.join(', ')}. fleet continue can have it written again.`,
    );
  }
  const readOnly = plans
    .flatMap(({ from, to, result }) => (from === to && result ? [to] : [from, to].map((path) => dirname(path))))
    .map((path) => upFrom(path).find(existsSync)!)
    .find((path) => !isWritable(path));
  if (readOnly) throw new Error(`Nothing was written, because ${readOnly} is read-only.`);

  for (const { from, to, hunks, result } of plans) {
    if (result) {
      mkdirSync(dirname(to), { recursive: true });
      if (from !== to) renameSync(from, to);
      writeFileSync(to, result.bytes);
    } else rmSync(from);
    accept(hunks.map(({ hunk }) => hunk.id));
  }
}
