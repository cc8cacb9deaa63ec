import * as vscode from 'vscode';
import type { Proposal } from '../../draft/proposal';
import { uriOf } from '../buffers';

const SETTLE_MS = 100;
/** A rename on disk is a deletion and a creation, which are reported close together. */
const RENAME_MS = 2000;

/** Notices changes to the files of a run's proposals, in the editor or on disk. */
export class FileWatch implements vscode.Disposable {
  private created: { uri: vscode.Uri; at: number }[] = [];
  private noticedAt = 0;
  private watched: string[] = [];
  private disk?: vscode.FileSystemWatcher;
  private timer?: NodeJS.Timeout;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.notice(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.notice(document.uri)),
  );

  /** `changed` is given the files and folders that have just appeared on disk. */
  constructor(private readonly changed: (created: vscode.Uri[]) => void) {}

  watch(proposals: Proposal[]): void {
    const files = proposals.flatMap((proposal) => proposal.files);
    const paths = new Set(files.flatMap(({ path, movedFrom = path }) => [path, movedFrom]));
    this.watched = [...paths].map((path) => `${String(uriOf(path))}/`);
    if (!paths.size || this.disk) return;
    this.disk = vscode.workspace.createFileSystemWatcher('**');
    this.disk.onDidCreate((uri) => this.noteCreated(uri));
    for (const on of [this.disk.onDidChange, this.disk.onDidCreate, this.disk.onDidDelete])
      on((uri) => this.notice(uri));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.disk?.dispose();
    this.listeners.dispose();
  }

  private noteCreated(uri: vscode.Uri): void {
    if (!isRecent(this.created.at(-1)?.at ?? 0)) this.created = [];
    this.created.push({ uri, at: Date.now() });
    if (isRecent(this.noticedAt)) this.reportSoon();
  }

  /** Of a folder that is renamed or deleted, only the folder is reported. */
  private notice(uri: vscode.Uri): void {
    const address = `${String(uri)}/`;
    if (!this.watched.some((file) => file.startsWith(address))) return;
    this.noticedAt = Date.now();
    this.reportSoon();
  }

  private reportSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => this.changed(this.created.flatMap(({ uri, at }) => (isRecent(at) ? uri : []))),
      SETTLE_MS,
    );
  }
}

const isRecent = (at: number): boolean => Date.now() - at < RENAME_MS;
