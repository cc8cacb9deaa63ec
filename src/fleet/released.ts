import { isCallers } from '../models/caller';
import { namesFile } from '../project/mentions';
import type { RunState } from '../runs/state';
import { agreed } from '../schemas/questions';

/** The user releases an ignored settings file by naming it or by answering. One that the run wrote is its own. */
export function isReleased(state: RunState, path: string): boolean {
  const replies = state.answersTo('brain').map(({ answer }) => answer);
  // What a calling agent passes on may be its own words.
  const said = isCallers(state.brain) ? [] : [{ text: state.task.problem }, ...state.userSaid];
  const words = [...said, ...replies].flatMap(({ text }) => text ?? []);
  const attached =
    state.task.notes?.flatMap(({ title, text }) => (title === 'Attached' && text === path ? text : [])) ?? [];
  return (
    namesFile([...words, ...attached, ...(state.task.paths ?? [])], path) ||
    state.answersTo('settingsFile').some(({ question, answer }) => question.path === path && agreed(answer)) ||
    state.proposals.some(({ files }) => files.some((file) => file.path === path))
  );
}
