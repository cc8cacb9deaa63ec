import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Questions } from '../../fleet/questions';
import { Run } from '../../fleet/run';
import type { Catalogue } from '../../models/catalogue';
import { Refusal } from '../../refusal';
import type { Host } from '../../round/host';
import { summarise, type RunSummary } from '../../runs/history';
import { askHolderToLeave } from '../../runs/holder';
import type { Answer } from '../../schemas/questions';
import type { Mode, Task } from '../../schemas/task';
import type { Models } from '../models/models';
import { VIEW } from '../names';
import type { Attempt } from '../notify';
import type { SavedState } from '../saved-state';
import { readSettings } from '../settings';
import { createHost, workspaceHistory } from './host';

/** How often a run that another window works on is read again. */
const ELSEWHERE_MS = 2000;

/** This window's runs: the one that is shown, and any others that are still at work. */
export class Runs implements vscode.Disposable {
  shown?: Run;

  private readonly showed = new vscode.EventEmitter<{ isRereading: boolean }>();
  private readonly changed = new vscode.EventEmitter<Run>();
  private readonly ended = new vscode.EventEmitter<Run>();
  readonly onDidShow = this.showed.event;
  /** A run's view or live text has changed. */
  readonly onDidChange = this.changed.event;
  /** A round has ended, and no other run takes over. */
  readonly onDidEnd = this.ended.event;

  private readonly kept = new Map<Run, Questions>();
  private rereading?: NodeJS.Timeout;

  constructor(
    private readonly models: Models,
    private readonly saved: SavedState,
    private readonly attempt: Attempt,
    /** Resolves once the hunks that are being written are in their files and in the log. */
    private readonly written: () => Promise<void>,
  ) {}

  get all(): Run[] {
    return [...this.kept.keys()];
  }

  /** `catalogue` is for a calling agent's run, which has models of its own. */
  start(task: Task, brain: string, catalogue?: Catalogue): Run {
    const questions = new Questions();
    const host = this.hostFor(questions, catalogue);
    const run = this.keep(Run.start(task, { brain, budgetUsd: readSettings().budgetUsd }, host), questions);
    this.show(run);
    return run;
  }

  open(id: string): Run {
    const run = this.find(id);
    this.show(run);
    return run;
  }

  /** Opens a run afresh, for its calling agent to go on with. */
  reopen(id: string, catalogue: Catalogue): Run {
    if (isBusy(this.find(id))) throw new Refusal(t('This run is still at work.'));
    const questions = new Questions();
    const run = this.keep(Run.open(id, this.hostFor(questions, catalogue)), questions);
    this.show(run);
    return run;
  }

  /** Shows the run that was open before the reload, unless it has been deleted since. */
  restore(): void {
    const id = this.saved.openRun?.id;
    this.saved.openRun = undefined;
    if (id && vscode.workspace.isTrusted && this.list().some((run) => run.id === id)) this.open(id);
  }

  /** A run at work here, or else the run as it is stored now. */
  find(id: string): Run {
    const known = this.all.findLast((run) => run.view.id === id);
    if (known && (isBusy(known) || (!known.log.isOutdated && !isElsewhere(known)))) return known;
    const questions = new Questions();
    return this.keep(Run.open(id, this.hostFor(questions)), questions);
  }

  /** Whatever was shown before goes on working, and stays in the history. */
  show(run: Run | undefined, isRereading = false): void {
    this.shown = run;
    for (const other of this.all) if (other !== run && !isBusy(other)) this.kept.delete(other);
    clearTimeout(this.rereading);
    if (run && (isElsewhere(run) || run.log.isAbandoned))
      this.rereading = setTimeout(() => void this.attempt(() => this.show(this.find(run.view.id), true)), ELSEWHERE_MS);
    this.remember();
    this.showed.fire({ isRereading });
  }

  /** Starts a run that takes over from one that has ended, and takes its place. */
  handOver(from: Run, to: { brain: string; mode?: Mode }): void {
    const questions = this.kept.get(from);
    if (!questions || from.isWorking) return;
    const run = this.keep(from.handOver(to), questions);
    this.kept.delete(from);
    if (this.shown === from) this.show(run);
  }

  /** Gets a run from the window that has it, as a run that was interrupted. */
  async takeOver({ log }: Run): Promise<Run> {
    await vscode.window.withProgress({ location: { viewId: VIEW } }, () => askHolderToLeave(log.folder));
    const run = this.find(log.id);
    if (this.shown?.view.id === log.id) this.show(run, true);
    return run;
  }

  async stop(run: Run): Promise<void> {
    if (isElsewhere(run)) await this.takeOver(run);
    else run.stop();
  }

  answer(runId: string, questionId: string, answer: Answer): void {
    for (const [run, questions] of this.kept) if (run.view.id === runId) questions.answer(questionId, answer);
  }

  /** Newest first. */
  list(): RunSummary[] {
    const busy = this.all.filter(isBusy).map(({ view }) => summarise(view));
    return workspaceHistory()
      .list()
      .map((stored) => busy.find(({ id }) => id === stored.id) ?? stored);
  }

  delete(id: string): void {
    if (this.all.some((run) => run.view.id === id && run.isWorking))
      throw new Refusal(t('Stop this run before you delete it.'));
    workspaceHistory().delete(id);
    if (this.shown?.view.id === id) this.show(undefined);
  }

  /** Stops nothing: a run whose window closes is left interrupted, so that it can be resumed. */
  dispose(): void {
    clearTimeout(this.rereading);
    vscode.Disposable.from(this.showed, this.changed, this.ended).dispose();
  }

  private hostFor(questions: Questions, catalogue?: Catalogue): Host {
    const host = createHost(this.models, this.saved, questions, this.written);
    return catalogue ? { ...host, models: catalogue } : host;
  }

  private keep(run: Run, questions: Questions): Run {
    this.kept.set(run, questions);
    let wasWorking = run.isWorking;
    run.watch(() => {
      if (wasWorking && !run.isWorking) queueMicrotask(() => void this.attempt(() => this.afterRound(run)));
      wasWorking = run.isWorking;
      if (run === this.shown) this.remember();
      this.changed.fire(run);
    });
    return run;
  }

  private afterRound(run: Run): void {
    // What the user typed during one round begins the next at once.
    if (run.isWorking) return;
    if (run.log.isAbandoned) return run === this.shown ? this.show(run, true) : undefined;
    if (run.successor) this.handOver(run, run.successor);
    else this.ended.fire(run);
  }

  private remember(): void {
    const view = this.shown?.view;
    this.saved.openRun = view && {
      id: view.id,
      unfinished: view.status === 'running' || view.status === 'interrupted' || summarise(view).pending > 0,
    };
  }
}

/** Such a run exists only in this window's memory. */
const isBusy = (run: Run): boolean => run.isWorking || !!run.log.unsavedBecause;

export const isElsewhere = (run: Run): boolean => run.view.status === 'running' && !run.isWorking;
