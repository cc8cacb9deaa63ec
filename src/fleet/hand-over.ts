import type { RunLog } from '../runs/log';
import { BRAIN } from '../runs/view';
import { formatPlace } from '../schemas/place';
import type { Mode, Task } from '../schemas/task';
import { describeCheck } from '../wording/proof';

const KEPT = 12;

/** The task for a run that takes over: the same evidence, and what this run tried and learnt (R5). */
export function handOver(task: Task, log: RunLog, mode: Mode): Task {
  const learnt = log.events.flatMap((event): string[] => {
    switch (event.type) {
      case 'spec': {
        const { cause, edits, assignments } = event.spec;
        const places = [...edits, ...assignments.flatMap(({ changes }) => changes)].map(({ place }) =>
          formatPlace(place),
        );
        return [`Diagnosed: ${cause} Changed: ${places.join(', ')}`];
      }
      case 'proof':
        return event.proof.checks.map((check) => `Check ${check.command}: ${describeCheck(check)}`);
      case 'replied':
        return event.agent === BRAIN
          ? event.blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []))
          : [];
      default:
        return [];
    }
  });
  const { state } = log;
  const words = [...state.userSaid, ...state.answersTo('brain').map(({ answer }) => answer)];
  const earlier = {
    title: 'What an earlier run tried and ruled out. Its edits are gone unless the user accepted them',
    text: learnt.slice(-KEPT).join('\n'),
  };
  const reproduced = state.evidence?.check;
  return {
    ...task,
    mode,
    problem: [task.problem, ...words.flatMap((said) => said.text ?? [])].join('\n'),
    check: task.check && reproduced ? { command: reproduced.command, cwd: reproduced.cwd } : task.check,
    notes: [...(task.notes ?? []), ...(learnt.length ? [earlier] : [])],
  };
}
