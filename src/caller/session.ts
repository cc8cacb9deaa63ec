import pLimit from 'p-limit';
import * as z from 'zod';
import type { Run } from '../fleet/run';
import { Refusal } from '../refusal';
import { BRAIN } from '../runs/view';
import { refuseIfUnfit, type Task } from '../schemas/task';
import { CalledRun, type Asked, type Visit } from './called-run';
import { Seats } from './seats';
import { diagnoseInput } from './tools';
import type { Result } from './turn';

/** What differs between the faces that an agent can call: `fleet mcp`, and the editor's tools. */
export interface Venue {
  /** Starts a run whose brain is `CALLER_BRAIN`, among the models of `seats.joinedTo`. */
  start(task: Task, seats: Seats): Promise<Run>;
  /** Opens a run afresh among those models, since the user may have decided on its hunks meanwhile. */
  reopen(id: string, seats: Seats): Promise<Run>;
  /** For the agent: how the user approves hunks here. */
  howToApprove: string;
}

/** A calling agent's dealings with Fleet, one run at a time. */
export class Session {
  private current?: CalledRun;
  private readonly starting = pLimit(1);

  constructor(private readonly venue: Venue) {}

  get run(): Run | undefined {
    return this.current?.run;
  }

  /** Throws a `Refusal` that tells the agent what to do instead. */
  async call(
    name: string,
    { worker, ...input }: Record<string, unknown>,
    visit: Visit & { callerName: string },
  ): Promise<Result | Asked> {
    if (name === 'diagnose') await this.starting(() => this.diagnose(input, visit.callerName));
    if (!this.current) throw new Refusal('There is no run. Call diagnose first.');
    if (name === 'stop') await this.stop();
    if (name === 'diagnose' || name === 'stop') return this.current.call(BRAIN, 'wait', {}, visit);
    // Some models fill in every parameter, with 0 or null for none.
    return this.current.call(Number(worker) ? String(Number(worker)) : BRAIN, name, input, visit);
  }

  async stop(): Promise<void> {
    this.run?.stop();
    await this.run?.idle;
  }

  private async diagnose(input: unknown, callerName: string): Promise<void> {
    const parsed = diagnoseInput.safeParse(input);
    if (!parsed.success) throw new Refusal(z.prettifyError(parsed.error));
    const { problem, check, followUp } = parsed.data;
    const task: Task = { mode: 'fix', problem, check: check?.trim() ? { command: check.trim() } : undefined };
    // A call that is wrong must not cost the run that is under way.
    refuseIfUnfit(task);
    await this.stop();

    const { venue } = this;
    const seats = new Seats(callerName);
    const earlier = followUp && this.run && (await venue.reopen(this.run.view.id, seats));
    if (earlier) earlier.say(problem, undefined, 'caller');
    this.current = new CalledRun(earlier || (await venue.start(task, seats)), seats, venue.howToApprove);
  }
}
