import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { Brain } from '../brain/brain';
import { sinceEarlyEnding } from '../crew/unfinished';
import { accountForBrain } from '../reading/account';
import { Material } from '../reading/material';
import { planTool } from '../reading/plan';
import { writeUp } from '../reading/report';
import { readWave } from '../reading/wave';
import type { Job } from '../round/job';
import type { Ending } from '../round/round';
import { askUserTool, switchTool } from '../round/tools';
import type { User } from '../round/user';
import type { RunState } from '../runs/state';
import { promptSchema, type Prompt } from '../schemas/events';
import type { Task } from '../schemas/task';

const ORCHESTRATE_PROMPT = `You are the brain of Fleet, directing a reading job. You see a map of the material, not its contents.
Deliver a plan: for each part, what to read (globs, folders, files or web addresses), the question, the form of the answer (Fleet adds each finding's source, line and quotation), and the cheapest tier that suffices. Fleet cuts the parts to size and has workers read them, so make no part for each folder, and ask all that you want of the same files in one. The background must hold all that a worker needs to judge.
When the findings come, remove duplicates, reread the sources where they conflict or a quotation was not found, and rule. Plan another wave if something is missing.
Then reply with the report in Markdown: the answer first, each claim cited as [path:line], and last what you cross-checked. Fleet adds the account of the files.
Don't narrate. Answer a plain question plainly. Use the user's language.`;

/** What the brain may read itself, in characters: enough to plan, and later to cross-check. */
const ALLOWANCE = { planning: 30_000, checking: 200_000 };
const MAX_WAVES = 4;

/** Orchestrator: the brain splits, read-only workers read in waves, and the brain cross-checks, rules and reports. */
export async function orchestrate(job: Job): Promise<Ending> {
  const { round, state, user, draft } = job;
  const { thread } = round;
  const material = await Material.open(job);
  const [plan, alone] = [planTool(job, material), aloneTool(user)];
  const elsewhere = switchTool(round, user, 'fix for any symptom to explain, advise for a change to the code.');
  const read = readTool(draft, {
    edits: false,
    allowance: () => (user.letsGoAlone || state.workers.length ? ALLOWANCE.checking : ALLOWANCE.planning),
    otherSource: (name) => material.linesOfDocument(name),
  });
  const brain = Brain.join(
    job,
    ORCHESTRATE_PROMPT,
    [read, searchTool(draft), askUserTool(user)],
    [plan, alone, elsewhere],
  );

  const prompt = (await brain.isFresh(thread))
    ? await thread.remember('opening', promptSchema, () => opening(state.task, material))
    : followUp(state);
  let turn = await brain.converse(thread, prompt, [plan, alone, elsewhere]);
  for (let wave = 1; turn.kind === 'wave'; wave++) {
    const text = await readWave(job, material, turn);
    turn = await brain.converse(thread, { text }, wave < MAX_WAVES ? [plan] : []);
  }
  const { text } = turn;
  const { report } = await thread.step('report', async () => ({
    report: await writeUp(state, material, text, user.letsGoAlone),
  }));
  return { outcome: report.outcome ?? 'reported', cause: report.cause };
}

/** What a wave that was cut short had found. The user's own words follow it as mail. */
function followUp(state: RunState): Prompt {
  const account = state.untold.length && state.hasUnreportedWave ? state.waves.slice(-1).map(accountForBrain) : [];
  return { text: [...sinceEarlyEnding(state), ...account].join('\n') };
}

async function opening(task: Task, material: Material): Promise<Prompt> {
  const notes = task.notes?.map(({ title, text }) => `${title}\n${text}`) ?? [];
  const text = [task.problem, task.trace, ...notes, `The material:\n${await material.map()}`]
    .filter(Boolean)
    .join('\n\n');
  return { text, images: task.images, effort: 'low' };
}

function aloneTool(user: User): Tool {
  return tool(
    'alone',
    'Ask leave to read a small job yourself.',
    z.object({ why: z.string() }),
    async ({ why }, { thread }) =>
      (await user.askToGoAlone(thread, why)) ? 'Go on alone.' : 'The user wants a crew. Deliver a plan.',
  );
}
