import * as z from 'zod';
import type { Said } from '../agent/loop';
import { pathMatcher } from '../draft/search';
import { describeProof } from '../proof/describe';
import { Refusal } from '../refusal';
import type { Job } from '../round/job';
import type { Thread } from '../runs/thread';
import { filesOf, targetsOf, type Assignment, type Order } from '../schemas/documents';
import type { EditedFile } from '../schemas/events';
import type { Proof } from '../schemas/proof';
import { builder, type AskBrain } from './builder';
import { untilConclusion, type Territory } from './editing';
import { covers, schedule, taskOf } from './schedule';
import { hire, supervise, type WorkerReport, type WorkerRole } from './supervise';
import { criteria, workerBrief } from './worker-brief';

const handBackSchema = z.object({ worker: z.string(), text: z.string() });

/** The workers that change code, and who may edit what. */
export class Crew implements Territory {
  private readonly role: WorkerRole<Said>;
  private readonly assignments = new Map<string, Assignment>();
  /** The files and folders of each worker that has not finished. */
  private readonly held = new Map<string, string[]>();
  private frozen: string[] = [];

  constructor(
    private readonly job: Job,
    askBrain: AskBrain,
  ) {
    this.role = builder(job, askBrain, this);
  }

  /** Runs the assignments side by side where they are independent. Resolves when no worker is writing any more. */
  async dispatch(thread: Thread, { work, models, background, frozen }: Order): Promise<WorkerReport[]> {
    const { draft } = this.job;
    this.frozen = frozen;
    const workers: string[] = [];
    for (const [index, assignment] of work.assignments.entries()) {
      const [task, files] = [taskOf(assignment.changes), filesOf(assignment)];
      const worker = await hire(thread, this.role, { model: models[index]!, task, files });
      workers.push(worker);
      this.assignments.set(worker, assignment);
      this.held.set(worker, files);
    }

    const shared = `${background}\n\n${criteria(work, thread.state.evidence?.check)}`.trim();
    const reports = new Map<number, Promise<WorkerReport>>();
    const carryOut = async (own: Thread, index: number, after: number[]): Promise<WorkerReport> => {
      const worker = workers[index]!;
      const earlier = await Promise.all(after.map((other) => reports.get(other)!));
      const lacking = earlier.find(
        ({ state }, at) => state !== 'done' && work.assignments[index]!.after.includes(after[at]!),
      );
      if (lacking) {
        await own.record('stateChanged', { agent: worker, state: 'stopped' });
        return { worker, state: 'stopped', conclusion: `It never started, as it depends on worker ${lacking.worker}.` };
      }
      const done = earlier.filter(({ state }) => state === 'done');
      return supervise(this.job, own, worker, async (inner) => {
        const text = await inner.remember('assignment', z.string(), () =>
          workerBrief(draft, worker, work.assignments[index]!, done),
        );
        return untilConclusion(this.job, inner, worker, this.role.tools, { shared, text, effort: 'low' });
      });
    };
    for (const { index, after } of schedule(work.assignments)) {
      reports.set(
        index,
        carryOut(thread.branch('assignment'), index, after).finally(() => this.held.delete(workers[index]!)),
      );
    }
    await Promise.allSettled(reports.values());
    return Promise.all(reports.values());
  }

  /** Sends work back to the same worker, its context intact (R15). */
  sendBack(thread: Thread, worker: string, text: string): Promise<WorkerReport> {
    const work = (inner: Thread): Promise<string> =>
      untilConclusion(this.job, inner, worker, this.role.tools, { text, effort: 'medium' });
    return supervise(this.job, thread, worker, work).finally(() => this.held.delete(worker));
  }

  /** A failed check goes to the worker whose file it names first, else to the last one to finish (R15). */
  async handBack(thread: Thread, proof: Proof, reports: WorkerReport[]): Promise<WorkerReport> {
    const { draft } = this.job;
    const { worker, text } = await thread.remember('handBack', handBackSchema, async () => {
      const failure = await describeProof(draft, proof);
      const [named] = reports
        .flatMap(({ worker }) =>
          draft.before((agent) => agent === worker, 0).map(({ path }) => ({ worker, at: failure.indexOf(path) })),
        )
        .filter(({ at }) => at >= 0)
        .sort((a, b) => a.at - b.at);
      return {
        worker: (named ?? reports.at(-1)!).worker,
        text: `${failure}\n\nMend it if it comes from your work. If the brief itself is at fault, say so and change nothing.`,
      };
    });
    return this.sendBack(thread, worker, text);
  }

  claim(worker: string, files: EditedFile[]): void {
    const paths = files.map(({ path }) => path);
    const own = this.held.get(worker) ?? [];
    for (const path of paths) {
      if (this.frozen.some((pattern) => pathMatcher(pattern)(path))) {
        throw new Refusal(
          `Nothing was changed. The brief says that ${path} must not change. Ask the brain if you cannot do without.`,
        );
      }
      const owner = !covers(own, path) && [...this.held].find(([, places]) => covers(places, path))?.[0];
      if (owner)
        throw new Refusal(`Nothing was changed. ${path} is worker ${owner}'s. Say in your conclusion what it needs.`);
    }
    this.held.set(worker, [...own, ...paths]);
  }

  reasonFor(worker: string, path: string): string {
    const changes = this.assignments.get(worker)?.changes ?? [];
    const own = changes.filter((change) => covers(targetsOf(change), path));
    return [...new Set((own.length ? own : changes).map(({ why }) => why))].join(' ');
  }
}
