import { t } from '@vscode/l10n';
import { onlyApproves } from '../brain/approval';
import { Draft } from '../draft/draft';
import { freshStart } from '../draft/fresh-start';
import { Proposal } from '../draft/proposal';
import { afterRename } from '../draft/renames';
import { spendOf } from '../models/ledger';
import { isCallers } from '../models/caller';
import { Refusal } from '../refusal';
import type { Host } from '../round/host';
import { openJob } from '../round/job';
import { propose } from '../round/propose';
import { Round, type Ending } from '../round/round';
import { markIfInterrupted, storeSummary } from '../runs/history';
import { hold, refuseIfHeld } from '../runs/holder';
import type { RunLog } from '../runs/log';
import { Progress } from '../runs/progress';
import { firstView, reduce, showVerdict } from '../runs/reducer';
import { isActive, type Live, type RunView } from '../runs/view';
import { FORMAT, type HunkState } from '../schemas/events';
import type { Image } from '../schemas/model';
import { refuseIfUnfit, type Mode, type Task } from '../schemas/task';
import { taskAsStored, textAsStored } from './as-stored';
import { Comparison } from './comparison';
import { handOver } from './hand-over';
import { isPaused } from './paused';
import { play } from './play';
import { isReleased } from './released';

export interface RunOptions {
  brain: string;
  budgetUsd: number;
}

export const DEFAULT_BUDGET_USD = 2;

/** One job with one brain, from the user's request through every follow-up. Nothing here happens unprompted (R1). */
export class Run {
  readonly view: RunView;
  /** Settles, and never rejects, once no round is under way. */
  idle: Promise<void> = Promise.resolve();

  private round?: Round;
  private readonly progress = new Progress(() => this.changed());
  private readonly comparison: Comparison;
  private readonly watchers = new Set<() => void>();

  private constructor(
    readonly log: RunLog,
    private readonly host: Host,
    private readonly given: Task,
  ) {
    this.view = firstView(log);
    this.comparison = new Comparison(this, host);
    host.projectSecrets.isReleased = (path) => isReleased(log.state, path);
    log.follow((event) => {
      reduce(this.view, event);
      showVerdict(this.view, log.state.proof);
      this.changed();
    });
  }

  /** Throws a `Refusal` for a task that is empty or too large. */
  static start(task: Task, { brain, budgetUsd }: RunOptions, host: Host): Run {
    refuseIfUnfit(task);
    const log = host.history.create();
    host.projectSecrets.refresh();
    log.secrets = host.projectSecrets;
    const stored = taskAsStored(task, host.projectSecrets);
    log.append('started', { format: FORMAT, task: stored, brain: host.models.describe(brain), budgetUsd });
    const run = new Run(log, host, task);
    // The title may be a command, which the task keeps whole so that it can run.
    run.view.title = host.projectSecrets.mask(run.view.title);
    run.begin('work');
    return run;
  }

  /** Opens a stored run. It does nothing until it is resumed or spoken to. */
  static open(stored: string | RunLog, host: Host): Run {
    const log = typeof stored === 'string' ? host.history.open(stored) : stored;
    log.secrets = host.projectSecrets;
    const run = new Run(log, host, log.state.task);
    markIfInterrupted(run.view, log.folder);
    return run;
  }

  get live(): Live {
    return this.progress.live;
  }

  get isWorking(): boolean {
    return !!this.round;
  }

  /** Every proposal of the run, oldest first. Only the last can be open, and only while `view.proposal` is set. */
  get proposals(): Proposal[] {
    return this.log.state.proposals.map(({ files }) => new Proposal(this.log, files));
  }

  /** Calls back whenever `view` or `live` changes. Returns how to stop. */
  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Speaks to the brain: at its next turn while the run is at work, otherwise in a new round. */
  say(text: string, images?: Image[], from: 'user' | 'caller' = 'user'): void {
    this.refuseIfElsewhere();
    refuseIfUnfit({ problem: text, images });
    if (from === 'user' && !images && onlyApproves(text) && isPaused(this.log)) return this.resume();
    this.host.projectSecrets.refresh();
    this.log.append('userSaid', { text: textAsStored(text, this.host.projectSecrets), images });
    // The words are kept either way, for when the agent goes on.
    if (from === 'user') this.refuseIfBrainIsAway();
    if (!this.round) this.begin(this.view.status === 'interrupted' ? 'resume' : 'work');
    // With the hunks open only the late checks are left, which a follow-up does not wait for.
    else if (this.view.proposal) this.skipCheck();
  }

  /** Goes on with a run that was interrupted or paused, without paying again for what it had finished. */
  resume(): void {
    this.refuseIfBrainIsAway();
    if (this.view.status === 'interrupted' || isPaused(this.log)) this.begin('resume');
  }

  /** Runs the checks again on what the user has accepted or left pending. No model is called. */
  recheck(): void {
    if (!this.round && this.log.state.works.length) this.begin('recheck');
  }

  /** Takes up a round that failed or was stopped. The brain keeps its conversation, and is asked to go on. */
  retry(): void {
    if (this.round || !['failed', 'stopped'].includes(this.view.status)) return;
    if (this.log.state.isRecheck) this.recheck();
    else if (isPaused(this.log)) this.resume();
    else this.say(t('Go on from where you stopped.'));
  }

  stop(): void {
    this.round?.stop();
  }

  stopWorker(id: string): void {
    if (!this.round || !this.view.agents.slice(1).some((agent) => agent.id === id && isActive(agent))) return;
    this.round.stopPart(id);
    // One that waits for another worker or for the brain would show it only when its turn came.
    this.log.append('stateChanged', { agent: id, state: 'stopped' });
  }

  /** Skips the check that is running while the hunks are open. */
  skipCheck(): void {
    this.round?.stopPart('lateChecks');
  }

  /** Records the user's decision. Whoever accepts a hunk has already written it to the user's file. */
  decide(hunks: string[], state: HunkState): void {
    if (!hunks.length) return;
    this.refuseIfElsewhere();
    this.log.append('decided', { hunks, state });
    storeSummary(this.log, this.view);
    void this.compareWithProofs();
  }

  /** Write hunks and record their decisions within `task`, so that the verdict does not lapse between the two. */
  whileWriting<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.comparison.whileWriting(task);
  }

  /** Puts hunks of earlier rounds that the user has taken back to them again, along with those that still wait. */
  async offerAgain(hunks: string[]): Promise<void> {
    const { log } = this;
    const draft = new Draft(log, await this.host.openProject());
    const { decisions, round } = log.state;
    const fresh = await freshStart(draft, hunks);
    // The draft of a round that has not ended is not to be replaced.
    if (this.round || this.view.status === 'interrupted') return;
    if (decisions !== log.state.decisions || round !== log.state.round) return this.offerAgain(hunks);
    this.refuseIfElsewhere();
    log.append('takenAfresh', fresh);
    propose(draft);
    storeSummary(log, this.view);
    void this.compareWithProofs();
  }

  /** Has the hunks follow a file or folder that the user has renamed. */
  followRename(from: string, to: string): void {
    const files = afterRename(this.proposals, from, to);
    if (!files.length) return;
    this.refuseIfElsewhere();
    this.log.append('renamed', { files });
    void this.compareWithProofs();
  }

  /** Brings the verdict up to date. Call it when the user's files may have changed. It never rejects. */
  compareWithProofs(): Promise<void> {
    return this.comparison.request();
  }

  /** The run that the brain or the user has agreed should take over from this one. */
  get successor(): Ending['successor'] {
    return this.log.state.successor;
  }

  /** A new run with this one's evidence, what it ruled out and the rest of its budget, in another mode or with another brain. */
  handOver({ brain, mode = this.view.mode }: { brain: string; mode?: Mode }): Run {
    const budgetUsd = Math.max(0, this.view.budgetUsd - spendOf(this.view.agents).usd);
    return Run.start(handOver(this.given, this.log, mode), { brain, budgetUsd }, this.host);
  }

  /** Throws a `Refusal` when another window has this run. Call it before writing a hunk to the user's file. */
  refuseIfElsewhere(): void {
    if (this.round) return;
    refuseIfHeld(this.log.folder);
    if (this.log.isOutdated)
      throw new Refusal(t('This run has changed in another window. Open it again from the history.'));
  }

  /** Fleet cannot call an agent, so a round that the agent did not start would wait for ever. */
  private refuseIfBrainIsAway(): void {
    if (!this.round && isCallers(this.log.state.brain))
      throw new Refusal(t('The brain of this run is your agent. Ask it to go on, or start a new run.'));
  }

  private begin(kind: 'work' | 'recheck' | 'resume'): void {
    this.refuseIfElsewhere();
    const letGo = hold(this.log.folder, () => this.abandon());
    // Checking again is no reason to take up what the user said to a run that was then stopped.
    const setAside = kind === 'recheck' ? this.log.state.unheard.length : 0;
    if (kind === 'resume' && this.log.state.round) this.log.append('resumed', {});
    else this.log.append('roundStarted', { kind: kind === 'recheck' ? kind : 'work' });
    storeSummary(this.log, this.view);
    const { log, view, host, given, progress } = this;
    const round = (this.round = new Round(log));
    const since = log.events.length;
    const stopComparing = log.follow(({ type }) => {
      if (log.events.length > since && (type === 'proposed' || type === 'proof')) void this.compareWithProofs();
    });
    this.idle = play(round, openJob(round, view, { host, given, progress })).then(async (ending) => {
      stopComparing();
      await this.compareWithProofs();
      this.round = undefined;
      this.log.append('roundEnded', ending);
      storeSummary(this.log, this.view);
      letGo();
      const goesOn = !['stopped', 'failed', 'contextFull', 'handedOver'].includes(ending.outcome);
      if (!goesOn || this.log.state.unheard.length <= setAside) return;
      this.begin('work');
      return this.idle;
    });
  }

  /** Leaves the stored run as a crash would, for the window that wants it to resume. */
  private abandon(): void {
    this.log.isAbandoned = true;
    this.round?.stop({ outcome: 'stopped', cause: t('Another window has taken this run over.') });
  }

  private changed(): void {
    for (const watcher of this.watchers) watcher();
  }
}
