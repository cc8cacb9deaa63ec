import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import type { Hiring } from '../crew/cost-guard';
import { inDependencyOrder } from '../crew/schedule';
import type { Draft } from '../draft/draft';
import { Refusal } from '../refusal';
import { briefSchema, orderSchema, type Assignment, type Brief, type Order } from '../schemas/documents';
import { editedFileSchema } from '../schemas/events';
import { agreed } from '../schemas/questions';
import { commitWork, readWork, workInput } from './work';

const items = z.array(z.string()).optional();
const briefInput = z.object({
  decisions: items,
  modules: items,
  contracts: items,
  flow: z.string().optional(),
  constraints: items,
  frozen: items,
  ...workInput.shape,
});

const stagedSchema = z.object({ brief: briefSchema, staged: z.array(editedFileSchema), hadCrew: z.boolean() });

export function briefTool(draft: Draft, hiring: Hiring): Tool<Order> {
  const { user } = hiring;
  const description =
    'Workers get it verbatim. frozen: globs that must not change. behaviour: what only a person can judge. after: assignment numbers, from 1. A later brief keeps the parts it omits.';
  return tool(
    'brief',
    description,
    briefInput,
    async (input, { thread }) => {
      const { brief, staged, hadCrew } = await thread.remember('staged', stagedSchema, async () => {
        const { work, staged } = await readWork(draft, input);
        const earlier = {
          decisions: [],
          modules: [],
          contracts: [],
          flow: '',
          constraints: [],
          frozen: [],
          ...thread.state.brief,
        };
        const { decisions, modules, contracts, flow, constraints, frozen } = { ...earlier, ...input };
        if (work.assignments.length && !decisions.length) throw new Refusal('Workers need your decisions.');
        const brief = {
          decisions,
          modules,
          contracts,
          flow,
          constraints,
          frozen,
          ...work,
          assignments: inSeries(work.assignments),
        };
        return { brief, staged, hadCrew: thread.state.workers.length > 0 };
      });
      const goesAlone = !brief.assignments.length && !hadCrew;
      if (goesAlone && !(await user.askToGoAlone(thread, brief.edits.map(({ why }) => why).join(' ')))) {
        throw new Refusal('Nothing was changed. The user wants a crew to build it, so give assignments.');
      }
      await thread.record('brief', { brief });
      const answer = brief.assignments.length ? await user.ask(thread, { kind: 'amend' }) : undefined;
      if (answer?.text && agreed(answer))
        return `No worker has started. The user wants the brief amended: ${answer.text}`;
      return {
        delivered: {
          ...(await commitWork(hiring, thread, brief, staged)),
          background: inWords(brief),
          frozen: brief.frozen,
        },
      };
    },
    orderSchema,
  );
}

/** What the review gives a verdict on. */
export const itemsOf = (brief?: Brief): string[] => [...(brief?.decisions ?? []), ...(brief?.constraints ?? [])];

/** Each worker builds on all those before it. */
function inSeries(assignments: Assignment[]): Assignment[] {
  const order = inDependencyOrder(assignments);
  return assignments.map((assignment, index) => ({ ...assignment, after: order.slice(0, order.indexOf(index)) }));
}

function inWords({ decisions, modules, contracts, flow, constraints, frozen }: Brief): string {
  const parts = {
    Decisions: decisions,
    Modules: modules,
    Contracts: contracts,
    'Data flow': flow ? [flow] : [],
    Constraints: constraints,
    'Must not change': frozen,
  };
  return Object.entries(parts)
    .flatMap(([title, lines]) => (lines.length ? [`${title}:`, ...lines.map((line) => `- ${line}`)] : []))
    .join('\n');
}
