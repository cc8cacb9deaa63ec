import * as vscode from 'vscode';
import { digest } from '../../runs/log';
import { readSaved } from './plan';

const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
const TYPING_PAUSE_MS = 10_000;

/** What the user is doing in their editors, as far as the review must keep out of its way. */
export class Typing implements vscode.Disposable {
  /** Counts each time that the user has moved a cursor. */
  moves = 0;

  private typedAt = 0;
  /** For each document with unsaved typing, a digest of the file that the typing started from. */
  private readonly origins = new WeakMap<vscode.TextDocument, string | undefined>();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
      if (kind === Keyboard) this.typedAt = Date.now();
      if (kind === Keyboard || kind === Mouse) this.moves++;
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!document.isDirty) this.origins.delete(document);
      else if (!this.origins.has(document)) this.origins.set(document, savedDigest(document));
    }),
    vscode.workspace.onDidSaveTextDocument((document) => this.origins.delete(document)),
  );

  get isUnderWay(): boolean {
    return Date.now() - this.typedAt < TYPING_PAUSE_MS;
  }

  /** The editor itself would save over a changed file that has kept its size, and bring back a deleted one. */
  isOverOldFile(document: vscode.TextDocument, typed: Buffer): boolean {
    const saved = savedDigest(document);
    // An auto save reaches the disk before word of it comes here.
    return this.origins.has(document) && ![this.origins.get(document), digest(typed)].includes(saved);
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

function savedDigest({ uri }: vscode.TextDocument): string | undefined {
  const bytes = uri.scheme === 'file' ? readSaved(uri) : undefined;
  return bytes && digest(bytes);
}
