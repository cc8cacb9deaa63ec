import { takeBackUnfinished } from '../crew/unfinished';
import { advise } from '../modes/advise';
import { diagnoseAndFix } from '../modes/diagnose';
import { orchestrate } from '../modes/orchestrate';
import { recheck } from '../proof/prover';
import type { Job } from '../round/job';
import { propose, takeAfresh } from '../round/propose';
import { endingFor, type Round, type Ending } from '../round/round';
import { endedEarly } from '../schemas/documents';
import type { Mode } from '../schemas/task';

const MODES: Record<Mode, (job: Job) => Promise<Ending>> = {
  fix: diagnoseAndFix,
  orchestrate,
  advise,
};

/** Plays a round to a stated outcome, whatever happens, and puts what it has changed to the user. */
export async function play(round: Round, opening: Promise<Job>): Promise<Ending> {
  const { thread } = round;
  let job: Job | undefined;
  let ending: Ending;
  try {
    const { state, host, commands } = (job = await opening);
    if (state.round > 1 && !state.isRecheck) await takeAfresh(job, thread);
    const canRunCommands =
      state.task.mode !== 'orchestrate' && (!host.unattended || host.permissions().commands.length > 0);
    if (canRunCommands) await commands.open();
    ending = await (state.isRecheck ? recheck : MODES[state.task.mode])(job);
  } catch (error) {
    ending = endingFor(thread.signal.aborted ? thread.signal.reason : error);
  }
  round.stop(ending);
  try {
    if (job && !job.state.isRecheck) {
      if (endedEarly(ending.outcome)) takeBackUnfinished(job.draft);
      propose(job.draft);
    }
    await job?.commands.release();
  } catch (error) {
    return endingFor(error);
  }
  return ending;
}
