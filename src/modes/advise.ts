import type { Prompt } from '../agent/loop';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { Brain } from '../brain/brain';
import { briefTool, itemsOf } from '../brain/brief';
import { collectEvidence } from '../brain/collect-evidence';
import { followUp, opening } from '../brain/opening';
import { reviewTool } from '../brain/review';
import { folderMap } from '../project/folder-map';
import type { Ending } from '../round/ending';
import type { Job } from '../round/job';
import { askUserTool, runTool, switchTool } from '../round/tools';
import { ADVISE_PROMPT } from './advise.prompt';
import { carryOut } from './carry-out';

const MAP_LINES = 40;

/** Advisor: the brain writes an architecture brief, workers build it in series, and the brain reviews for consistency. */
export async function advise(job: Job): Promise<Ending> {
  const { round, draft } = job;
  const { thread, log } = round;
  const [brief, review] = [briefTool(job), reviewTool(round, () => itemsOf(log.last('brief')?.brief))];
  const elsewhere = switchTool(round, 'fix for any symptom to explain, orchestrate for bulk reading.');
  const basics = [readTool(draft, { edits: true }), searchTool(draft), runTool(job), askUserTool(round)];
  const brain = Brain.join(round, ADVISE_PROMPT, basics, [brief, review, elsewhere]);

  const prompt = (await brain.isFresh(thread)) ? await survey(job, brain) : followUp(job);
  const design = await brain.converse(thread, prompt, [brief, elsewhere]);
  if (design.kind === 'said') return { outcome: 'answered' };
  return carryOut(job, design, { brain, tools: [brief, review], needsTest: false });
}

async function survey(job: Job, brain: Brain): Promise<Prompt> {
  const { thread } = job.round;
  await brain.offerStronger(thread);
  const { evidence } = await collectEvidence(job, thread);
  return thread.remember(async () => {
    const files = (await job.draft.project.files()).map((path) => ({ path }));
    const map = evidence.index.length ? `\n\nThe project:\n${folderMap(files, MAP_LINES)}` : '';
    return opening(job, { ...evidence, text: evidence.text + map });
  });
}
