import * as z from 'zod';
import { Stuck } from '../agent/loop';
import type { Tool } from '../agent/tool';
import { ModelError } from '../models/model';
import type { Job } from '../round/job';
import { endingFor } from '../round/round';
import type { Thread } from '../runs/thread';
import type { AgentState, EditedFile, Fields, Role } from '../schemas/events';

/** What makes a kind of worker. Its tools are all that it can do. */
export interface WorkerRole<Delivery> {
  name: Exclude<Role, 'brain'>;
  system: string;
  tools: Tool<Delivery>[];
}

const workerReportSchema = z.object({
  worker: z.string(),
  state: z.enum(['done', 'stopped', 'failed', 'unstarted']),
  conclusion: z.string(),
  changedNothing: z.boolean().optional(),
  /** Its conclusion is that the work it was to test is wrong, perhaps by this rule of the project's. */
  fault: z.object({ rule: z.string().optional() }).optional(),
});
export type WorkerReport = z.infer<typeof workerReportSchema>;

/** Whether each worker's latest report is that it is done. */
export const isFinished = (reports: WorkerReport[]): boolean =>
  [...new Map(reports.map(({ worker, state }) => [worker, state])).values()].every((state) => state === 'done');

/** Numbers a new worker. Its model has come from the cost guard, which only a delivery of the brain's reaches (R9). */
export async function hire(
  thread: Thread,
  { name, system, tools }: WorkerRole<unknown>,
  post: Pick<Fields<'joined'>, 'model' | 'task' | 'files'>,
): Promise<string> {
  const joining = { ...post, role: name, system, tools: tools.map((tool) => tool.define()) };
  return (await thread.step('joined', () => ({ ...joining, agent: String(thread.state.agents.size) }))).agent;
}

/** Sees one shift of a worker's to a report. If the user stops it, its edits in that shift are taken back. */
export function supervise(
  { round, draft }: Pick<Job, 'round' | 'draft'>,
  thread: Thread,
  worker: string,
  work: (thread: Thread) => Promise<string | Pick<WorkerReport, 'conclusion' | 'fault'>>,
): Promise<WorkerReport> {
  return thread.remember('shift', workerReportSchema, async (inner) => {
    const since = await inner.mark();
    const own = inner.branch('work', round.partSignal(worker));
    const edited = (): EditedFile[] => draft.before((agent) => agent === worker, since);
    let report: WorkerReport & { state: AgentState };
    try {
      await own.record('stateChanged', { agent: worker, state: 'working' });
      const result = await work(own);
      report = { worker, state: 'done', ...(typeof result === 'string' ? { conclusion: result } : result) };
    } catch (error) {
      inner.signal.throwIfAborted();
      if (own.signal.aborted) {
        await inner.record('edited', { agent: worker, files: edited() });
        report = { worker, state: 'stopped', conclusion: '' };
      } else if (error instanceof Stuck || error instanceof ModelError) {
        report = { worker, state: 'failed', conclusion: error.message };
      } else {
        throw round.stop(endingFor(error));
      }
    }
    await inner.record('stateChanged', { agent: worker, state: report.state, conclusion: report.conclusion });
    return { ...report, changedNothing: edited().every(({ path, blob }) => blob === draft.entry(path).blob) };
  });
}
