import { HOW_TO_EDIT } from '../agent/tools/edit-input';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { Brain } from '../brain/brain';
import { collectEvidence } from '../brain/collect-evidence';
import { followUp, opening } from '../brain/opening';
import { reviewTool } from '../brain/review';
import { specTool } from '../brain/spec';
import type { Job } from '../round/job';
import type { Ending } from '../round/round';
import { askUserTool, runTool, switchTool } from '../round/tools';
import { isTestFile } from '../runners/test-files';
import { promptSchema, type Prompt } from '../schemas/events';
import { carryOut } from './carry-out';

const DIAGNOSE_PROMPT = `You are the brain of Fleet. Find the root cause and deliver a spec. Fleet applies it, runs the checks, and returns any failure.
Be very frugal: each line read or written costs the user money. You get one look, so think first: in one reply, read the listed functions that could hold the cause or need the edit (about 110 lines, no whole files or tests), with one narrow search if callers or twins matter. Then deliver the spec; look again only if the cause is still unknown.
Fix the cause and its twins, not the symptom, rewriting only what changes. Rather than guess, end with what you ruled out and lack.
Edit up to 40 lines yourself; assign more to the fewest, cheapest workers that suffice. If no test shows the bug, add one.
Don't narrate. Answer a plain question plainly. Use the user's language.
${HOW_TO_EDIT}`;

/** Diagnose & Fix: evidence, diagnosis, spec, crew, review. */
export async function diagnoseAndFix(job: Job): Promise<Ending> {
  const { round, user, draft, commands } = job;
  const { thread } = round;
  const [spec, review] = [specTool(draft, job), reviewTool()];
  const elsewhere = switchTool(
    round,
    user,
    'If there is no symptom: advise builds a feature, orchestrate reads in bulk.',
  );
  const basics = [readTool(draft, { edits: true }), searchTool(draft), runTool(draft, commands), askUserTool(user)];
  const brain = Brain.join(job, DIAGNOSE_PROMPT, basics, [spec, review, elsewhere]);

  const prompt = (await brain.isFresh(thread)) ? await investigate(job, brain) : followUp(draft);
  const diagnosis = await brain.converse(thread, prompt, [spec, elsewhere]);
  if (diagnosis.kind === 'said') return { outcome: 'answered' };
  return carryOut(job, diagnosis, { brain, tools: [spec, review] });
}

async function investigate(job: Job, brain: Brain): Promise<Prompt> {
  const { thread } = job.round;
  const { evidence } = await collectEvidence(job, thread);
  // A diagnosis is hard when nothing points into the code itself.
  if (!evidence.origin || isTestFile(evidence.origin.file)) await brain.offerStronger(thread);
  return thread.remember('opening', promptSchema, () => opening(job.draft, job.host, evidence));
}
