import { t } from '@vscode/l10n';
import * as z from 'zod';
import { hasOnlyOutlines } from '../agent/instructions';
import type { Said } from '../agent/loop';
import type { Tool } from '../agent/tool';
import type { Brain } from '../brain/brain';
import { Causes } from '../brain/next-cause';
import { forReview, type Reviewed } from '../brain/review';
import { Crew } from '../crew/crew';
import { isFinished, type WorkerReport } from '../crew/supervise';
import { Verification, type Verified } from '../crew/verification';
import { Prover, withEarlierChecks } from '../proof/prover';
import type { CheckRun } from '../proof/verdict/facts';
import type { Job } from '../round/job';
import { propose, takeAfresh } from '../round/propose';
import type { Ending } from '../round/round';
import { BRAIN } from '../runs/view';
import type { Order } from '../schemas/documents';
import type { Proof } from '../schemas/proof';

const MAX_ATTEMPTS = 5;
const HAND_BACKS = 2;
/** By the number of proofs that have failed. */
const EFFORTS = ['low', 'medium', 'high'] as const;

/** New work, or corrections to the last. */
type Instruction = Order | Reviewed;

type Done = Verified & { reports: WorkerReport[] };

interface Manner {
  brain: Brain;
  tools: Tool<Instruction>[];
  /** A cheap worker can test a change that no test covers. */
  hasTester?: boolean;
}

const isInstruction = (turn: Instruction | Said): turn is Instruction =>
  turn.kind === 'order' || (turn.kind === 'review' && turn.corrections.length > 0);

/** From the brain's order to an outcome: crew, checks, review, and round again until the change stands or is given up. */
export async function carryOut(job: Job, order: Order, manner: Manner): Promise<Ending> {
  const attempts = new Attempts(job, manner, order);
  let next: Instruction | Ending = order;
  while ('kind' in next) next = await attempts.attempt(next);
  return next;
}

class Attempts {
  private readonly crew: Crew;
  private readonly prover: Prover;
  private readonly verification: Verification;
  private readonly causes: Causes;
  /** At the present cause. */
  private count = 0;
  private hasConsulted = false;
  private failedProofs = 0;
  /** A late stage has found a fault, so from then on the hunks wait for every stage. */
  private provesInFull = false;

  constructor(
    private readonly job: Job,
    private readonly manner: Manner,
    private order: Order,
  ) {
    this.crew = new Crew(job, (...question) => manner.brain.rule(...question));
    this.prover = new Prover(job);
    this.causes = new Causes(job);
    this.verification = new Verification(job, () => this.prove());
  }

  async attempt(instruction: Instruction): Promise<Instruction | Ending> {
    const { round, draft } = this.job;
    const isLast = ++this.count === MAX_ATTEMPTS;
    const since = await round.thread.mark();
    const done = instruction.kind === 'order' ? await this.build(instruction) : await this.correct(instruction);
    const turn = await this.goOnToNextCause(done, since);
    if (turn) return turn;
    const { reports, proof, fault } = { ...done, ...(await this.verify(done.proof)) };
    const hasFailed = proof.verdict === 'checksFail';
    if (hasFailed && proof.needsBrain && isLast) return givenUp();

    // The brain's own edit, once it has passed with nothing for it to rule on, needs no further request.
    if (reports.length || proof.needsBrain || fault) {
      const turn = await this.consult(
        proof,
        async () => toRuleOn(fault) + (await forReview(draft, reports, proof, since)),
      );
      if (isInstruction(turn)) {
        return isLast
          ? { outcome: 'failed', cause: t('The brain was still not satisfied after {0} attempts.', MAX_ATTEMPTS) }
          : turn;
      }
      if (turn.kind === 'said' && !isFinished(reports)) {
        return { outcome: 'failed', cause: t('A worker did not finish, and the brain did not accept the rest.') };
      }
    }
    if (!hasFailed && (await this.isUnchanged())) return { outcome: 'unchanged' };
    return hasFailed || !this.prover.isWaiting ? { outcome: proof.verdict } : this.runLateStages(isLast);
  }

  /** Where the change has mended some of a red check's failures and broken nothing. Undefined where it has not. */
  private async goOnToNextCause({ proof, reports }: Done, since: number): Promise<Instruction | Ending | undefined> {
    const run = this.mendsSome(proof);
    if (!run) return undefined;
    const { draft, round } = this.job;
    this.causes.moveOn(run);
    [this.count, this.failedProofs] = [0, 0];
    const review = reports.length
      ? await round.thread.remember('forReview', z.string(), () => forReview(draft, reports, undefined, since))
      : '';
    const text = `${review}\n\n${await this.causes.describe(run)}`.trim();
    const turn = await this.manner.brain.converse(round.thread, { text, effort: 'low' }, this.manner.tools);
    if (isInstruction(turn)) return turn;
    const { verdict } = proof.verdict === 'checksFail' || !this.prover.isWaiting ? proof : await this.prover.finish();
    return { outcome: verdict, cause: this.causes.whatIsLeft };
  }

  private mendsSome({ verdict, checks }: Proof): CheckRun | undefined {
    // The failures of the user's command that they did not point at are old ones.
    const isWanted = verdict === 'checksFail' || checks.every(({ source }) => source !== 'user');
    const run = isWanted ? this.prover.harmlessRun : undefined;
    return run && this.causes.hasFewer(run) ? run : undefined;
  }

  private async build(order: Order): Promise<Done> {
    const { thread } = this.job.round;
    this.order = { ...order, work: withEarlierChecks(this.order.work, order.work) };
    const reports = await this.crew.dispatch(thread, this.order);
    let proof = await this.prove();
    // A check that cannot start, or work that is missing, is no fault of a worker's.
    for (
      let back = 0;
      back < HAND_BACKS &&
      proof.verdict === 'checksFail' &&
      proof.needsBrain &&
      !this.mendsSome(proof) &&
      reports.length &&
      isFinished(reports);
      back++
    ) {
      const report = await this.crew.handBack(thread, proof, reports);
      reports.push(report);
      // It holds that the fault is not its own, which is for the brain to hear. The failure would only be the same.
      if (report.changedNothing) break;
      proof = await this.prove();
    }
    return { reports, proof };
  }

  private async correct({ corrections }: Reviewed): Promise<Done> {
    const { thread } = this.job.round;
    const ofTester = corrections.find(({ worker }) => worker === this.verification.worker);
    const ofBuilders = corrections.filter(({ worker }) => thread.state.agent(worker).role === 'builder');
    const reports = await this.crew.correct(thread, ofBuilders);
    return {
      reports,
      ...(ofTester ? await this.verification.correct(thread, ofTester.text) : { proof: await this.prove() }),
    };
  }

  private async verify(proof: Proof): Promise<Verified | undefined> {
    const { round, state } = this.job;
    const isWanted =
      this.manner.hasTester && this.verification.isWanted(this.order.work, proof, hasOnlyOutlines(state.agent(BRAIN)));
    return isWanted ? this.verification.verify(round.thread, this.order, proof) : undefined;
  }

  /** The user can review the hunks meanwhile. */
  private async runLateStages(isLast: boolean): Promise<Instruction | Ending> {
    const { round, draft } = this.job;
    await round.thread.remember('proposal', z.void(), () => propose(draft));
    const whole = await this.prover.finish();
    const hasFailed = whole.verdict === 'checksFail';
    if (!whole.needsBrain || (!hasFailed && (this.hasConsulted || isLast))) return { outcome: whole.verdict };
    if (isLast) return givenUp();

    this.provesInFull = true;
    const news = await takeAfresh(this.job, round.thread);
    // What the user has done meanwhile is for the brain to hear.
    const mended = hasFailed && !news ? await this.verification.mendOwnFailure(round.thread, whole) : undefined;
    const { proof = whole, fault } = mended ?? {};
    if (!proof.needsBrain && !fault) return { outcome: proof.verdict };
    const turn = await this.consult(
      proof,
      async () => news + toRuleOn(fault) + (await forReview(draft, [], proof, Infinity)),
    );
    return isInstruction(turn) ? turn : { outcome: proof.verdict };
  }

  private async consult(proof: Proof, describe: () => Promise<string>): Promise<Instruction | Said> {
    const { brain, tools } = this.manner;
    const { thread } = this.job.round;
    this.hasConsulted = true;
    if (proof.verdict === 'checksFail' && ++this.failedProofs === 1) await brain.offerStronger(thread);
    return brain.converse(
      thread,
      { text: await thread.remember('forReview', z.string(), describe), effort: EFFORTS[this.failedProofs] ?? 'high' },
      tools,
    );
  }

  /** Once the hunks have been open, a change that has left the draft may be in the user's files. */
  private isUnchanged(): Promise<boolean> {
    const { round, draft, state } = this.job;
    return round.thread.remember('isUnchanged', z.boolean(), () => !draft.entries.length && !state.proposals.length);
  }

  private prove(): Promise<Proof> {
    return this.prover.prove(this.order.work, this.provesInFull);
  }
}

const toRuleOn = (fault?: string): string =>
  fault ? `${fault}\nFix the code, or if the worker is wrong, correct it in a review.\n\n` : '';

const givenUp = (): Ending => ({
  outcome: 'checksFail',
  cause: t('The checks still fail after {0} attempts.', MAX_ATTEMPTS),
});
