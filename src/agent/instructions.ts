import type { Draft } from '../draft/draft';
import { instructionsFor } from '../project/instructions';
import { Refusal } from '../refusal';

/** The project's instructions for these files, whole, leaving out those that the agent already has. */
export async function unseenInstructions({ log, project }: Draft, agent: string, files: string[]): Promise<string> {
  const heard = log.state.agent(agent).history.filter((event) => event.type !== 'replied');
  return (await instructionsFor(project, files))
    .map(({ path, text }) => ({ title: `The project's instructions in ${path}:`, text }))
    .filter(({ title }) => !heard.some((event) => event.text.includes(title)))
    .map(({ title, text }) => `${title}\n${text}`)
    .join('\n\n');
}

/** Nobody edits a file without having been given the instructions for it. */
export async function requireInstructions(draft: Draft, agent: string, files: string[]): Promise<void> {
  const unseen = files.length ? await unseenInstructions(draft, agent, files) : '';
  if (unseen) throw new Refusal(`Nothing was changed. Read this, then send the edits again.\n\n${unseen}`);
}
