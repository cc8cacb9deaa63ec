import { t } from '@vscode/l10n';
import * as z from 'zod';
import { requireInstructions } from '../agent/instructions';
import { converse, saidSchema, type Said } from '../agent/loop';
import type { AgentRuntime } from '../agent/request';
import { tool, type Tool } from '../agent/tool';
import { editSchema, placed, HOW_TO_EDIT } from '../agent/tools/edit-input';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { stage } from '../draft/staging';
import type { Job } from '../round/job';
import { endingFor } from '../round/round';
import { runTool } from '../round/tools';
import type { Thread } from '../runs/thread';
import type { Prompt } from '../schemas/events';
import { parsePlace } from '../schemas/place';
import type { WorkerRole } from './supervise';

const BUILDER_PROMPT = `You are a worker in Fleet. The brain has decided what to change; carry out your assignment exactly, in the project's style, and nothing else.
The code is in your brief, so usually one edit call with \`done\` is enough. Fleet runs the checks afterwards.
If the brief's root cause or architecture seems wrong or leaves a design choice open, ask the brain instead of deciding.
Your conclusion is a few sentences with no code: what you did, and anything the brain should know.`;

/** Room for a conclusion, and not for source text (R11). */
const MAX_CONCLUSION = 1200;

/** What the crew decides for a worker's edits. */
export interface Territory {
  /** Takes these files for the worker, or throws a `Refusal` that says whose they are. */
  claim(worker: string, paths: string[]): void;
  /** The brain's reason for changing a file. */
  reasonFor(worker: string, path: string): string;
}

/** Gets the brain's answer to a worker's question. */
export type AskBrain = (thread: Thread, worker: string, question: string) => Promise<string>;

/** A worker that changes code. */
export function builder(
  { draft, commands, round }: Pick<Job, 'draft' | 'commands' | 'round'>,
  askBrain: AskBrain,
  territory: Territory,
): WorkerRole<Said> {
  const editInput = z.object({
    edits: z
      .array(editSchema.extend({ every: z.boolean().optional().describe('Replace each old, as in a rename') }))
      .min(1)
      .overwrite(placed),
    done: z.string().optional().describe('Your conclusion, if this finishes the work'),
  });
  const edit = tool(
    'edit',
    HOW_TO_EDIT,
    editInput,
    async ({ edits, done }, { agent, thread }) => {
      await thread.step('edited', async () => {
        const paths = await Promise.all(edits.map(({ at }) => draft.project.resolve(parsePlace(at).file)));
        const reasoned = edits.map((each, index) => ({ ...each, why: territory.reasonFor(agent, paths[index]!) }));
        const files = await stage(draft, reasoned, { agent });
        await requireInstructions(
          draft,
          agent,
          files.map(({ path }) => path),
        );
        territory.claim(
          agent,
          files.map(({ path }) => path),
        );
        return { agent, files };
      });
      return done?.trim() ? { delivered: { kind: 'said', text: done } as const } : 'Edited.';
    },
    saidSchema,
  );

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

/** Has a worker edit until it concludes, in words that are short enough to pass on. */
export async function untilConclusion(
  runtime: AgentRuntime,
  thread: Thread,
  worker: string,
  tools: Tool<Said>[],
  prompt: Prompt,
): Promise<string> {
  const { text } = await converse(runtime, thread, { agent: worker, prompt, tools });
  if (text.length <= MAX_CONCLUSION) return text;
  const again = {
    text: 'That is too long for the brain, which sees your diff anyway. Conclude in a few sentences, with no code.',
  };
  const shorter = await converse(runtime, thread, { agent: worker, prompt: again, tools });
  return shorter.text.length <= MAX_CONCLUSION ? shorter.text : t('Its conclusion was too long to pass on.');
}
