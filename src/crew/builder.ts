import * as z from 'zod';
import type { Said } from '../agent/loop';
import { tool } from '../agent/tool';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import type { Job } from '../round/job';
import { endingFor } from '../round/round';
import { runTool } from '../round/tools';
import type { Thread } from '../runs/thread';
import { editTool, MAX_CONCLUSION, type Territory } from './editing';
import type { WorkerRole } from './supervise';

const BUILDER_PROMPT = `You are a worker in Fleet. The brain has decided what to change; carry out your assignment exactly, in the project's style, and nothing else.
The code is in your brief, so usually one edit call with \`done\` is enough. Fleet runs the checks afterwards.
If the brief's root cause or architecture seems wrong or leaves a design choice open, ask the brain instead of deciding.
Your conclusion is a few sentences with no code: what you did, and anything the brain should know.`;

/** Gets the brain's answer to a worker's question. */
export type AskBrain = (thread: Thread, worker: string, question: string) => Promise<string>;

/** A worker that changes code. */
export function builder(
  { draft, commands, round }: Pick<Job, 'draft' | 'commands' | 'round'>,
  askBrain: AskBrain,
  territory: Territory,
): WorkerRole<Said> {
  const edit = editTool(draft, territory);

  const ask = tool(
    'ask',
    'Ask the brain.',
    z.object({ question: z.string().min(1).max(MAX_CONCLUSION) }),
    async ({ question }, { agent, thread }) => {
      await thread.record('stateChanged', { agent, state: 'asking' });
      const ruling = await askBrain(thread, agent, question).catch((error: unknown) => {
        thread.signal.throwIfAborted();
        // The brain's failure is the run's, and not this worker's.
        throw round.stop(endingFor(error));
      });
      await thread.record('stateChanged', { agent, state: 'working' });
      return ruling;
    },
  );
  const tools = [readTool(draft, { edits: true }), searchTool(draft), edit, runTool(draft, commands), ask];
  return { name: 'builder', system: BUILDER_PROMPT, tools };
}
