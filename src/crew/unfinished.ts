// What a round that ends early leaves behind: edits that are half made, and news that the brain has not had.
import type { Draft } from '../draft/draft';
import type { Agent, RunState } from '../runs/state';

/** Takes back what each worker has changed since it last finished, except in a file that another has built on. */
export function takeBackUnfinished(draft: Draft): void {
  const { log } = draft;
  const lastEditorOf = (path: string): string | undefined =>
    log.events
      .filter((event) => event.type === 'edited')
      .findLast(({ files }) => files.some((file) => file.path === path))?.agent;
  if (log.state.openProposal) return;
  for (const { agent } of log.state.workers.filter(({ state }) => state !== 'done')) {
    // What the user has been offered stands, whoever wrote it.
    const since = log.events.findLastIndex(
      (event) =>
        event.type === 'proposed' || (event.type === 'stateChanged' && event.agent === agent && event.state === 'done'),
    );
    const files = draft
      .before((editor) => editor === agent, since)
      .filter(({ path, blob }) => blob !== draft.entry(path).blob && lastEditorOf(path) === agent);
    if (files.length) log.append('edited', { agent, files });
  }
}

/** For the brain, at the start of the next round: why the last one ended, and how far its workers had got. */
export function sinceEarlyEnding({ earlyEnding, untold }: RunState): string[] {
  if (!earlyEnding) return [];
  return [`Your last round ended early. ${earlyEnding.cause ?? 'The user stopped it.'}`, ...untold.flatMap(progressOf)];
}

function progressOf({ agent, role, state, conclusion, task, files, history }: Agent): string[] {
  if (state === 'done') return [`Worker ${agent} had finished, and concludes:\n${conclusion}`];
  // The account of its wave names what a reader left unread.
  if (role === 'reader') return [];
  const how = history.length ? 'did not finish, and its unfinished edits were taken back' : 'never started';
  return [`Worker ${agent} ${how}. Still to do: ${task} ${files.slice(0, 10).join(', ')}`.trim()];
}
