import { Stuck } from '../agent/loop';
import { ModelError } from '../models/model';
import { endingFor } from '../round/ending';
import type { Job } from '../round/job';
import type { Round } from '../round/round';
import type { Thread } from '../runs/thread';
import type { AgentState, Fields } from '../schemas/events';

export interface WorkerReport {
  worker: string;
  state: Extract<AgentState, 'done' | 'stopped' | 'failed'>;
  conclusion: string;
}

/** Whether each worker's latest report is that it is done. */
export const isFinished = (reports: WorkerReport[]): boolean =>
  [...new Map(reports.map(({ worker, state }) => [worker, state])).values()].every((state) => state === 'done');

/** Numbers a new worker. Its model has come from the cost guard, which only a delivery of the brain's reaches (R9). */
export async function hire(round: Round, thread: Thread, worker: Omit<Fields<'joined'>, 'agent'>): Promise<string> {
  return (await thread.step('joined', () => ({ ...worker, agent: String(round.view.agents.length) }))).agent;
}

/** Sees one stretch of a worker's work to a report. If the user stops it, its edits in that stretch are taken back. */
export function supervise(
  { round, draft }: Job,
  thread: Thread,
  worker: string,
  work: (thread: Thread) => Promise<string>,
): Promise<WorkerReport> {
  return thread.remember(async (inner) => {
    const since = await inner.remember(() => round.log.events.length);
    const own = inner.branch('work', round.partSignal(worker));
    let report: WorkerReport;
    try {
      await own.record('stateChanged', { agent: worker, state: 'working' });
      report = { worker, state: 'done', conclusion: await work(own) };
    } catch (error) {
      inner.signal.throwIfAborted();
      if (own.signal.aborted) {
        await inner.record('edited', { agent: worker, files: draft.before((agent) => agent === worker, since) });
        report = { worker, state: 'stopped', conclusion: '' };
      } else if (error instanceof Stuck || error instanceof ModelError) {
        report = { worker, state: 'failed', conclusion: error.message };
      } else {
        throw round.stop(endingFor(error));
      }
    }
    await inner.record('stateChanged', { agent: worker, state: report.state, conclusion: report.conclusion });
    return report;
  });
}
