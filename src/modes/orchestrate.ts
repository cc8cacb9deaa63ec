import * as z from 'zod';
import type { Prompt } from '../agent/loop';
import { tool, type Tool } from '../agent/tool';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { Brain } from '../brain/brain';
import { Material } from '../reading/material';
import { planTool } from '../reading/plan';
import { writeReport } from '../reading/report';
import { readWave } from '../reading/wave';
import type { Ending } from '../round/ending';
import type { Job } from '../round/job';
import type { Round } from '../round/round';
import { askUserTool, isAlone, mayGoAlone, switchTool } from '../round/tools';
import { ORCHESTRATE_PROMPT } from './orchestrate.prompt';

/** What the brain may read itself, in characters: enough to plan, and later to cross-check. */
const ALLOWANCE = { planning: 30_000, checking: 200_000 };
const MAX_WAVES = 4;

/** Orchestrator: the brain splits, read-only workers read in waves, and the brain cross-checks, rules and reports. */
export async function orchestrate(job: Job): Promise<Ending> {
  const { round, draft } = job;
  const { thread, log } = round;
  const material = await Material.open(job);
  const [plan, alone] = [planTool(job, material), aloneTool(round)];
  const elsewhere = switchTool(round, 'fix for any symptom to explain, advise for a change to the code.');
  const read = readTool(draft, {
    edits: false,
    allowance: () => (isAlone(round) || round.view.agents.length > 1 ? ALLOWANCE.checking : ALLOWANCE.planning),
    otherSource: (name) => material.linesOfDocument(name),
  });
  const brain = Brain.join(
    round,
    ORCHESTRATE_PROMPT,
    [read, searchTool(draft), askUserTool(round)],
    [plan, alone, elsewhere],
  );

  const prompt = (await brain.isFresh(thread)) ? await thread.remember(() => opening(round, material)) : { text: '' };
  let turn = await brain.converse(thread, prompt, [plan, alone, elsewhere]);
  for (let wave = 1; turn.kind === 'wave'; wave++) {
    const text = await readWave(job, material, turn);
    turn = await brain.converse(thread, { text }, wave < MAX_WAVES ? [plan] : []);
  }
  const { text } = turn;
  if (!log.all('plan').length && !isAlone(round)) return { outcome: 'answered' };
  await thread.step('report', async () => ({ report: { text: await writeReport(log, material, text) } }));
  return { outcome: 'reported' };
}

async function opening({ task }: Round, material: Material): Promise<Prompt> {
  const notes = task.notes?.map(({ title, text }) => `${title}\n${text}`) ?? [];
  const text = [task.problem, task.trace, ...notes, `The material:\n${await material.map()}`]
    .filter(Boolean)
    .join('\n\n');
  return { text, images: task.images, effort: 'low' };
}

function aloneTool(round: Round): Tool {
  return tool(
    'alone',
    'Ask leave to read a small job yourself.',
    z.object({ why: z.string() }),
    async ({ why }, { thread }) =>
      (await mayGoAlone(round, thread, why)) ? 'Go on alone.' : 'The user wants a crew. Deliver a plan.',
  );
}
