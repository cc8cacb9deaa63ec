// What Fleet itself tells a calling agent, between the messages of the run.
import { summarise } from '../runs/history';
import { BRAIN, type RunView } from '../runs/view';
import { endedEarly } from '../schemas/documents';
import { describeCommand } from '../wording/labels';
import { briefingAsMarkdown, cardAsMarkdown } from '../wording/markdown';
import { wordQuestion } from '../wording/questions';
import type { Turn } from './turn';

const MODELS: Record<string, string> = {
  mechanical: 'your cheapest model',
  routine: 'a mid-priced model',
  hard: 'a strong model',
};

export const callWait = (seat: string): string => `Call wait${seat === BRAIN ? '' : ` with worker ${seat}`}.`;

export const asWorker = (seat: string): string => `You are worker ${seat}. Pass worker ${seat} in every call to Fleet.`;

export const dismissal = (seat: string): string =>
  `Worker ${seat} has nothing more to do now. End your turn with just this: "The brain should call wait."`;

/** A worker fetches its own brief, which costs the brain no output and keeps the words verbatim (R10). */
export function summons(workers: [string, Turn][]): string {
  const lines = workers.map(
    ([seat, { model }]) =>
      `- On ${MODELS[model] ?? 'your own model'}: "Call Fleet's tool brief with worker ${seat}, and do as it says."`,
  );
  return [
    'Unless it is already at work, start a sub-agent for each line (fleet:worker if you have it), with just these words:',
    ...lines,
    'If you have no sub-agents, do that yourself. Then call wait.',
  ].join('\n');
}

export function activityOf({ questions: [asked], command, proposal }: RunView): string {
  if (asked) return `Waiting for the user: ${wordQuestion(asked.question).title}`;
  const activity = command ? describeCommand(command) : 'Fleet is working';
  return proposal ? `The user can review the changes now, while the last checks run. ${activity}` : activity;
}

/** The proof and the briefing (R19), and the hunks that now wait for the user. */
export function ending(view: RunView, howToApprove: string): string {
  const proof = view.cards.findLast(({ kind }) => kind === 'proof');
  const files = view.proposal?.files.map(({ path }) => path).join(', ');
  return [
    proof && cardAsMarkdown(proof, view),
    briefingAsMarkdown(view),
    `Run ${view.id} has ended. Tell the user the outcome as Fleet states it.`,
    summarise(view).pending &&
      !endedEarly(view.status) &&
      `Changes to ${files} await the user's approval. Do not make them yourself. ${howToApprove}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
