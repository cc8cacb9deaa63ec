import { t } from '@vscode/l10n';
import * as z from 'zod';
import { posix } from 'node:path';
import { converse, type Said } from '../agent/loop';
import { LINES_HAVE_MOVED } from '../agent/tools/edit-input';
import type { Draft } from '../draft/draft';
import { trimFailure } from '../evidence/failure/test-report';
import { describeProof, describeFlags } from '../proof/describe';
import { Refusal } from '../refusal';
import type { Job } from '../round/job';
import { isTestFile } from '../runners/test-files';
import type { Thread } from '../runs/thread';
import type { Work, Order } from '../schemas/documents';
import type { Tier, ModelInfo } from '../schemas/model';
import { canShowTests, type Proof, type CheckResult } from '../schemas/proof';
import { agreed } from '../schemas/questions';
import { shorten } from '../text';
import { clearCrew } from './cost-guard';
import { MAX_CONCLUSION } from './editing';
import { hire, supervise, type WorkerRole } from './supervise';
import { tester, testerBrief, type Fault } from './tester';

const HAND_BACKS = 2;
/** A tier is passed over only when its worker has failed. */
const TIERS = ['mechanical', 'routine'] as const;
const OPENING = { inputTokens: 12_000, outputTokens: 1500 };

/** How a fix fared with the tester. `fault` is for the brain: a difference that the spec does not explain. */
export interface Verified {
  proof: Proof;
  fault?: string;
}

/** The model for a tester, where there is one that costs less than the brain. */
export async function testerModel(
  { models, state }: Pick<Job, 'models' | 'state'>,
  tier: Tier = 'mechanical',
): Promise<ModelInfo | undefined> {
  const model = await models.forTier(tier, state.brain);
  return model?.id === state.brain.id ? undefined : model;
}

/** One worker tests a fix that no test covers, and Fleet checks its work by running it (R2). */
export class Verification {
  worker?: string;
  private readonly role: WorkerRole<Said | Fault>;
  private isOver = false;
  /** What the brain's own edits to tests had raised, which is not the worker's to mend. */
  private flaggedBefore: string[] = [];

  constructor(
    private readonly job: Job,
    private readonly prove: () => Promise<Proof>,
  ) {
    this.role = tester(job.draft);
  }

  /** Whether there is something to test that no check has: the bug, a changed file, or instructions that the brain has not read. */
  isWanted({ cases }: Work, { checks, flags }: Proof, owesInstructions: boolean): boolean {
    const judged = checks.filter(({ unrun }) => unrun !== 'waiting');
    // Where no test can run, Fleet could not check the worker's.
    const canRunTests = !judged.length || judged.some(canShowTests);
    if (this.isOver || this.worker || !canRunTests || checks.some(({ verdict }) => verdict === 'checksFail'))
      return false;
    const isUncovered = flags.some(({ kind }) => kind === 'unexercised' || kind === 'notLoaded');
    return owesInstructions || (showsBug(checks) ? isUncovered : cases.length > 0);
  }

  async verify(thread: Thread, order: Order, proof: Proof): Promise<Verified> {
    const { draft } = this.job;
    const untested = proof.flags.flatMap(({ kind, subject }) =>
      kind === 'unexercised' || kind === 'notLoaded' ? `No test runs the change to ${subject}.` : [],
    );
    this.flaggedBefore = proof.flags.map(({ subject }) => subject);
    const task = t('Test the fix.');
    for (const tier of TIERS) {
      if (!(await thread.remember('hasTester', z.boolean(), async () => !!(await testerModel(this.job, tier))))) break;
      const [model] = await clearCrew(this.job, thread, [{ tier, task, ...OPENING }]).catch(unlessRefused);
      if (!model) break;
      const worker = (this.worker = await hire(thread, this.role, { model, task, files: [] }));
      const since = await thread.mark();
      const text = await thread.remember('assignment', z.string(), () => testerBrief(draft, worker, order, untested));
      const outcome = await this.untilSound(thread, text);
      if (typeof outcome === 'object') return outcome;

      // Tests that do not work are worse than none.
      await thread.step('edited', () => ({ agent: worker, files: draft.before((agent) => agent === worker, since) }));
      if (outcome === 'stopped') break;
      await thread.record('stateChanged', {
        agent: worker,
        state: 'failed',
        conclusion: t('Its tests did not work, and were taken back.'),
      });
    }
    [this.worker, this.isOver] = [undefined, true];
    return { proof: await this.prove() };
  }

  /** The brain has ruled that the tester's test is what is wrong. */
  correct(thread: Thread, text: string): Promise<Verified> {
    return this.goOn(thread, `The brain says: ${text}`);
  }

  /** Hands back a late failure that is all in the worker's files, such as a linter's. Undefined for any other. */
  async mendOwnFailure(thread: Thread, proof: Proof): Promise<Verified | undefined> {
    const text = await thread.remember('ownFailure', z.string().optional(), () =>
      this.liesInOwnFiles(proof) ? feedback(this.job.draft, proof, true) : undefined,
    );
    return text ? this.goOn(thread, text) : undefined;
  }

  private async goOn(thread: Thread, text: string): Promise<Verified> {
    const outcome = await this.untilSound(thread, text);
    return typeof outcome === 'object' ? outcome : { proof: await this.prove() };
  }

  private async untilSound(thread: Thread, first: string): Promise<Verified | 'failed' | 'stopped'> {
    const { job, worker = '', role } = this;
    let text = first;
    for (let back = 0; back <= HAND_BACKS; back++) {
      const prompt = { text, effort: back ? 'medium' : 'low' } as const;
      const report = await supervise(job, thread, worker, async (inner) => {
        const turn = await converse(job, inner, { agent: worker, prompt, tools: role.tools });
        return {
          conclusion: shorten(turn.text, MAX_CONCLUSION),
          fault: turn.kind === 'fault' ? { rule: turn.rule } : undefined,
        };
      });
      const hasGivenUp = thread.state.answersTo('retry').some(({ answer }) => !agreed(answer));
      if (report.state !== 'done') return hasGivenUp || report.state === 'stopped' ? 'stopped' : 'failed';
      const proof = await this.prove();
      const fails = proof.checks.some(({ verdict }) => verdict === 'checksFail');
      if (report.fault && (fails || report.fault.rule)) {
        const rule = report.fault.rule ? `\nThe project's instructions say: ${report.fault.rule}` : '';
        return { proof, fault: `Worker ${worker} tested the fix and reports: ${report.conclusion}${rule}` };
      }
      const isUnsound = proof.flags.some(
        ({ kind, subject }) => kind === 'testChanged' && !this.flaggedBefore.includes(subject),
      );
      if (!fails && showsBug(proof.checks) && !isUnsound) return { proof };
      // It holds that the trouble is not its own, and a dearer worker could do no more about it.
      const liesElsewhere = (): Promise<boolean> =>
        thread.remember('liesElsewhere', z.boolean(), () => this.liesElsewhere(proof));
      if (back && report.changedNothing && (await liesElsewhere())) return { proof };
      text = await thread.remember('feedback', z.string(), () => feedback(job.draft, proof, fails));
    }
    return 'failed';
  }

  /** Whether all that stands in the way are tests in files that the worker has not touched. */
  private liesElsewhere({ checks, flags }: Proof): boolean {
    const files = [
      ...checks.flatMap(({ newFailures }) => newFailures),
      ...flags.flatMap(({ kind, subject }) => (kind === 'testChanged' ? subject : [])),
    ].map((test) => test.split(' > ', 1)[0]!);
    const own = this.ownFiles;
    return files.length > 0 && files.every((file) => isTestFile(file) && !own.includes(file));
  }

  private liesInOwnFiles({ checks }: Proof): boolean {
    const failures = checks.flatMap(({ newFailures }) => newFailures);
    const names = this.ownFiles.filter(isTestFile).map((path) => posix.basename(path));
    return failures.length > 0 && failures.every((failure) => names.some((name) => failure.includes(name)));
  }

  private get ownFiles(): string[] {
    return this.job.draft.before((agent) => agent === this.worker, 0).map(({ path }) => path);
  }
}

const showsBug = (checks: CheckResult[]): boolean => checks.some(({ verdict }) => verdict === 'proven');

function unlessRefused(error: unknown): [] {
  if (error instanceof Refusal) return [];
  throw error;
}

async function feedback(draft: Draft, proof: Proof, fails: boolean): Promise<string> {
  const failed = proof.checks.find(({ verdict }) => verdict === 'checksFail');
  const before = failed?.before && (await trimFailure(draft.log.blob(failed.before.output).toString(), draft.project));
  return [
    await describeProof(draft, proof),
    before &&
      failed.source !== 'gate' &&
      (failed.before!.failures
        ? `On the old code it gave:\n${before}`
        : 'The first of these passes on the old code, so the fix changed that result.'),
    // A test file that does not load would raise one for each of its old tests.
    ...(fails ? [] : describeFlags(proof)),
    fails
      ? 'Mend or remove a test that is wrong. If the fix is wrong, call report.'
      : showsBug(proof.checks)
        ? 'Leave the existing tests as they were.'
        : 'At least one test must fail on the old code because of the bug, and pass on the new.',
    LINES_HAVE_MOVED,
  ]
    .filter(Boolean)
    .join('\n\n');
}
