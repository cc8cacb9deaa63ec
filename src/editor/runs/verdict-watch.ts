import * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import { Refusal } from '../../refusal';
import type { RunSummary } from '../../runs/history';
import { verdictSchema } from '../../schemas/proof';
import type { Attempt } from '../notify';
import type { Runs } from './runs';

const SOON_MS = 150;
const TYPING_PAUSE_MS = 700;
/** A build or a server may write without end. Comparing after it takes at most this share of the time. */
const SHARE_FOR_DISK = 0.2;
const LISTED_AT_MOST = 20;
const NEVER_COMPARED = /(^|\/)(\.git|node_modules)\//;

/** Has the runs in sight compare their proofs with the user's files, whenever those may have changed. */
export class VerdictWatch implements vscode.Disposable {
  private listed: RunSummary[] = [];
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  private restsUntil = 0;
  private isComparing = false;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly runs: Runs,
    private readonly attempt: Attempt,
  ) {
    const { workspace, window } = vscode;
    const disk = workspace.createFileSystemWatcher('**');
    this.listeners = vscode.Disposable.from(
      disk,
      ...[disk.onDidChange, disk.onDidCreate, disk.onDidDelete].map((on) => on((uri) => this.noticeDisk(uri))),
      workspace.onDidChangeTextDocument(({ document }) => this.noticeTyping(document)),
      // Unsaved typing comes back with a window, and goes with a tab.
      workspace.onDidOpenTextDocument((document) => document.isDirty && this.noticeTyping(document)),
      workspace.onDidCloseTextDocument(({ uri }) => this.noticeDisk(uri)),
      // The watcher can miss a change, and is blind to what the user's settings exclude.
      workspace.onDidSaveTextDocument(({ uri }) => this.noticeDisk(uri)),
      workspace.onDidRenameFiles(() => this.compareIn(SOON_MS)),
      window.onDidChangeWindowState(({ focused }) => focused && this.compareIn(SOON_MS)),
      runs.onDidShow(({ isRereading }) => isRereading || this.compareIn(0)),
    );
  }

  /** The rows that History shows, or none once it is closed. */
  list(rows: RunSummary[]): void {
    this.listed = rows;
    if (rows.length) this.compareIn(0);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private noticeDisk(uri: vscode.Uri): void {
    if (isInProject(uri)) this.compareIn(Math.max(SOON_MS, this.restsUntil - Date.now()));
  }

  /** A verdict must go at the first key. Its return can wait for a pause. */
  private noticeTyping({ uri }: vscode.TextDocument): void {
    if (!isInProject(uri)) return;
    if (this.listed.length || this.open.some(({ view }) => view.verdict)) return this.compareIn(SOON_MS);
    this.dueAt = Infinity;
    this.compareIn(TYPING_PAUSE_MS);
  }

  private get open(): Run[] {
    return this.runs.all.filter((run) => run === this.runs.shown || run.isWorking);
  }

  private compareIn(delay: number): void {
    this.dueAt = Math.min(this.dueAt, Date.now() + delay);
    clearTimeout(this.timer);
    if (this.isComparing || this.dueAt === Infinity) return;
    this.timer = setTimeout(() => void this.attempt(() => this.compare()), this.dueAt - Date.now());
  }

  private async compare(): Promise<void> {
    const [start, { listed }] = [Date.now(), this];
    [this.isComparing, this.dueAt] = [true, Infinity];
    try {
      for (const { view } of this.open) await this.compareRun(view.id);
      for (const { id } of listed.filter(mayChange).slice(0, LISTED_AT_MOST))
        if (this.listed === listed) await this.compareRun(id);
    } finally {
      this.restsUntil = start + (Date.now() - start) / SHARE_FOR_DISK;
      this.isComparing = false;
      this.compareIn(Infinity);
    }
  }

  private async compareRun(id: string): Promise<void> {
    try {
      const run = this.runs.find(id);
      // Another window or the command line has added to it since it was opened here.
      if (id === this.runs.shown?.view.id && run !== this.runs.shown) this.runs.show(run, true);
      await run.compareWithProofs();
    } catch (error) {
      // It has been deleted or cannot be read, and the user did not ask for it.
      if (!(error instanceof Refusal)) throw error;
    }
  }
}

const isInProject = (uri: vscode.Uri): boolean =>
  uri.scheme === 'file' && !NEVER_COMPARED.test(vscode.workspace.asRelativePath(uri));

/** A verdict that has lapsed is looked for again only while hunks wait, or when its run is opened. */
const mayChange = ({ status, pending }: RunSummary): boolean =>
  status in verdictSchema.enum || (status === 'outdated' && pending > 0);
