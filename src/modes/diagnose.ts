import * as z from 'zod';
import { HOW_TO_EDIT } from '../agent/tools/edit-input';
import { readTool } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { Brain } from '../brain/brain';
import { collectEvidence, startBaseline } from '../brain/collect-evidence';
import { followUp, opening } from '../brain/opening';
import { reviewTool } from '../brain/review';
import { specTool } from '../brain/spec';
import { testerModel } from '../crew/verification';
import type { Job } from '../round/job';
import type { Ending } from '../round/round';
import { askUserTool, runTool, switchTool } from '../round/tools';
import { isTestFile } from '../runners/test-files';
import { succeeded } from '../schemas/command-result';
import { promptSchema, type Prompt } from '../schemas/events';
import { carryOut } from './carry-out';

const GIVE_CASES =
  'Write no tests. If none shows the bug, give two or three short cases, "input -> result", for a worker who has the report.';

const diagnosePrompt = (
  hasTester: boolean,
): string => `You are the brain of Fleet. Find the root cause and deliver a spec, which Fleet applies and checks.
Each line read or written costs the user money. You get one look, so think first: in one reply, read just the functions that could hold the cause or need the edit (about 100 lines, no whole files or tests), with any searches. If none is likely, trace a few scratch lines. Look again only if the cause is still unknown.
Fix the cause and its twins, not the symptom, rewriting only what changes. Rather than guess, end with what you ruled out and lack.
Edit up to 40 lines yourself; assign more to the fewest, cheapest workers. ${hasTester ? GIVE_CASES : 'If no test shows the bug, add one.'}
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
  const hasTester = await thread.remember('hasTester', z.boolean(), () => canHaveTester(job));
  const brain = Brain.join(job, diagnosePrompt(hasTester), basics, [spec, review, elsewhere]);

  const prompt = (await brain.isFresh(thread)) ? await investigate(job, brain, hasTester) : followUp(draft);
  const diagnosis = await brain.converse(thread, prompt, [spec, elsewhere]);
  if (diagnosis.kind === 'said') return { outcome: 'answered' };
  return carryOut(job, diagnosis, { brain, tools: [spec, review], hasTester });
}

async function investigate(job: Job, brain: Brain, hasTester: boolean): Promise<Prompt> {
  const { thread } = job.round;
  const { evidence, check } = await collectEvidence(job, thread);
  startBaseline(job);
  // A diagnosis is hard when nothing points into the code itself.
  if (!evidence.origin || isTestFile(evidence.origin.file)) await brain.offerStronger(thread);
  // A failure that is already there will be the proof, and then no worker reads the instructions.
  const expectsTester = hasTester && (!check || succeeded(check.result));
  return thread.remember('opening', promptSchema, () => opening(job.draft, job.host, evidence, expectsTester));
}

/** It takes a cheap model, tests to add to, and a way to run them. */
async function canHaveTester(job: Job): Promise<boolean> {
  const { host, draft } = job;
  if (host.unattended && !host.permissions().commands.length) return false;
  return (
    (await draft.project.files()).some((path) => isTestFile(path) || path.endsWith('.rs')) && !!(await testerModel(job))
  );
}
