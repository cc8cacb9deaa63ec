import { unseenInstructions } from '../agent/instructions';
import type { Prompt } from '../agent/loop';
import type { Job } from '../round/job';
import { BRAIN } from '../runs/view';
import type { Evidence } from '../schemas/evidence';
import { aboutChecks } from './collect-evidence';

/** The brain's first message in a mode that changes code: all the evidence (R5), and the project's instructions. */
export async function opening(job: Job, { text, excerpts, origin }: Evidence): Promise<Prompt> {
  const { draft, round } = job;
  const files = excerpts.map(({ file }) => file);
  for (const file of files) await draft.show(BRAIN, file);
  const instructions = await unseenInstructions(draft, BRAIN, [...files, ...(origin ? [origin.file] : [])]);
  const { language = 'en' } = round.host;
  const reads = !language.startsWith('en') && `The user's editor is set to the language ${language}.`;
  return {
    text: [text, aboutChecks(job), reads, instructions].filter(Boolean).join('\n\n'),
    images: round.task.images,
    effort: 'low',
  };
}

/** A later round's: what became of the last change. The user's own words follow it as mail. */
export function followUp({ round, draft }: Job): Prompt {
  const { log } = round;
  const lastTold = log.events.findLastIndex((event) => event.type === 'told' && event.agent === BRAIN);
  const news = log.events.slice(lastTold).map((event) => (event.type === 'takenAfresh' ? event.news : ''));
  const pending = draft.changes.map(({ path }) => path).join(', ');
  const lines = [
    news.join('').trim(),
    pending && `Your edits to ${pending} still stand, awaiting the user.`,
    log.all('proposed').length && 'In files that have changed, place edits with old, not by line.',
  ];
  return { text: lines.filter(Boolean).join('\n'), effort: 'low' };
}
