import type { Job } from '../round/job';
import { unheard } from '../round/round';
import type { Thread } from '../runs/thread';
import type { Proof } from '../schemas/documents';
import type { Command } from '../schemas/task';
import { conclude, judge, notRun, type Finding } from './judge';
import type { Prover } from './prover';
import { expectationOf, firstRunOf, sameCommand, suiteCommand } from './reproduction';

const ONCE = (): boolean => false;

/** Adds one run of the whole suite to a proof. The user can refuse it or skip it. */
export async function withSuite(job: Job, prover: Prover, proof: Proof): Promise<Proof> {
  const { round, commands } = job;
  const finding = await round.thread.remember(async (inner) => {
    const suite = await suiteCommand(job);
    // The user has asked for more, so this is not the last state of the code.
    if (!suite || unheard(round.log).length || proof.checks.some((check) => sameCommand(check, suite)))
      return undefined;
    const own = inner.branch('suite', round.partSignal('suite'));
    try {
      const command = await commands.permit(own, { ...suite, purpose: 'suite' });
      return command ? await examine(job, prover, own, { ...suite, command }) : undefined;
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
async function examine(job: Job, prover: Prover, thread: Thread, suite: Command): Promise<Finding> {
  const after = await prover.trial(thread, suite, 'suite', ONCE);
  if (!after.failures && !firstRunOf(job, suite))
    return { result: { ...notRun(suite).result, verdict: 'checksPass', after }, concerns: [] };

  const before = await prover.trialBefore(thread, suite, ONCE);
  const expected = expectationOf(job, suite);
  const { result, concerns } = judge(job.round.log, suite, before, after, expected);
  // A suite that fails as it did before, in a form that names no tests, says nothing about the change.
  const namesTests = result.newFailures.length + result.oldFailures.length > 0;
  if (before.failures && after.failures && after.started && !namesTests && !expected.required) {
    return { result: { ...result, verdict: 'unchecked' }, concerns: [{ kind: 'oldFailures', subject: suite.command }] };
  }
  return { result, concerns: concerns.filter(({ kind }) => kind === 'oldFailures') };
}
