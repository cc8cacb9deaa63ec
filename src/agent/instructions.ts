import type { Draft } from '../draft/draft';
import { instructionsFor } from '../project/instructions';
import { Refusal } from '../refusal';
import type { Agent } from '../runs/state';

/** Longer instructions cost the brain more than its reading does, and are mostly about other things. */
const SHORT_CHARACTERS = 1200;
const MOST_HEADINGS = 12;
const OUTLINED = 'A worker will hold your diff to them.';

/** Whether this agent was given some instructions only in outline. */
export const hasOnlyOutlines = ({ history }: Agent): boolean =>
  history.some((event) => event.type !== 'replied' && event.text.includes(OUTLINED));

/**
 * The project's instructions for these files, leaving out those that the agent already has. They are whole, unless
 * `outlinesLong` says that a worker will check the agent's diff against the long ones.
 */
export async function unseenInstructions(
  { log, project }: Draft,
  agent: string,
  files: string[],
  outlinesLong = false,
): Promise<string> {
  const heard = log.state.agent(agent).history.filter((event) => event.type !== 'replied');
  const outlines = outlinesLong || hasOnlyOutlines(log.state.agent(agent));
  return (await instructionsFor(project, files))
    .map(({ path, text }) => ({ title: `The project's instructions in ${path}:`, text }))
    .filter(({ title }) => !heard.some((event) => event.text.includes(title)))
    .map(({ title, text }) =>
      outlines && text.length > SHORT_CHARACTERS ? `${title} ${outlineOf(text)} ${OUTLINED}` : `${title}\n${text}`,
    )
    .join('\n\n');
}

function outlineOf(text: string): string {
  const headings = text.replace(/^```[^]*?^```/gm, '').match(/(?<=^#{1,2} ).{1,40}/gm) ?? [];
  return `${text.split('\n').length} lines, on ${headings.slice(0, MOST_HEADINGS).join('; ') || 'how to work here'}.`;
}

/** Nobody edits a file without having been given the instructions for it. */
export async function requireInstructions(draft: Draft, agent: string, files: string[]): Promise<void> {
  const unseen = files.length ? await unseenInstructions(draft, agent, files) : '';
  if (unseen) throw new Refusal(`Nothing was changed. Read this, then send the edits again.\n\n${unseen}`);
}
