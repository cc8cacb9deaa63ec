import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import type { Hiring } from '../crew/cost-guard';
import { inDependencyOrder } from '../crew/schedule';
import type { Draft } from '../draft/draft';
import { Refusal } from '../refusal';
import type { User } from '../round/user';
import type { Thread } from '../runs/thread';
import { briefSchema, orderSchema, type Assignment, type Brief, type Order } from '../schemas/documents';
import { editedFileSchema } from '../schemas/events';
import { agreed } from '../schemas/questions';
import { onlyApproves } from './approval';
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

type BriefInput = z.output<typeof briefInput>;

/** Why a brief goes back to the brain, and whether the user has asked to have the amended one built unseen. */
interface Amendment {
  text: string;
  isCleared: boolean;
}

const stagedSchema = z.object({ brief: briefSchema, staged: z.array(editedFileSchema), hadCrew: z.boolean() });

export function briefTool(draft: Draft, hiring: Hiring): Tool<Order> {
  const { user } = hiring;
  const description =
    'Workers get it verbatim. frozen: globs that must not change. behaviour: what only a person can judge. after: assignment numbers, from 1. A later brief keeps the parts it omits.';
  let held: (Amendment & { input: BriefInput }) | undefined;
  return tool(
    'brief',
    description,
    briefInput,
    async (given, { thread }) => {
      const input = held ? amended(held.input, given) : given;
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
      const isCleared = await thread.remember(
        'isCleared',
        z.boolean(),
        () => !brief.assignments.length || !!held?.isCleared,
      );
      const amendment = isCleared ? undefined : await askForAmendment(user, thread);
      held = amendment && { ...amendment, input };
      if (amendment) return `No worker has started. Give a brief with only the parts that change.\n${amendment.text}`;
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

/** Words count whichever button came with them, and so do any that the brain has not heard yet. */
async function askForAmendment(user: User, thread: Thread): Promise<Amendment | undefined> {
  const answer = await user.ask(thread, { kind: 'amend' });
  const hasMail = await thread.remember('hasMail', z.boolean(), () =>
    thread.state.unheard.some(({ text, images }) => images?.length || !onlyApproves(text)),
  );
  const asksForChange = !onlyApproves(answer.text ?? '');
  if (!asksForChange && !hasMail) return undefined;
  return {
    text: asksForChange ? `The user wants the brief amended: ${answer.text}` : 'The user has more to say.',
    isCleared: !asksForChange || !agreed(answer),
  };
}

/** A list that the brain leaves out of an amended brief arrives empty. Edits and assignments stand or go together. */
function amended(earlier: BriefInput, later: BriefInput): BriefInput {
  const { edits, assignments } = later.edits.length || later.assignments.length ? later : earlier;
  const tests = later.tests.length ? later.tests : earlier.tests;
  const checks = later.checks.length ? later.checks : earlier.checks;
  return { ...earlier, ...later, edits, assignments, tests, checks };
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
