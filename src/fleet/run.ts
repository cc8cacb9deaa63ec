import { t } from '@vscode/l10n';
import { stripVTControlCharacters } from 'node:util';
import { Draft } from '../draft/draft';
import { freshStart } from '../draft/fresh-start';
import { Proposal } from '../draft/proposal';
import { afterRename } from '../draft/renames';
import { spendOf } from '../models/ledger';
import { isCallers } from '../models/caller';
import { namesFile } from '../project/mentions';
import { coveringProof } from '../proof/change/standing';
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
import type { RunState } from '../runs/state';
import { isActive, type Live, type RunView } from '../runs/view';
import { FORMAT, type HunkState } from '../schemas/events';
import type { Image } from '../schemas/model';
import { agreed } from '../schemas/questions';
import { refuseIfUnfit, type Mode, type Task } from '../schemas/task';
import { shorten } from '../text';
import { handOver } from './hand-over';
import { play } from './play';

export interface RunOptions {
  brain: string;
  budgetUsd: number;
}

export const DEFAULT_BUDGET_USD = 2;
const STORED_ENDS = 100_000;

/** One job with one brain, from the user's request through every follow-up. Nothing here happens unprompted (R1). */
export class Run {
  readonly view: RunView;
  /** Settles, and never rejects, once no round is under way. */
  idle: Promise<void> = Promise.resolve();

  private round?: Round;
  private readonly progress = new Progress(() => this.changed());
  private comparing = Promise.resolve();
  private isComparisonQueued = false;
  private isWriting = false;
  private readonly watchers = new Set<() => void>();

  private constructor(
    readonly log: RunLog,
    private readonly host: Host,
    private readonly given: Task,
  ) {
    this.view = firstView(log);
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
    const notes = task.notes?.map((note) => ({ ...note, text: asStored(note.text, host) }));
    const stored = {
      ...task,
      problem: asStored(task.problem, host),
      trace: task.trace && asStored(task.trace, host),
      notes,
    };
    log.append('started', { format: FORMAT, task: stored, brain: host.models.describe(brain), budgetUsd });
    const run = new Run(log, host, task);
    // The title may be a command, which the task keeps whole so that it can run.
    run.view.title = host.projectSecrets.mask(run.view.title);
    run.begin('work');
    return run;
  }

  /** Opens a stored run. It does nothing until it is resumed or spoken to. */
  static open(id: string, host: Host): Run {
    const log = host.history.open(id);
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
    this.host.projectSecrets.refresh();
    this.log.append('userSaid', { text: asStored(text, this.host), images });
    // The words are kept either way, for when the agent goes on.
    if (from === 'user') this.refuseIfBrainIsAway();
    if (!this.round) this.begin(this.view.status === 'interrupted' ? 'resume' : 'work');
    // With the hunks open only the late checks are left, which a follow-up does not wait for.
    else if (this.view.proposal) this.skipCheck();
  }

  /** Goes on with an interrupted run, without paying again for what it had finished. */
  resume(): void {
    this.refuseIfBrainIsAway();
    if (this.view.status === 'interrupted') this.begin('resume');
  }

  /** Runs the checks again on what the user has accepted or left pending. No model is called. */
  recheck(): void {
    if (!this.round && this.log.state.works.length) this.begin('recheck');
  }

  /** Takes up a round that failed or was stopped. The brain keeps its conversation, and is asked to go on. */
  retry(): void {
    if (this.round || !['failed', 'stopped'].includes(this.view.status)) return;
    if (this.log.state.isRecheck) this.recheck();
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

  /** Between a hunk's write and its decision the files match no proof, so nothing is compared until the task ends. */
  async whileWriting<Result>(task: () => Promise<Result>): Promise<Result> {
    this.isWriting = true;
    try {
      return await task();
    } finally {
      this.isWriting = false;
      void this.compareWithProofs();
    }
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

  /**
   * Finds which proof, if any, is of exactly what is accepted or waiting now, and so which verdict every face shows.
   * Call it when the user's files may have changed. It never rejects.
   */
  compareWithProofs(): Promise<void> {
    if (this.isComparisonQueued) return this.comparing;
    this.isComparisonQueued = true;
    return (this.comparing = this.comparing.then(async () => {
      this.isComparisonQueued = false;
      const { log } = this;
      const isSettled = (): boolean =>
        log.state.proofs.length > 0 &&
        !this.isWriting &&
        (!this.round || !!log.state.openProposal) &&
        (!!this.round || (!log.isOutdated && !['running', 'interrupted'].includes(this.view.status)));
      if (!isSettled()) return;
      const {
        decisions,
        proofs: { length },
      } = log.state;
      const proof = await this.host
        .openProject()
        .then((project) => coveringProof(log, project))
        .catch(() => undefined);
      // Whatever has happened meanwhile has asked for a comparison of its own.
      if (
        !isSettled() ||
        decisions !== log.state.decisions ||
        length !== log.state.proofs.length ||
        proof === log.state.covering
      )
        return;
      log.append('covered', { proof });
      storeSummary(log, this.view);
    }));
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

const asStored = (text: string, host: Host): string =>
  host.projectSecrets.mask(stripVTControlCharacters(shorten(text, 2 * STORED_ENDS, 0.5)));

/** The user releases an ignored settings file by naming it or by answering. One that the run wrote is its own. */
function isReleased(state: RunState, path: string): boolean {
  const replies = state.answersTo('brain').map(({ answer }) => answer);
  // What a calling agent passes on may be its own words.
  const said = isCallers(state.brain) ? [] : [{ text: state.task.problem }, ...state.userSaid];
  const words = [...said, ...replies].flatMap(({ text }) => text ?? []);
  const attached =
    state.task.notes?.flatMap(({ title, text }) => (title === 'Attached' && text === path ? text : [])) ?? [];
  return (
    namesFile([...words, ...attached, ...(state.task.paths ?? [])], path) ||
    state.answersTo('settingsFile').some(({ question, answer }) => question.path === path && agreed(answer)) ||
    state.proposals.some(({ files }) => files.some((file) => file.path === path))
  );
}
