import type { Asked } from '../caller/called-run';
import { CALLER_BRAIN, type Seats } from '../caller/seats';
import type { Venue } from '../caller/session';
import { Questions } from '../fleet/questions';
import { Run } from '../fleet/run';
import type { Project } from '../project/project';
import type { Host } from '../round/host';
import { giveNotice } from '../runs/notice';
import type { Answer } from '../schemas/questions';
import type { Task } from '../schemas/task';
import { statusName } from '../wording/labels';
import type { WordedQuestion } from '../wording/questions';
import { approvalOf } from './approval';

export interface WorkspaceOptions {
  folder: string;
  /** Fleet's data folder. */
  home: string;
  /** Its questions and its brain are replaced by the client's. Throws a `Refusal` where Fleet cannot work. */
  openHost(): Host;
  /** The model whose workers Fleet is connected to, if any. */
  connectedBrain?: string;
  budgetUsd: number;
  /** Writes a run's waiting hunks to the project, and gives the files' paths. */
  write(run: Run, project: Project): Promise<string[]>;
}

/** The project that `fleet mcp` serves. */
export class Workspace implements Venue {
  /** Whether the client can put a form to the user. Otherwise every answer is no. */
  canAsk = false;
  private readonly questions = new Questions();

  constructor(private readonly options: WorkspaceOptions) {}

  get howToApprove(): string {
    const elsewhere = 'They can accept the hunks in VS Code, or run `fleet apply` with the run’s id themselves.';
    return this.canAsk
      ? `Call apply, which asks them. Or: ${elsewhere}`
      : `${elsewhere} Fleet cannot ask them anything in this client, so it runs only what \`fleet mcp --allow\` names.`;
  }

  async start(task: Task, seats: Seats): Promise<Run> {
    const options = { brain: CALLER_BRAIN, budgetUsd: this.options.budgetUsd };
    return this.noticed(Run.start(task, options, await this.hostFor(seats)));
  }

  async reopen(id: string, seats: Seats): Promise<Run> {
    return this.noticed(Run.open(id, await this.hostFor(seats)));
  }

  answer({ id }: Asked, answer: Answer): void {
    this.questions.answer(id, answer);
  }

  /** `write` refuses if the stored run has changed since the question, so what is written is what the user saw. */
  async approval(id: string): Promise<{ question: WordedQuestion; write(): Promise<string> }> {
    const host = this.options.openHost();
    const run = Run.open(id, host);
    await run.compareWithProofs();
    const write = async (): Promise<string> => {
      const paths = await this.options.write(run, await host.openProject());
      return `The user approved. Fleet wrote ${paths.join(', ')}. ${statusName(this.noticed(run).view.status)}.`;
    };
    return { question: approvalOf(run), write };
  }

  private noticed(run: Run): Run {
    giveNotice(this.options.home, this.options.folder, run.view.id);
    return run;
  }

  private async hostFor(seats: Seats): Promise<Host> {
    const host = this.options.openHost();
    const unattended = !this.canAsk;
    return {
      ...host,
      models: await seats.joinedTo(host.models, this.options.connectedBrain),
      unattended,
      ask: (_, id, signal) => (unattended ? Promise.resolve({ choice: 'no' }) : this.questions.ask(id, signal)),
    };
  }
}
