import { Run } from '../fleet/run';
import { writeWaiting } from '../draft/write-waiting';
import type { Project } from '../project/project';
import { messageOf } from '../refusal';
import { statusName } from '../wording/labels';
import { readOptions, type Arguments } from './arguments';
import { EXIT, progress, type CliResult } from './output';
import { describeRuns, isUnfinished } from './result';
import { findRun } from './stored-runs';
import { terminalHost } from './terminal-host';

export async function run(args: Arguments): Promise<CliResult> {
  const host = terminalHost(readOptions(args));
  const stored = Run.open(findRun(args, host.history), host);
  stored.refuseIfElsewhere();
  try {
    const applied = await applyRun(stored, await host.openProject());
    progress(`${applied.map((path) => `Wrote ${path}\n`).join('')}${statusName(stored.view.status)}.`);
    return { exit: EXIT.done, text: '', json: { ...describeRuns([stored], ''), applied } };
  } catch (error) {
    const cause = messageOf(error);
    progress(`fleet: ${cause}`);
    return { exit: EXIT.noResult, text: '', json: { ...describeRuns([stored], ''), cause, applied: [] } };
  }
}

/** Writes all of a run's waiting hunks to the project, or none, and gives the files' paths. Only for the user's own act. */
export async function applyRun(stored: Run, project: Project): Promise<string[]> {
  const proposal = stored.view.proposal && stored.proposals.at(-1);
  if (proposal && isUnfinished(stored.view)) throw new Error('This run did not finish. See fleet continue.');
  const files = proposal?.files.filter((file) => proposal.hunksIn(file, 'pending').length) ?? [];
  if (!proposal || !files.length) throw new Error('This run has no change that waits to be applied.');
  stored.refuseIfElsewhere();
  await writeWaiting(proposal, files, project, (hunks) => stored.decide(hunks, 'accepted'));
  await stored.compareWithProofs();
  return files.map(({ path }) => path);
}
