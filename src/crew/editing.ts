// What every worker that edits has in common.
import * as z from 'zod';
import { t } from '@vscode/l10n';
import { requireInstructions } from '../agent/instructions';
import { saidSchema, converse, type Said } from '../agent/loop';
import type { AgentRuntime } from '../agent/request';
import { tool, type Tool } from '../agent/tool';
import { editSchema, placed, HOW_TO_EDIT } from '../agent/tools/edit-input';
import type { Draft } from '../draft/draft';
import { stage } from '../draft/staging';
import type { Thread } from '../runs/thread';
import type { EditedFile, Prompt } from '../schemas/events';
import { parsePlace } from '../schemas/place';

/** Room for a conclusion, and not for source text (R11). */
export const MAX_CONCLUSION = 1200;

/** What is decided for a worker's edits. */
export interface Territory {
  /** Takes these files for the worker as they would be, or throws a `Refusal` that says why not. */
  claim(worker: string, files: EditedFile[]): void;
  /** The reason for changing a file. */
  reasonFor(worker: string, path: string): string;
  /** Whether an edit to this file is a test, even among code. */
  isTest?(path: string): boolean;
}

const editInput = z.object({
  edits: z
    .array(editSchema.extend({ every: z.boolean().optional().describe('Replace each old, as in a rename') }))
    .overwrite(placed),
  done: z.string().optional().describe('Your conclusion, if this finishes the work'),
});

export function editTool(draft: Draft, territory: Territory): Tool<Said> {
  return tool(
    'edit',
    HOW_TO_EDIT,
    editInput,
    async ({ edits, done }, { agent, thread }) => {
      await thread.step('edited', async () => {
        const paths = await Promise.all(edits.map(({ at }) => draft.project.resolve(parsePlace(at).file)));
        const reasoned = edits.map((each, index) => ({
          ...each,
          why: territory.reasonFor(agent, paths[index]!),
          test: territory.isTest?.(paths[index]!),
        }));
        const files = await stage(draft, reasoned, { agent });
        await requireInstructions(
          draft,
          agent,
          files.map(({ path }) => path),
        );
        territory.claim(agent, files);
        return { agent, files };
      });
      return done?.trim() ? { delivered: { kind: 'said', text: done } as const } : 'Edited.';
    },
    saidSchema,
  );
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
