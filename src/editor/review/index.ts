import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Proposal } from '../../draft/proposal';
import type { Run } from '../../fleet/run';
import { Project } from '../../project/project';
import { messageOf } from '../../refusal';
import type { Hunk, HunkState, ProposedFile } from '../../schemas/events';
import { uriOf, workspaceRoots } from '../buffers';
import { showFailure, warn } from '../notify';
import { registerCommands } from './commands';
import { describeDoubt } from './describe';
import { Display } from './display';
import { reveal, revealUnasked } from './navigate';
import { fitting, planWrite } from './plan';
import { provideSnapshots, snapshotUri } from './snapshots';
import { rememberTabs } from './tabs';
import { UndoTracker } from './undo';
import { findWaiting } from './waiting';
import { FileWatch } from './watch';
import { write } from './write';

/** Puts a run's proposal to the user in their own files. Nothing else in Fleet writes to those. */
export class InlineReview implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when `conflicts` or `hasApplied` changes. */
  readonly onDidChange = this.changed.event;
  /** Some hunk of the run, from any round, is in the user's files. */
  hasApplied = false;

  /** One task at a time: each starts from the files and the decisions that the last one left. */
  private readonly inTurn = pLimit(1);
  private readonly display = new Display();
  private readonly files = new FileWatch(() => this.refresh());
  private readonly undo = new UndoTracker({
    decide: (hunks, state) => void this.inTurn(() => this.run?.decide(hunks, state)).catch(showFailure),
    inTurn: (task) => void this.inTurn(task).catch(showFailure),
  });
  private readonly parts = vscode.Disposable.from(
    this.changed,
    this.display,
    this.files,
    this.undo,
    provideSnapshots(() => this.run?.log),
    registerCommands(this, this.display),
  );
  private run?: Run;
  private unwatch?: () => void;
  private isRefreshDue = false;

  /** The pending hunks that no longer fit the user's files. */
  get conflicts(): string[] {
    return this.display.waiting.filter(({ fits }) => !fits).map(({ id }) => id);
  }

  show(run: Run | undefined): void {
    if (run === this.run) return;
    if (run?.view.id !== this.run?.view.id) this.undo.clear();
    this.unwatch?.();
    this.run = run;
    let seen = run && progressOf(run);
    this.unwatch = run?.watch(() => {
      const [last, now] = [seen!, (seen = progressOf(run))];
      if (now.proposal === last.proposal && now.decisions === last.decisions && now.doubt === last.doubt) return;
      this.refresh();
      if (now.proposal && !last.proposal) this.inTurn(() => this.revealFirst()).catch(showFailure);
    });
    this.refresh();
  }

  /** Writes those of the hunks that are still pending and fit, and tells the user of any that do not. */
  async accept(hunkIds: string[]): Promise<void> {
    await this.inTurn(async () => {
      const { run, proposal } = this;
      if (!run || !proposal) return;
      const isWanted = (hunk: Hunk): boolean => hunkIds.includes(hunk.id) && proposal.stateOf(hunk) === 'pending';
      await this.bring(run, proposal, isWanted, 'accepted');
    });
    await this.settled();
  }

  reject(hunkIds: string[]): void {
    const { proposal } = this;
    const pending = proposal?.files.flatMap((file) => proposal.hunksIn(file, 'pending').map(({ id }) => id)) ?? [];
    this.run?.decide(
      pending.filter((id) => hunkIds.includes(id)),
      'rejected',
    );
  }

  /** Rejects a hunk and tells the brain why, which starts a new round. */
  sendBack(id: string, comment: string): Promise<void> {
    return this.inTurn(() => {
      const hunk = this.display.find(id);
      this.reject([id]);
      if (!comment.trim()) return;
      this.run?.say(
        hunk ? t('I rejected the change at {0}:{1}. {2}', hunk.file.path, hunk.line + 1, comment) : comment,
      );
    });
  }

  /** Takes back all that the run applied, newest first. False if the user has since changed some of it. */
  async revert(): Promise<boolean> {
    const isComplete = await this.inTurn(async () => {
      const { run } = this;
      const results: boolean[] = [];
      for (const proposal of run?.proposals.toReversed() ?? []) {
        const isAccepted = (hunk: Hunk): boolean => proposal.stateOf(hunk) === 'accepted';
        const isOpen = proposal.files === this.proposal?.files;
        results.push(await this.bring(run!, proposal, isAccepted, isOpen ? 'pending' : 'rejected'));
      }
      return results.every(Boolean);
    });
    await this.settled();
    return isComplete;
  }

  /** Opens a hunk in its file, or the side-by-side diff of one that has been decided. */
  async showHunk(id: string): Promise<void> {
    await this.settled();
    const waiting = this.display.find(id);
    const file = this.proposal?.files.find(({ hunks }) => hunks.some((hunk) => hunk.id === id));
    await (waiting ? reveal(waiting) : file && this.showDiff(file.path));
  }

  async showDiff(path: string): Promise<void> {
    const file = this.proposal?.files.find((proposed) => proposed.path === path);
    if (!file) return;
    const title = t('{0} (proposed by Fleet)', basename(path));
    await vscode.commands.executeCommand('vscode.diff', snapshotUri(file, 'base'), snapshotUri(file, 'result'), title);
  }

  /** Resolves once the files and what is shown have caught up with every decision so far. */
  settled(): Promise<void> {
    return this.inTurn(() => undefined);
  }

  dispose(): void {
    this.unwatch?.();
    this.run = undefined;
    this.parts.dispose();
  }

  private get proposal(): Proposal | undefined {
    return this.run?.view.proposal && this.run.proposals.at(-1);
  }

  /** Writes hunks into their files or takes them out. One file's trouble does not stop the others. */
  private async bring(run: Run, proposal: Proposal, pick: (hunk: Hunk) => boolean, state: HunkState): Promise<boolean> {
    const troubles: string[] = [];
    const files = proposal.files.filter(({ hunks }) => hunks.some(pick));
    const goBack = rememberTabs(files.map(({ path, movedFrom = path }) => [uriOf(path), uriOf(movedFrom)]));
    for (const file of files) {
      run.refuseIfElsewhere();
      // The user may have rejected these while the earlier files were written.
      const hunks = file.hunks.filter(pick);
      try {
        if (!hunks.length || (await this.bringFile(run, proposal, file, hunks, state))) continue;
        troubles.push(t('{0} has changed since. Fleet left your text as it is.', file.path));
      } catch (error) {
        troubles.push(messageOf(error));
      }
    }
    // A single file stays open, where Undo is at hand.
    if (files.length > 1) await goBack();
    if (!troubles.length) return true;
    warn([...new Set(troubles)].join(' '));
    this.refresh();
    return false;
  }

  private async bringFile(
    run: Run,
    proposal: Proposal,
    file: ProposedFile,
    hunks: Hunk[],
    state: HunkState,
  ): Promise<boolean> {
    // A link that leads out of the project may have been put on the path since the run.
    const project = await Project.open(workspaceRoots());
    await Promise.all([file.path, file.movedFrom ?? file.path].map((path) => project.resolve(path)));

    const accepts = state === 'accepted';
    const plan = await planWrite(proposal, file, hunks, accepts ? 'apply' : 'revert');
    const ids = fitting(plan);
    if (!ids.length) return false;
    const edit = await write(plan);
    run.decide(ids, state);
    this.undo.record({ plan, edit, hunks: ids, states: { before: accepts ? 'pending' : 'accepted', after: state } });
    return ids.length === hunks.length;
  }

  private refresh(): void {
    if (this.isRefreshDue) return;
    this.isRefreshDue = true;
    this.inTurn(async () => {
      this.isRefreshDue = false;
      const { proposal, conflicts, hasApplied } = this;
      const waiting = proposal ? await findWaiting(proposal) : [];
      this.display.show(waiting, this.run ? describeDoubt(this.run.view) : '');
      this.files.watch(waiting);
      this.hasApplied = !!this.run?.proposals.some((each) =>
        each.files.some((file) => each.hunksIn(file, 'accepted').length),
      );
      void vscode.commands.executeCommand('setContext', 'fleet.hunksApplied', this.hasApplied);
      if (hasApplied !== this.hasApplied || conflicts.join() !== this.conflicts.join()) this.changed.fire();
    }).catch(showFailure);
  }

  private async revealFirst(): Promise<void> {
    const [first] = this.display.waiting;
    if (first) await revealUnasked(first, this.files.isUserTyping);
  }
}

/** A run also reports each streamed word. Only these concern the review. */
const progressOf = ({ view, log }: Run): { proposal: unknown; decisions: number; doubt: string } => ({
  doubt: describeDoubt(view),
  proposal: view.proposal,
  decisions: log.state.decisions,
});
