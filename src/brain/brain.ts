import { setImmediate as nextTick } from 'node:timers/promises';
import pLimit from 'p-limit';
import { converse, type Prompt, type Said } from '../agent/loop';
import type { Tool } from '../agent/tool';
import type { Round } from '../round/round';
import type { Thread } from '../runs/thread';
import { BRAIN } from '../runs/view';
import { agreed } from '../schemas/questions';
import type { Mode } from '../schemas/task';

const ONLY_ASK: Record<Mode, string[]> = { fix: ['ask', 'switch'], advise: ['ask'], orchestrate: ['ask', 'alone'] };

/** The run's one brain and its one conversation (R5). */
export class Brain {
  private readonly floor = pLimit(1);

  private constructor(
    private readonly round: Round,
    /** What it may use in any turn. */
    private readonly basics: Tool[],
  ) {}

  /** The prompt and tools are logged once, so later rounds and later versions of Fleet keep the same prefix. */
  static join(round: Round, system: string, basics: Tool[], deliveries: Tool<unknown>[]): Brain {
    if (!round.log.all('joined').length) {
      // With nobody there to answer, a tool that only asks would be paid for in vain.
      const isUseful = ({ name }: Tool<unknown>): boolean =>
        !round.host.unattended || !ONLY_ASK[round.task.mode].includes(name);
      const tools = [...basics, ...deliveries].filter(isUseful).map((tool) => tool.define());
      round.log.append('joined', { agent: BRAIN, model: round.brain, system, tools, task: '', files: [] });
    }
    return new Brain(round, basics);
  }

  /** Whether this is the round in which the brain first hears of the task. */
  isFresh(thread: Thread): Promise<boolean> {
    return thread.remember(() => !this.round.log.all('told').length);
  }

  converse<Delivery>(thread: Thread, prompt: Prompt, deliveries: Tool<Delivery>[]): Promise<Delivery | Said> {
    return converse(this.round, thread, { agent: BRAIN, prompt, tools: [...this.basics, ...deliveries] });
  }

  /** Answers a worker's question, one worker at a time. */
  async rule(thread: Thread, worker: string, question: string): Promise<string> {
    const { text } = await thread.step('ruling', async (inner) => {
      // On resume, a question that the brain was in the middle of gets the floor back first.
      if (!this.round.log.all('told').some(({ key }) => key?.startsWith(`${inner.name}/`))) await nextTick();
      // Stopping the worker must not cut the brain's own conversation short.
      const own = inner.branch('brain', this.round.thread.signal);
      const prompt = { text: `Worker ${worker} asks: ${question}\n\nAnswer in plain words, which it gets verbatim.` };
      const turn = { agent: BRAIN, prompt, tools: this.basics, isAside: true };
      return { worker, question, text: (await this.floor(() => converse<never>(this.round, own, turn))).text };
    });
    return text;
  }

  /** For a job that the lowest tier is too weak for (R6). A yes ends this run in favour of a new one. */
  async offerStronger(thread: Thread): Promise<void> {
    const { round } = this;
    const stronger = await thread.remember(async (inner) => {
      if (!round.models.isLowestTier(round.brain.id) || round.answersTo('strongerBrain').length) return undefined;
      const model = await round.models.strongerThan(round.brain);
      return model && agreed(await round.ask(inner, { kind: 'strongerBrain', current: round.brain.label, model }))
        ? model.id
        : undefined;
    });
    if (stronger) throw round.stop({ outcome: 'handedOver', successor: { mode: round.task.mode, brain: stronger } });
  }
}
