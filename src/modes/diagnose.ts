import type { Prompt } from '../agent/loop';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { Brain } from '../brain/brain';
import { collectEvidence } from '../brain/collect-evidence';
import { followUp, opening } from '../brain/opening';
import { reviewTool } from '../brain/review';
import { specTool } from '../brain/spec';
import type { Ending } from '../round/ending';
import type { Job } from '../round/job';
import { askUserTool, runTool, switchTool } from '../round/tools';
import { isTestFile } from '../runners/test-files';
import { carryOut } from './carry-out';
import { DIAGNOSE_PROMPT } from './diagnose.prompt';

/** Diagnose & Fix: evidence, diagnosis, spec, crew, review. */
export async function diagnoseAndFix(job: Job): Promise<Ending> {
  const { round, draft } = job;
  const { thread } = round;
  const [spec, review] = [specTool(job), reviewTool(round)];
  const elsewhere = switchTool(round, 'If there is no symptom: advise builds a feature, orchestrate reads in bulk.');
  const basics = [readTool(draft, { edits: true }), searchTool(draft), runTool(job), askUserTool(round)];
  const brain = Brain.join(round, DIAGNOSE_PROMPT, basics, [spec, review, elsewhere]);

  const prompt = (await brain.isFresh(thread)) ? await investigate(job, brain) : followUp(job);
  const diagnosis = await brain.converse(thread, prompt, [spec, elsewhere]);
  if (diagnosis.kind === 'said') return { outcome: 'answered' };
  return carryOut(job, diagnosis, { brain, tools: [spec, review], needsTest: true });
}

async function investigate(job: Job, brain: Brain): Promise<Prompt> {
  const { thread } = job.round;
  const { evidence } = await collectEvidence(job, thread);
  // A diagnosis is hard when nothing points into the code itself.
  if (!evidence.origin || isTestFile(evidence.origin.file)) await brain.offerStronger(thread);
  return thread.remember(() => opening(job, evidence));
}
