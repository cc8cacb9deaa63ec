import type { DraftFile, Draft } from '../draft/draft';
import { freshStart } from '../draft/fresh-start';
import { differences, joinNeighbours, type Difference } from '../draft/hunks';
import type { TextFile } from '../project/text-file';
import { kindOf } from '../runs/reducer';
import type { Thread } from '../runs/thread';
import { filesOf } from '../schemas/documents';
import type { EditedFile, ProposedFile } from '../schemas/events';
import type { Job } from './job';

/** Puts the draft to the user as hunks, unless it already has been. */
export function propose(draft: Draft): void {
  const { log } = draft;
  const { openProposal, works } = log.state;
  if (openProposal) return;
  // The user meets the files in the brain's order, which starts at the cause.
  const named = works.flatMap(({ edits, assignments }) => [
    ...edits.map(({ place }) => place.file),
    ...assignments.flatMap(filesOf),
  ]);
  const rank = ({ path, movedFrom }: DraftFile): number => named.indexOf(movedFrom ?? path) >>> 0;
  const files = draft.changes
    .sort((a, b) => rank(a) - rank(b))
    .map((change, index) => toProposed(draft, change, `${log.events.length}.${index}`));
  if (files.length) log.append('proposed', { files });
}

/**
 * Starts the draft again from the user's files as they are now, keeping the hunks that are still pending.
 * Returns what the brain should know about the rest.
 */
export async function takeAfresh(
  { draft, host, commands }: Pick<Job, 'draft' | 'host' | 'commands'>,
  thread: Thread,
): Promise<string> {
  const { news } = await thread.step('takenAfresh', async () => {
    draft.project = await host.openProject();
    commands.invalidate();
    return freshStart(draft);
  });
  return news;
}

function toProposed(draft: Draft, { reasons, ...change }: DraftFile, id: string): ProposedFile {
  const file = { ...change, hunks: [] };
  const [base, result] = [draft.load(file.base, file.encoding), draft.load(file.result, file.encoding)];
  const [before, after] = [base?.rawLines ?? [], result?.rawLines ?? []];
  const whole = { start: 0, removed: before.length, resultStart: 0, added: after.length };
  const found = kindOf(file) === 'changed' ? joinNeighbours(differences(before, after), before) : [whole];
  return {
    ...file,
    hunks: found.map((hunk, index) => ({ ...hunk, id: `${id}.${index}`, why: reasonFor(hunk, base, result, reasons) })),
  };
}

/** The reason of the edit that wrote most of a hunk; of several, the latest. */
function reasonFor(
  hunk: Difference,
  base: TextFile | undefined,
  result: TextFile | undefined,
  reasons: EditedFile['reasons'],
): string {
  const [file, start, count] = hunk.added ? [result, hunk.resultStart, hunk.added] : [base, hunk.start, hunk.removed];
  const text = file?.decode(file.rawLines.slice(start, start + Math.min(count, 50)).join('')) ?? '';
  const share = (reason: { text: string }): number =>
    reason.text.split('\n', 500).reduce((sum, line) => sum + (text.includes(line.trim()) ? line.trim().length : 0), 0);
  const ranked = reasons.filter(({ why }) => why).map((reason) => ({ ...reason, share: share(reason) }));
  return ranked.sort((a, b) => a.share - b.share).at(-1)?.why ?? '';
}
