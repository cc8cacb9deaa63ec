import { unseenInstructions } from '../agent/instructions';
import { LINES_HAVE_MOVED } from '../agent/tools/edit-input';
import { sinceEarlyEnding } from '../crew/unfinished';
import type { Draft } from '../draft/draft';
import type { Host } from '../round/host';
import { BRAIN } from '../runs/view';
import type { Prompt } from '../schemas/events';
import type { Evidence } from '../schemas/evidence';
import { aboutChecks } from './collect-evidence';

/** The brain's first message in a mode that changes code: all the evidence (R5), and the project's instructions. */
export async function opening(
  draft: Draft,
  host: Host,
  { text, excerpts, origin }: Evidence,
  outlinesLong = false,
): Promise<Prompt> {
  const { state } = draft.log;
  const files = excerpts.map(({ file }) => file);
  for (const file of files) await draft.show(BRAIN, file);
  const instructions = await unseenInstructions(
    draft,
    BRAIN,
    [...files, ...(origin ? [origin.file] : [])],
    outlinesLong,
  );
  const { language = 'en' } = host;
  const reads = !language.startsWith('en') && `The user's editor is set to the language ${language}.`;
  return {
    text: [text, aboutChecks(state, host), reads, instructions].filter(Boolean).join('\n\n'),
    images: state.task.images,
    effort: 'low',
  };
}

/** A later round's: what became of the last change. The user's own words follow it as mail. */
export function followUp(draft: Draft): Prompt {
  const { news, proposals } = draft.log.state;
  const pending = draft.changes.map(({ path }) => path).join(', ');
  const lines = [
    ...sinceEarlyEnding(draft.log.state),
    news.trim(),
    pending && `Your edits to ${pending} still stand, awaiting the user.`,
    proposals.length && LINES_HAVE_MOVED,
  ];
  return { text: lines.filter(Boolean).join('\n'), effort: 'low' };
}
