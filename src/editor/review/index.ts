import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Proposal } from '../../draft/proposal';
import type { Run } from '../../fleet/run';
import type { RunView } from '../../runs/view';
import type { HunkState, ProposedFile } from '../../schemas/events';
import { showFailure, warn } from '../notify';
import { bring, type Errand } from './bring';
import { registerCommands } from './commands';
import { describeDoubt } from './describe';
import { Display } from './display';
import { reveal, revealUnasked } from './navigate';
import { followRename, followRenamesOnDisk } from './renames';
import { provideSnapshots, snapshotUri } from './snapshots';
import { Typing } from './typing';
import { UndoTracker } from './undo';
import { findLines, findWaiting } from './waiting';
import { FileWatch } from './watch';

/** Puts a run's proposal to the user in their own files. Nothing else in Fleet writes to those. */
export class InlineReview implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when `conflicts`, `hasApplied` or the line of a hunk changes. */
  readonly onDidChange = this.changed.event;
  /** Some hunk of the run, from any round, is in the user's files. */
  hasApplied = false;

  /** One task at a time: each starts from the files and the decisions that the last one left. */
  private readonly inTurn = pLimit(1);
  private readonly display = new Display();
  private readonly files = new FileWatch((created) => this.later(() => this.followDisk(created)));
  private readonly typing = new Typing();
  private readonly undo = new UndoTracker({
    decide: (hunks, state) => this.later(() => this.followUndo(hunks, state)),
    inTurn: (task) => this.later(task),
  });
  private readonly parts = vscode.Disposable.from(
    this.changed,
    this.display,
    this.files,
    this.typing,
    this.undo,
    vscode.workspace.onDidCreateFiles(() => this.later(() => this.followFiles())),
    vscode.workspace.onDidDeleteFiles(() => this.later(() => this.followFiles())),
    vscode.workspace.onDidRenameFiles(({ files }) => this.later(() => this.followFiles(files))),
    provideSnapshots(() => this.run?.log),
    registerCommands(this, this.display, this.typing),
  );
  /** By which a file is known again after a rename on disk. */
  private readonly lastSeen = new WeakMap<ProposedFile, Buffer>();
  private lines: Record<string, number> = {};
  private run?: Run;
  private unwatch?: () => void;
  private isRefreshDue = false;

  /** While Fleet's own view lacks the keyboard, the file in front may have it. */
  constructor(private readonly view: { hasKeyboard: boolean }) {}

  /** The pending hunks that no longer fit the user's files. */
  get conflicts(): string[] {
    return this.display.waiting.filter(({ fits }) => !fits).map(({ id }) => id);
  }

  /** A run's view, with each hunk at the line where it is now. */
  placed(view: RunView): RunView {
    if (!view.proposal || view.id !== this.run?.view.id) return view;
    const files = view.proposal.files.map((file) => ({
      ...file,
      hunks: file.hunks.map((hunk) => ({ ...hunk, line: this.lines[hunk.id] ?? hunk.line })),
    }));
    return { ...view, proposal: { files } };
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
      if (now.proposal && !last.proposal && run.isWorking) this.later(() => this.revealFirst());
    });
    this.refresh();
  }

  /** Writes those of the hunks that are still pending and fit, and tells the user of any that do not. */
  async accept(hunkIds: string[]): Promise<void> {
    await this.inTurn(async () => {
      const { run, proposal } = this;
      const wanted = new Set(hunkIds);
      if (run && proposal)
        await this.bring({ run, proposal, direction: 'apply', isWanted: ({ id }) => wanted.has(id) });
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
      if (!run) return true;
      const earlier = acceptedIn(this.closedProposals);
      const results: boolean[] = [];
      for (const proposal of run.proposals.toReversed())
        results.push(await this.bring({ run, proposal, direction: 'revert', isWanted: () => true }));
      const left = acceptedIn(this.closedProposals);
      const takenBack = earlier.filter((id) => !left.includes(id));
      if (takenBack.length) await run.offerAgain(takenBack);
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

  private get closedProposals(): Proposal[] {
    return this.run?.proposals.slice(0, this.proposal ? -1 : undefined) ?? [];
  }

  private later(task: () => unknown): void {
    this.inTurn(task).catch(showFailure);
  }

  /** False if something stood in the way, which the user is then told. */
  private async bring(errand: Omit<Errand, 'undo' | 'typing'>): Promise<boolean> {
    const troubles = await errand.run.whileWriting(() => bring({ ...errand, undo: this.undo, typing: this.typing }));
    if (!troubles.length) return true;
    warn(troubles.join(' '));
    this.refresh();
    return false;
  }

  private async followUndo(hunks: string[], state: HunkState): Promise<void> {
    this.run?.decide(hunks, state);
    const isOpen = this.proposal?.files.some((file) => file.hunks.some(({ id }) => hunks.includes(id)));
    if (!isOpen) await this.run?.offerAgain(state === 'pending' ? hunks : []);
  }

  /** Renames come first, or an accepted new file that has another name would count as taken back. */
  private followFiles(renamed: vscode.FileRenameEvent['files'] = []): void {
    if (!this.run) return;
    for (const { oldUri, newUri } of renamed) followRename(this.run, oldUri, newUri);
    this.undo.followFiles();
    if (renamed.length) this.refresh();
  }

  private followDisk(created: vscode.Uri[]): void {
    // It has its turn after this, even if this throws.
    this.refresh();
    if (this.run) followRenamesOnDisk(this.run, created, this.lastSeen);
  }

  private refresh(): void {
    if (this.isRefreshDue) return;
    this.isRefreshDue = true;
    this.later(async () => {
      this.isRefreshDue = false;
      const { run, proposal } = this;
      const announced = (): unknown => [this.conflicts, this.hasApplied, this.lines];
      const before = announced();
      this.files.watch(run?.proposals ?? []);
      this.display.show(proposal ? await findWaiting(proposal) : [], run ? describeDoubt(run.view) : '');
      for (const { file, current } of this.display.waiting) if (current) this.lastSeen.set(file, current.bytes);
      this.lines = proposal ? await findLines(proposal) : {};
      this.hasApplied = acceptedIn(run?.proposals ?? []).length > 0;
      void vscode.commands.executeCommand('setContext', 'fleet.hunksApplied', this.hasApplied);
      if (!isDeepStrictEqual(before, announced())) this.changed.fire();
    });
  }

  private async revealFirst(): Promise<void> {
    const [first] = this.display.waiting;
    const mayBeInFile = !this.view.hasKeyboard && !!vscode.window.activeTextEditor;
    if (first) await revealUnasked(first, mayBeInFile || this.typing.isUnderWay);
  }
}

const acceptedIn = (proposals: Proposal[]): string[] =>
  proposals.flatMap((each) => each.files.flatMap((file) => each.hunksIn(file, 'accepted').map(({ id }) => id)));

/** A run also reports each streamed word. Only these concern the review. */
const progressOf = ({ view, log }: Run): { proposal: unknown; decisions: number; doubt: string } => ({
  doubt: describeDoubt(view),
  proposal: view.proposal,
  decisions: log.state.decisions,
});
