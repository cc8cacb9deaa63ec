import { Draft } from '../draft/draft';
import { advise } from '../modes/advise';
import { diagnoseAndFix } from '../modes/diagnose';
import { orchestrate } from '../modes/orchestrate';
import { recheck } from '../proof/prover';
import { Commands } from '../round/commands';
import { endingFor, type Ending } from '../round/ending';
import type { Job } from '../round/job';
import { propose, takeAfresh } from '../round/propose';
import type { Round } from '../round/round';
import type { Mode } from '../schemas/task';

const MODES: Record<Mode, (job: Job) => Promise<Ending>> = {
  fix: diagnoseAndFix,
  orchestrate,
  advise,
};

/** Plays a round to a stated outcome, whatever happens, and puts what it has changed to the user. */
export async function play(round: Round): Promise<Ending> {
  const { log, host, thread } = round;
  let job: Job | undefined;
  let ending: Ending;
  try {
    const draft = new Draft(log, await host.openProject());
    job = { round, draft, commands: new Commands(round, draft) };
    if (log.all('roundStarted').length > 1) await takeAfresh(job, thread);
    const canRunCommands =
      round.task.mode !== 'orchestrate' && (!host.unattended || host.permissions().commands.length > 0);
    if (canRunCommands) job.commands.prepareSoon();
    ending = await (log.last('roundStarted')?.kind === 'recheck' ? recheck : MODES[round.task.mode])(job);
  } catch (error) {
    ending = endingFor(thread.signal.aborted ? thread.signal.reason : error);
  }
  round.stop(ending);
  try {
    if (job) propose(job.draft);
    await job?.commands.release();
  } catch (error) {
    return endingFor(error);
  }
  return ending;
}
