import { HOW_TO_EDIT } from '../agent/tools/edit-input';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { Brain } from '../brain/brain';
import { briefTool, itemsOf } from '../brain/brief';
import { collectEvidence } from '../brain/collect-evidence';
import { followUp, opening } from '../brain/opening';
import { reviewTool } from '../brain/review';
import { folderMap } from '../project/folder-map';
import type { Job } from '../round/job';
import type { Ending } from '../round/round';
import { askUserTool, runTool, switchTool } from '../round/tools';
import { promptSchema, type Prompt } from '../schemas/events';
import { carryOut } from './carry-out';

const ADVISE_PROMPT = `You are the brain of Fleet, as the architect of a feature or rework. Deliver a brief; workers build it in order, Fleet runs the checks, and you review the diff.
Each line you read or write costs the user many times what a worker's does. Make one read of only what the design depends on, 150 lines or so; workers are given the files they change.
Settle every design choice, once, and write no code that a worker can. Use as few workers as can be, at the cheapest tier that suffices. Have tests added; Fleet runs them.
For up to 40 lines, give edits and no assignments. Don't narrate. Answer a plain question plainly. Use the user's language.
${HOW_TO_EDIT}`;

const MAP_LINES = 40;

/** Advisor: the brain writes an architecture brief, workers build it in series, and the brain reviews for consistency. */
export async function advise(job: Job): Promise<Ending> {
  const { round, state, user, draft, commands } = job;
  const { thread } = round;
  const [brief, review] = [briefTool(draft, job), reviewTool(() => itemsOf(state.brief))];
  const elsewhere = switchTool(round, user, 'fix for any symptom to explain, orchestrate for bulk reading.');
  const basics = [readTool(draft, { edits: true }), searchTool(draft), runTool(draft, commands), askUserTool(user)];
  const brain = Brain.join(job, ADVISE_PROMPT, basics, [brief, review, elsewhere]);

  const prompt = (await brain.isFresh(thread)) ? await survey(job, brain) : followUp(draft);
  const design = await brain.converse(thread, prompt, [brief, elsewhere]);
  if (design.kind === 'said') return { outcome: 'answered' };
  return carryOut(job, design, { brain, tools: [brief, review] });
}

async function survey(job: Job, brain: Brain): Promise<Prompt> {
  const { thread } = job.round;
  await brain.offerStronger(thread);
  const { evidence } = await collectEvidence(job, thread);
  return thread.remember('opening', promptSchema, async () => {
    const files = await job.draft.project.files();
    const map = evidence.index.length ? `\n\nThe project:\n${folderMap(files, MAP_LINES)}` : '';
    return opening(job.draft, job.host, { ...evidence, text: evidence.text + map });
  });
}
