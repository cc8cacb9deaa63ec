import { setImmediate as nextTick } from 'node:timers/promises';
import pLimit from 'p-limit';
import * as z from 'zod';
import { converse, type Said } from '../agent/loop';
import type { AgentRuntime } from '../agent/request';
import type { Tool } from '../agent/tool';
import type { Job } from '../round/job';
import type { Thread } from '../runs/thread';
import { BRAIN } from '../runs/view';
import type { Prompt } from '../schemas/events';
import type { Mode } from '../schemas/task';

const ONLY_ASK: Record<Mode, string[]> = { fix: ['ask', 'switch'], advise: ['ask'], orchestrate: ['ask', 'alone'] };

type BrainJob = AgentRuntime & Pick<Job, 'round' | 'state' | 'host' | 'user'>;

/** The run's one brain and its one conversation (R5). */
export class Brain {
  private readonly floor = pLimit(1);

  private constructor(
    private readonly job: BrainJob,
    /** What it may use in any turn. */
    private readonly basics: Tool[],
  ) {}

  /** The prompt and tools are logged once, so later rounds and later versions of Fleet keep the same prefix. */
  static join(job: BrainJob, system: string, basics: Tool[], deliveries: Tool<unknown>[]): Brain {
    const { round, state, host } = job;
    if (!state.agents.size) {
      // With nobody there to answer, a tool that only asks would be paid for in vain.
      const isUseful = ({ name }: Tool<unknown>): boolean =>
        !host.unattended || !ONLY_ASK[state.task.mode].includes(name);
      const tools = [...basics, ...deliveries].filter(isUseful).map((tool) => tool.define(true));
      round.thread.log.append('joined', {
        agent: BRAIN,
        role: 'brain',
        model: state.brain,
        system,
        tools,
        task: '',
        files: [],
      });
    }
    return new Brain(job, basics);
  }

  /** Whether this is the round in which the brain first hears of the task. */
  isFresh(thread: Thread): Promise<boolean> {
    return thread.remember('isFresh', z.boolean(), () => !thread.state.agent(BRAIN).history.length);
  }

  converse<Delivery>(thread: Thread, prompt: Prompt, deliveries: Tool<Delivery>[]): Promise<Delivery | Said> {
    return converse(this.job, thread, { agent: BRAIN, prompt, tools: [...this.basics, ...deliveries] });
  }

  /** Answers a worker's question, one worker at a time. */
  async rule(thread: Thread, worker: string, question: string): Promise<string> {
    const { text } = await thread.step('ruling', async (inner) => {
      // On resume, a question that the brain was in the middle of gets the floor back first.
      if (!inner.state.agent(BRAIN).history.some(({ key }) => key?.startsWith(`${inner.name}/`))) await nextTick();
      // Stopping the worker must not cut the brain's own conversation short.
      const own = inner.branch('brain', this.job.round.thread.signal);
      const prompt = { text: `Worker ${worker} asks: ${question}\n\nAnswer in plain words, which it gets verbatim.` };
      const turn = { agent: BRAIN, prompt, tools: this.basics, isAside: true };
      const answer = await this.floor(() => {
        // No answer is bought for a worker that was stopped while it waited its turn.
        inner.signal.throwIfAborted();
        return converse<never>(this.job, own, turn);
      });
      return { worker, question, text: answer.text };
    });
    return text;
  }

  /** For a job that the lowest tier is too weak for (R6). A yes ends this run in favour of a new one. */
  async offerStronger(thread: Thread): Promise<void> {
    const { round, state, user, models } = this.job;
    const stronger = await thread.remember('strongerBrain', z.string().optional(), async (inner) => {
      if (!models.isLowestTier(state.brain.id) || state.answersTo('strongerBrain').length) return undefined;
      const model = await models.strongerThan(state.brain);
      return model && (await user.agrees(inner, { kind: 'strongerBrain', current: state.brain.label, model }))
        ? model.id
        : undefined;
    });
    if (stronger) throw round.stop({ outcome: 'handedOver', successor: { mode: state.task.mode, brain: stronger } });
  }
}
