import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import type { Proposal } from '../../draft/proposal';
import type { Run } from '../../fleet/run';
import { Project } from '../../project/project';
import { messageOf } from '../../refusal';
import type { Hunk, ProposedFile } from '../../schemas/events';
import { workspaceRoots } from '../buffers';
import { fitting, planWrite, type Direction } from './plan';
import type { Typing } from './typing';
import type { UndoTracker } from './undo';
import { Overtaken, write } from './write';

/** Most of a file's time is spent waiting for the editor to load it. */
const FILES_AT_ONCE = 10;
/** A key that lands between a plan and its write calls for a new plan. */
const ATTEMPTS = 5;

export interface Errand {
  run: Run;
  proposal: Proposal;
  direction: Direction;
  /** Hunks that are not in the state that the direction starts from are passed over. */
  isWanted(hunk: Hunk): boolean;
  undo: UndoTracker;
  typing: Typing;
}

/** Writes hunks into their files or takes them out, and says what stood in the way. One file does not stop the others. */
export async function bring(errand: Errand): Promise<string[]> {
  const project = await Project.open(workspaceRoots());
  const files = errand.proposal.files.filter((file) => dueIn(file, errand).length);
  const troubles = await pLimit(FILES_AT_ONCE).map(files, async (file) => {
    try {
      // A link that leads out of the project may have been put on the path since the run.
      await Promise.all([file.path, file.movedFrom ?? file.path].map((path) => project.resolve(path)));
      return await bringFile(file, errand, ATTEMPTS);
    } catch (error) {
      return messageOf(error);
    }
  });
  return [...new Set(troubles)].filter((trouble) => trouble !== undefined);
}

const dueIn = (file: ProposedFile, errand: Errand): Hunk[] =>
  errand.proposal
    .hunksIn(file, errand.direction === 'apply' ? 'pending' : 'accepted')
    .filter((hunk) => errand.isWanted(hunk));

async function bringFile(file: ProposedFile, errand: Errand, attempts: number): Promise<string | undefined> {
  const { run, proposal, direction, undo, typing } = errand;
  run.refuseIfElsewhere();
  // The user may have rejected some while the earlier files were written.
  const due = dueIn(file, errand);
  if (!due.length) return undefined;
  const plan = await planWrite(proposal, file, due, direction);
  const hunks = fitting(plan);
  if (!hunks.length) return t('{0} has changed since. Fleet left your text as it is.', file.path);
  try {
    const before = (await write(plan, typing)) ?? plan.current?.bytes;
    run.decide(hunks, direction === 'apply' ? 'accepted' : 'pending');
    undo.record({ file, direction, hunks, bytes: { before, after: plan.result?.bytes } });
  } catch (error) {
    if (error instanceof Overtaken && attempts > 1) return bringFile(file, errand, attempts - 1);
    throw error;
  }
  if (hunks.length === due.length) return undefined;
  return t(
    'Fleet changed {0} in {1} of {2} places. The rest have changed since, so it left them.',
    file.path,
    hunks.length,
    due.length,
  );
}
