import * as z from 'zod';
import { randomUUID } from 'node:crypto';
import type { Job } from '../round/job';
import type { Ending } from '../round/round';
import { launchIn } from '../runners/command-line';
import { failedTests } from '../runners/failed-tests';
import { digest } from '../runs/log';
import type { Thread } from '../runs/thread';
import type { Work } from '../schemas/documents';
import type { Fields } from '../schemas/events';
import { checkSchema, proofSchema, type Proof, type Trial, type Unrun } from '../schemas/proof';
import type { Command, Task } from '../schemas/task';
import { changeSchema, readChange, isTestEdit, type ChangedFile } from './change/change';
import { withHelpersLent } from './change/new-helpers';
import { digestProject } from './change/standing';
import { versionsOf } from './change/versions';
import { examine } from './examine';
import { onePerCommand } from './one-per-command';
import { measureOf } from './running';
import { Sides, type RunManner } from './sides';
import { planChecks, scheduledSchema } from './stages';
import { cannotNarrow, hasRunTestsOf, sameCommand } from './stages/stage';
import { isBuild, ranOldBuild, staleIn } from './verdict/builds';
import { failuresIn, withFate } from './verdict/check-result';
import { compare } from './verdict/compare';
import type { Case, CheckFacts, CheckRun } from './verdict/facts';
import { loadedBy } from './verdict/loading';
import { verdictOf } from './verdict/verdict';

const COPY_TRIES = 3;

type ProverJob = Pick<Job, 'round' | 'host' | 'draft' | 'commands'>;

const planSchema = z.object({ change: changeSchema, checks: z.array(scheduledSchema), failedAttempts: z.number() });
type Plan = z.infer<typeof planSchema>;

const reportOf = ({ problem, trace = '' }: Task): string => `${problem}\n${trace}`;

/** Runs a change's checks, stage by stage, and logs the verdict. No model has a hand in it. */
export class Prover {
  private readonly sides: Sides;
  private readonly thread: Thread;
  private present?: { plan: Plan; about: Case; facts: CheckFacts[] };

  constructor(private readonly job: ProverJob) {
    this.thread = job.round.thread.branch('checks');
    this.sides = new Sides(this.thread, job);
  }

  /** Whether checks of the late stages have still to run. */
  get isWaiting(): boolean {
    return !!this.present?.facts.some(({ unrun }) => unrun === 'waiting');
  }

  /** The last run of the command that showed the problem, if the change has broken nothing anywhere. */
  get harmlessRun(): CheckRun | undefined {
    const { about, facts } = this.present!;
    const own = facts.find(({ check }) => sameCommand(check, this.thread.state.evidence?.check));
    // Among a compiler's errors, a new one may only have been hidden by an old one.
    const breaks = facts.some((each) =>
      withFate(compare(about, each), 'broken', 'dropped', 'silenced').some(
        ({ subject }) => each !== own || subject.kind !== 'step',
      ),
    );
    return breaks ? undefined : own?.after[0];
  }

  /** Proves the draft, or in a recheck what is accepted or waiting. Without `inFull`, the late stages wait for `finish`. */
  async prove(work: Pick<Work, 'tests' | 'cases' | 'checks' | 'behaviour'>, inFull: boolean): Promise<Proof> {
    const { state } = this.thread;
    let isReplayed = true;
    const plan = await this.thread.remember('plan', planSchema, () => {
      isReplayed = false;
      return this.planAndCopy(work);
    });
    // A proof that is resumed goes on in a copy of the files as they are now.
    if (isReplayed && (await digestProject(await this.job.host.openProject())) !== plan.change.tree)
      plan.change.rest = randomUUID();
    const { task, evidence } = state;
    const about: Case = {
      report: reportOf(task),
      isFeature: task.mode === 'advise',
      needsTest: task.mode === 'fix' && !work.behaviour,
      restsOnNewTests: !evidence?.check && (work.cases.length > 0 || plan.change.files.some(isTestEdit)),
      meant: evidence?.evidence.meant ?? [],
      named: work.tests,
      // Coverage is recorded for one failure, which says too little where there are more.
      ran:
        evidence?.evidence.meant?.length === 1 && failedTests(evidence.check?.result.output ?? '').length === 1
          ? (evidence.evidence.ran ?? [])
          : [],
      measure: measureOf(state),
      provenEarlier: state.provenEarlier,
      editedByBrain: state.works.flatMap(({ edits }) => edits.map(({ place }) => place.file)),
      failedAttempts: plan.failedAttempts,
      files: plan.change.files,
    };
    this.present = {
      plan,
      about,
      facts: plan.checks.map((check) => ({ check, unrun: 'waiting', before: [], after: [] })),
    };
    return this.runChecks((check) => inFull || !check.isLate, 'proof');
  }

  finish(): Promise<Proof> {
    return this.runChecks((check) => check.isLate, 'fullProof');
  }

  /** Every run of a proof starts from one copy of the user's files, which must be of the files that were planned for. */
  private async planAndCopy(work: Pick<Work, 'tests' | 'checks'>, tries = COPY_TRIES): Promise<Plan> {
    const { host, commands } = this.job;
    const plan = await this.plan(work);
    if (!plan.checks.length || (host.unattended && !host.permissions().commands.length)) return plan;
    commands.invalidate();
    if (await commands.prepare()) return plan;
    if ((await digestProject(await host.openProject())) === plan.change.tree) return plan;
    if (tries > 1) return this.planAndCopy(work, tries - 1);
    // The files keep changing, so nobody knows which state was copied. This proof will cover none.
    return { ...plan, change: { ...plan.change, tree: randomUUID(), rest: randomUUID() } };
  }

  private async plan(work: Pick<Work, 'tests' | 'checks'>): Promise<Plan> {
    const { draft, host, commands } = this.job;
    const { log, state } = this.thread;
    const project = (draft.project = await host.openProject());
    const versions = await versionsOf(log, project, state.isRecheck ? undefined : draft);
    const known = [state.evidence?.check, ...work.checks].flatMap((check) => check?.command ?? []);
    const change = await readChange(draft, project, versions, [...known, ...(host.allowed ?? [])]);
    if (state.task.mode === 'fix')
      change.files = await withHelpersLent(change.files, reportOf(state.task), project, log);
    const rules = host.unattended ? host.permissions().commands : [];
    // A runner may have been given flags of the user's own, as in `cargo test --offline`.
    const startsRunner = ({ command }: Command): boolean => !!launchIn(command.split(' -')[0]!);
    const checks = await planChecks({
      project,
      log,
      state,
      work,
      files: change.files,
      isAllowed: (command) => commands.isAllowed(command),
      listed: (host.unattended && host.allowed?.filter((command) => command !== state.evidence?.serve)) || [],
      standIn: (rules.find(({ anySelector }) => anySelector) ?? rules.find(startsRunner))?.command,
    });
    return { change, checks, failedAttempts: state.proofs.filter(({ verdict }) => verdict === 'checksFail').length };
  }

  /** In order, and no further than the first that fails. */
  private async runChecks(isDue: (check: Plan['checks'][number]) => boolean, step: string): Promise<Proof> {
    const { plan, about, facts } = this.present!;
    for (const [index, check] of plan.checks.entries()) {
      const soFar = verdictOf(about, facts).checks;
      if (soFar.some(({ verdict }) => verdict === 'checksFail')) break;
      const hasProof = soFar.some(({ verdict }) => verdict === 'proven');
      const mayHoldProof = check.mayHoldProof || (about.files.some(isTestEdit) && cannotNarrow(check, facts));
      if (isDue(check) || (mayHoldProof && !hasProof && facts[index]!.unrun === 'waiting'))
        facts[index] = await this.runCheck(check, hasProof);
    }
    const { checks, ...judgement } = verdictOf(about, facts);
    const { log } = this.thread;
    const stored = (trial?: Trial): Trial | undefined =>
      trial && { ...trial, output: log.store(Buffer.from(trial.output || '\n')) };
    const take = async (): Promise<Fields<'proof'>> => ({
      proof: proofSchema.parse({
        ...judgement,
        checks: onePerCommand(checks).map((check) => ({
          ...check,
          before: stored(check.before),
          after: stored(check.after),
        })),
        covers: Object.fromEntries(plan.change.files.map(({ path, result }) => [path, result])),
        rest: plan.change.rest,
        sandbox: checks.some(({ after }) => after?.started) ? await this.job.commands.sandbox() : undefined,
      }),
    });
    return (await this.job.round.thread.step('proof', take, step)).proof;
  }

  private async runCheck(planned: Plan['checks'][number], hasProof: boolean): Promise<CheckFacts> {
    const { isLate, otherwise } = planned;
    const wanted = checkSchema.parse(planned);
    const { round, commands } = this.job;
    const signal = isLate ? round.partSignal('lateChecks') : this.thread.signal;
    const unrun = (why: Unrun): CheckFacts => ({ check: wanted, unrun: why, before: [], after: [] });
    // The user has asked for more, so this is not the last state of the code.
    if (isLate && this.thread.state.openProposal && this.thread.state.unheard.length && !this.thread.state.isRecheck)
      return unrun('skipped');
    const purpose = wanted.source === 'gate' ? 'gate' : isLate ? 'suite' : 'check';
    try {
      const asking = this.thread.branch(`ask-${digest(wanted.command)}`, signal);
      const command = await commands.permit(asking, { command: wanted.command, cwd: wanted.cwd, purpose });
      if (!command) return unrun('notAllowed');
      const check = { ...wanted, command };
      const { plan, about, facts: earlier } = this.present!;
      const examined = (builds?: Command[]): Promise<CheckFacts> => {
        const manner: RunManner = { signal, builds, purpose: purpose === 'check' ? undefined : purpose };
        const runner = this.sides.runnerFor(plan.change, plan.failedAttempts, check, manner);
        return examine(about, check, runner, { hasProof, loaded: loadedBy(earlier) });
      };
      let facts = await examined();
      // Before the hunks open, only a failure is worth the time of the builds. The user's own command stays as it is.
      const hasFailed = !isLate && check.source !== 'user' && failuresIn(compare(about, facts)).length > 0;
      const stale = isLate ? ranOldBuild(about.files, facts) : hasFailed ? staleIn(about.files, facts) : [];
      const builds = await this.buildsOf(stale, asking);
      if (builds.length) facts = await examined(builds);
      return otherwise && wanted.source !== 'user' && !hasRunTestsOf(otherwise, facts)
        ? await this.runCheck({ ...otherwise, isLate }, hasProof)
        : facts;
    } catch (error) {
      if (this.thread.signal.aborted || !signal.aborted) throw error;
      return unrun('skipped');
    }
  }

  /** The builds of the packages that hold these files, as far as the user allows them. */
  private async buildsOf(files: ChangedFile[], asking: Thread): Promise<Command[]> {
    const builds: Command[] = [];
    for (const { command: wanted, cwd } of this.present!.plan.checks.filter(isBuild)) {
      if (!files.some(({ path }) => !cwd || path.startsWith(`${cwd}/`))) continue;
      const command = await this.job.commands.permit(asking, { command: wanted, cwd, purpose: 'gate' });
      if (command) builds.push({ command, cwd });
    }
    return builds;
  }
}

/** The latest checks again, on what the user has accepted or left waiting. */
export async function recheck(job: ProverJob): Promise<Ending> {
  const work = job.round.thread.state.works.reduce(withEarlierChecks);
  return { outcome: (await new Prover(job).prove(work, true)).verdict };
}

/** Later work that names no tests or checks keeps those of the work before. */
export const withEarlierChecks = (earlier: Work, work: Work): Work =>
  work.checks.length || work.tests.length || work.cases.length
    ? work
    : { ...work, checks: earlier.checks, tests: earlier.tests, cases: earlier.cases };
