import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { Said } from '../agent/loop';
import { pathMatcher } from '../draft/search';
import { describeProof } from '../proof/describe';
import { Refusal } from '../refusal';
import type { Job } from '../round/job';
import type { Thread } from '../runs/thread';
import { filesOf, targetsOf, type Assignment, type Order, type Review } from '../schemas/documents';
import type { EditedFile, Prompt } from '../schemas/events';
import type { Proof } from '../schemas/proof';
import { builder, type AskBrain } from './builder';
import { untilConclusion, type Territory } from './editing';
import { covers, schedule, taskOf } from './schedule';
import { hire, supervise, type WorkerReport, type WorkerRole } from './supervise';
import { criteria, workerBrief } from './worker-brief';

const handBackSchema = z.object({ worker: z.string(), text: z.string() });

/** All that a worker is to be told, kept until it starts, however late that is. */
interface Post {
  assignment: Assignment;
  shared: string;
  /** The workers that go before it, and those of them whose work it cannot do without. */
  follows: string[];
  needs: string[];
}

/** The workers that change code, and who may edit what. */
export class Crew implements Territory {
  private readonly role: WorkerRole<Said>;
  private readonly posts = new Map<string, Post>();
  private readonly latest = new Map<string, WorkerReport>();
  /** The workers of the last order, each after those that it follows. */
  private current: string[] = [];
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
    this.frozen = frozen;
    const workers: string[] = [];
    for (const [index, assignment] of work.assignments.entries()) {
      const [task, files] = [taskOf(assignment.changes), filesOf(assignment)];
      const worker = await hire(thread, this.role, { model: models[index]!, task, files });
      workers.push(worker);
      this.held.set(worker, files);
    }

    const shared = `${background}\n\n${criteria(work, thread.state.evidence?.check)}`.trim();
    const at = (index: number): string => workers[index]!;
    const reports = new Map<string, Promise<WorkerReport>>();
    for (const { index, after } of schedule(work.assignments)) {
      const [worker, assignment, own] = [at(index), work.assignments[index]!, thread.branch('assignment')];
      const post = { assignment, shared, follows: after.map(at), needs: assignment.after.map(at) };
      this.posts.set(worker, post);
      const turn = Promise.all(post.follows.map((other) => reports.get(other)!));
      reports.set(
        worker,
        turn.then(() => this.start(own, worker, post.needs)),
      );
    }
    this.current = [...reports.keys()];
    await Promise.allSettled(reports.values());
    return Promise.all(reports.values());
  }

  /**
   * Sends the brain's corrections back in the order of the work, and starts the workers that were waiting for them.
   * The reports end with those of any workers that have still not finished.
   */
  async correct(thread: Thread, corrections: Review['corrections']): Promise<WorkerReport[]> {
    if (!corrections.length) return [];
    const earlier = corrections.map(({ worker }) => worker).filter((worker) => !this.current.includes(worker));
    const reports: WorkerReport[] = [];
    const undone: WorkerReport[] = [];
    for (const worker of new Set([...earlier, ...this.current])) {
      const text = corrections.flatMap((each) => (each.worker === worker ? each.text : [])).join('\n\n');
      const last = this.latest.get(worker);
      if (last?.state === 'unstarted') {
        // The brain can have a worker do without what it has chosen not to have mended.
        const isRetried = (other: string): boolean => reports.some((report) => report.worker === other);
        const needs = this.posts.get(worker)!.needs.filter((other) => !text || isRetried(other));
        reports.push(await this.start(thread, worker, needs, text));
      } else if (text) reports.push(await this.shift(thread, worker, text));
      else if (last && last.state !== 'done') undone.push(last);
    }
    return [...reports, ...undone];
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
    return this.shift(thread, worker, text);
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
    const changes = this.posts.get(worker)?.assignment.changes ?? [];
    const own = changes.filter((change) => covers(targetsOf(change), path));
    return [...new Set((own.length ? own : changes).map(({ why }) => why))].join(' ');
  }

  /** A worker's first shift, unless work that it needs is missing. */
  private async start(thread: Thread, worker: string, needs: string[], text = ''): Promise<WorkerReport> {
    const lacking = needs.find((other) => this.latest.get(other)?.state !== 'done');
    if (!lacking) return this.shift(thread, worker, text);
    const conclusion = t('It never started, as it depends on worker {0}.', lacking);
    await thread.record('stateChanged', { agent: worker, state: 'stopped', conclusion });
    return this.note({ worker, state: 'unstarted', conclusion });
  }

  private async shift(thread: Thread, worker: string, text: string): Promise<WorkerReport> {
    const work = async (inner: Thread): Promise<string> =>
      untilConclusion(this.job, inner, worker, this.role.tools, await this.promptFor(inner, worker, text));
    return this.note(await supervise(this.job, thread, worker, work));
  }

  /** Work goes back to the same worker, its context intact (R15). One that has none yet gets its whole brief first (R10). */
  private async promptFor(thread: Thread, worker: string, text: string): Promise<Prompt> {
    if (thread.state.agent(worker).history.length) {
      const wasStopped = this.latest.get(worker)?.state === 'stopped';
      return {
        text: wasStopped ? `You were stopped, and your last edits were taken back.\n\n${text}` : text,
        effort: 'medium',
      };
    }
    const { assignment, shared, follows } = this.posts.get(worker)!;
    const earlier = follows.flatMap((other) => this.latest.get(other) ?? []);
    const brief = await thread.remember('assignment', z.string(), () =>
      workerBrief(this.job.draft, worker, assignment, earlier),
    );
    return { shared, text: text ? `${brief}\n\nThe brain adds: ${text}` : brief, effort: 'low' };
  }

  private note(report: WorkerReport): WorkerReport {
    this.latest.set(report.worker, report);
    this.held.delete(report.worker);
    return report;
  }
}
