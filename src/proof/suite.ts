import type { Draft } from '../draft/draft';
import type { Job } from '../round/job';
import type { Thread } from '../runs/thread';
import type { Proof } from '../schemas/documents';
import type { Command } from '../schemas/task';
import { conclude, judge, notRun, findingSchema, type Finding } from './judge';
import type { Prover } from './prover';
import { expectationOf, firstRunOf, sameCommand, suiteCommand } from './reproduction';

const ONCE = (): boolean => false;

/** Adds one run of the whole suite to a proof. The user can refuse it or skip it. */
export async function withSuite(job: Job, prover: Prover, proof: Proof): Promise<Proof> {
  const { round, state, draft, commands } = job;
  const finding = await round.thread.remember('suite', findingSchema.optional(), async (inner) => {
    const suite = await suiteCommand(draft);
    // The user has asked for more, so this is not the last state of the code.
    if (!suite || state.unheard.length || proof.checks.some((check) => sameCommand(check, suite))) return undefined;
    const own = inner.branch('suite', round.partSignal('suite'));
    try {
      const command = await commands.permit(own, { ...suite, purpose: 'suite' });
      return command ? await examine(draft, prover, own, { ...suite, command }) : undefined;
    } catch (error) {
      if (inner.signal.aborted || !own.signal.aborted) throw error;
      return undefined;
    }
  });
  if (!finding) return proof;
  const findings = [...proof.checks.map((result) => ({ result, concerns: [] })), finding];
  return (await round.thread.record('proof', { proof: conclude(findings, proof.concerns, proof.covers) })).proof;
}

/** The suite runs on the unfixed code only when that is needed to tell old failures from new ones. */
async function examine(draft: Draft, prover: Prover, thread: Thread, suite: Command): Promise<Finding> {
  const after = await prover.trial(thread, suite, 'suite', ONCE);
  if (!after.failures && !firstRunOf(draft, suite))
    return { result: { ...notRun(suite).result, verdict: 'checksPass', after }, concerns: [] };

  const before = await prover.trialBefore(thread, suite, ONCE);
  const expected = expectationOf(draft, suite);
  const { result, concerns } = judge(draft.log, suite, before, after, expected);
  // A suite that fails as it did before, in a form that names no tests, says nothing about the change.
  const namesTests = result.newFailures.length + result.oldFailures.length > 0;
  if (before.failures && after.failures && after.started && !namesTests && !expected.required) {
    return { result: { ...result, verdict: 'unchecked' }, concerns: [{ kind: 'oldFailures', subject: suite.command }] };
  }
  return { result, concerns: concerns.filter(({ kind }) => kind === 'oldFailures') };
}
