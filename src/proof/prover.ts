import type { Draft } from '../draft/draft';
import { overlayOf } from '../draft/overlay-of';
import { Proposal } from '../draft/proposal';
import { testEdits } from '../draft/test-edits';
import type { Job } from '../round/job';
import type { Ending } from '../round/round';
import { isTestFile } from '../runners/test-files';
import type { Thread } from '../runs/thread';
import type { CommandResult } from '../schemas/command-result';
import { proofSchema, type Check, type Concern, type Proof, type Trial } from '../schemas/documents';
import type { EditedFile } from '../schemas/events';
import type { Command } from '../schemas/task';
import { conclude, judge, notRun, type Finding } from './judge';
import { expectationOf, firstRunOf, sameCommand, suiteCommand } from './reproduction';
import { tampering } from './tampering';
import { runTrial, wantsMoreAfter, wantsMoreBefore } from './trial';
import { unexercised } from './unexercised';

type WantsMore = (trial: Trial) => boolean;

/** Runs the acceptance checks on the unfixed and the changed code. No model has a hand in the verdict. */
export class Prover {
  private readonly trialsBefore = new Map<string, Trial>();

  constructor(
    private readonly job: Job,
    /** A proof whose failures and flags still count, though the user may have accepted some of its change since. */
    public earlier?: Proof,
  ) {}

  /** In order, and no further than the first that fails. */
  async prove(checks: Check[], { needsTest = false } = {}): Promise<Proof> {
    const { draft, round, state } = this.job;
    const { proof } = await round.thread.step('proof', async (inner) => {
      const findings: Finding[] = [];
      for (const check of checks) {
        const hasFailed = findings.some(({ result }) => result.verdict === 'checksFail');
        findings.push(hasFailed ? notRun(check) : await this.examine(inner.branch('check'), check));
      }
      const results = findings.map(({ result }) => result);
      const covers = Object.fromEntries(draft.entries.map(({ path, blob }) => [path, blob]));
      const proof = conclude(findings, [...this.standingFlags(), ...tampering(draft, results)], covers);

      const passesIdly = proof.verdict === 'checksPass' && proof.concerns.every(({ kind }) => kind === 'testChanged');
      // A test that is added after its fix was accepted has nothing left to fail on.
      const isAfterthought =
        testEdits(draft).length > 0 && state.proofs.some((event) => event.proof.verdict === 'proven');
      const suite =
        needsTest && (passesIdly || !checks.length) && !isAfterthought ? await suiteCommand(draft) : undefined;
      if (suite) proof.concerns.push({ kind: 'noTest', subject: suite.command });
      if (proof.verdict === 'proven') proof.concerns.push(...unexercised(draft));
      return { proof };
    });
    return proof;
  }

  /** The unfixed code is tried once for each state of the tests. */
  async trialBefore(thread: Thread, check: Command, wantsMore: WantsMore): Promise<Trial> {
    const { draft } = this.job;
    const key = JSON.stringify([check.command, check.cwd, testEdits(draft).map(({ path, blob }) => [path, blob])]);
    const earlier = this.earlier && hasSameTests(draft, this.earlier) ? this.earlier.checks : [];
    const known = earlier.find((result) => sameCommand(result, check))?.before ?? this.trialsBefore.get(key);
    const trial = known ?? (await this.trial(thread, check, 'before', wantsMore));
    this.trialsBefore.set(key, trial);
    return trial;
  }

  trial(thread: Thread, check: Command, purpose: 'before' | 'after' | 'suite', wantsMore: WantsMore): Promise<Trial> {
    const { draft, commands } = this.job;
    const own = thread.branch(purpose);
    const files = overlayOf(draft.log, purpose === 'before' ? unfixed(draft) : draft.entries);
    const execution = { ...check, files, purpose };
    const run = (): Promise<CommandResult> => commands.run(own, execution);
    return runTrial(draft.log, run, wantsMore, purpose === 'before' ? firstRunOf(draft, check) : undefined);
  }

  private async examine(thread: Thread, wanted: Check): Promise<Finding> {
    const command = await this.job.commands.permit(thread, {
      command: wanted.command,
      cwd: wanted.cwd,
      purpose: 'check',
    });
    if (!command) return notRun(wanted);
    const check = { ...wanted, command };
    const expected = expectationOf(this.job.draft, check);
    const before = await this.trialBefore(thread, check, wantsMoreBefore(!!check.failsWith || expected.required));
    const after = await this.trial(thread, check, 'after', wantsMoreAfter(before));
    const { result, concerns } = judge(thread.log, check, before, after, expected);
    // A failure that an earlier round has already mended proves nothing about this round's change.
    const isOldNews = result.verdict === 'proven' && !this.earlier && this.wasProvenInEarlierRound(check);
    return { result: isOldNews ? { ...result, verdict: 'checksPass' } : result, concerns };
  }

  private wasProvenInEarlierRound(check: Command): boolean {
    const { state, draft } = this.job;
    return state.proofs
      .filter(({ round }) => round !== state.round)
      .filter(({ proof }) => proof.verdict === 'proven' && hasSameTests(draft, proof))
      .some(({ proof }) => proof.checks.some((result) => sameCommand(result, check) && result.verdict === 'proven'));
  }

  /** What was flagged stays so once the user has accepted it, though it is no longer in the draft. */
  private standingFlags(): Concern[] {
    const { log } = this.job.draft;
    const proposal = new Proposal(log, log.state.proposals.at(-1)?.files ?? []);
    const accepted = proposal.files.filter((file) => proposal.hunksIn(file, 'accepted').length);
    return (
      this.earlier?.concerns.filter(({ subject }) =>
        accepted.some((file) => (file.movedFrom ?? file.path) === subject),
      ) ?? []
    );
  }
}

/** The last proof's checks again, on what the user has accepted or left pending. */
export async function recheck(job: Job): Promise<Ending> {
  const earlier = await job.round.thread.remember(
    'lastProof',
    proofSchema.optional(),
    () => job.state.proofs.at(-1)?.proof,
  );
  const checks = (earlier?.checks ?? []).map(({ command, cwd, failsWith }) => ({ command, cwd, failsWith }));
  return { outcome: (await new Prover(job, earlier).prove(checks)).verdict };
}

/** The user's bytes are named too, in case a hunk has been accepted since the copy was made. */
const unfixed = (draft: Draft): EditedFile[] => [
  ...draft.entries.map(({ path }) => draft.untouched(path)),
  ...testEdits(draft),
];

const hasSameTests = (draft: Draft, { covers }: Proof): boolean =>
  draft.entries.every(({ path, blob }) => !isTestFile(path) || covers[path] === blob);
