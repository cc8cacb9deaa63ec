import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import { inDependencyOrder } from '../crew/schedule';
import { Refusal } from '../refusal';
import type { Job } from '../round/job';
import { mayGoAlone } from '../round/tools';
import type { Assignment, Brief } from '../schemas/documents';
import { agreed } from '../schemas/questions';
import { commitWork, readWork, workInput, type Order } from './work';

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

export function briefTool(job: Job): Tool<Order> {
  const { round } = job;
  const description =
    'Workers get it verbatim. frozen: globs that must not change. behaviour: what only a person can judge. after: assignment numbers, from 1. A later brief keeps the parts it omits.';
  return tool('brief', description, briefInput, async (input, { thread }) => {
    const { brief, staged, hadCrew } = await thread.remember(async () => {
      const { work, staged } = await readWork(job, input);
      const earlier = {
        decisions: [],
        modules: [],
        contracts: [],
        flow: '',
        constraints: [],
        frozen: [],
        ...round.log.last('brief')?.brief,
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
      return { brief, staged, hadCrew: round.view.agents.length > 1 };
    });
    const needsLeave = !brief.assignments.length && !hadCrew;
    if (needsLeave && !(await mayGoAlone(round, thread, brief.edits.map(({ why }) => why).join(' ')))) {
      throw new Refusal('Nothing was changed. The user wants a crew to build it, so give assignments.');
    }
    await thread.record('brief', { brief });
    const answer = brief.assignments.length ? await round.ask(thread, { kind: 'amend' }) : undefined;
    if (answer?.text && agreed(answer))
      return `No worker has started. The user wants the brief amended: ${answer.text}`;
    return {
      delivered: {
        ...(await commitWork(job, thread, brief, staged)),
        background: inWords(brief),
        frozen: brief.frozen,
      },
    };
  });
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
