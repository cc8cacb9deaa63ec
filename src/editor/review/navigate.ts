import * as vscode from 'vscode';
import { isShownIn, rangeOf, type WaitingHunk } from './waiting';
import { openAs } from './write';

export async function reveal(hunk: WaitingHunk, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const document = await (hunk.current ? openAs(hunk.uri, hunk.current) : vscode.workspace.openTextDocument(hunk.uri));
  const { start } = rangeOf(hunk);
  const editor = await vscode.window.showTextDocument(document, {
    selection: new vscode.Range(start, start),
    ...options,
  });
  editor.revealRange(new vscode.Range(start, start), vscode.TextEditorRevealType.AtTop);
}

/** Shows a hunk that nobody asked to see. Someone at work in a file keeps their editor, cursor and keyboard. */
export async function revealUnasked(hunk: WaitingHunk, isAtWork: boolean): Promise<void> {
  if (isAtWork && isShownIn(vscode.window.activeTextEditor?.document.uri)(hunk)) return;
  await reveal(hunk, { preserveFocus: true, viewColumn: isAtWork ? vscode.ViewColumn.Beside : undefined });
}

export const isOnScreen = (hunk: WaitingHunk, editors = vscode.window.visibleTextEditors): boolean =>
  editors.some(
    ({ document, visibleRanges }) =>
      isShownIn(document.uri)(hunk) && visibleRanges.some((range) => range.intersection(rangeOf(hunk))),
  );

/** The hunk on screen that is nearest to the cursor. A key never decides one that the user cannot see. */
export function hunkAtCursor(waiting: WaitingHunk[]): WaitingHunk | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { line } = editor.selection.active;
  const distance = (hunk: WaitingHunk): number =>
    Math.max(rangeOf(hunk).start.line - line, line - rangeOf(hunk).end.line);
  return waiting.filter((hunk) => isOnScreen(hunk, [editor])).sort((a, b) => distance(a) - distance(b))[0];
}

/** The next or previous hunk from a given one, or else from the cursor. It goes round at the ends. */
export function neighbour(waiting: WaitingHunk[], step: 1 | -1, from?: WaitingHunk): WaitingHunk | undefined {
  const order = step > 0 ? waiting : waiting.toReversed();
  const editor = vscode.window.activeTextEditor;
  const here = order.filter(isShownIn(editor?.document.uri));
  const isAhead = (hunk: WaitingHunk): boolean => step * (rangeOf(hunk).start.line - editor!.selection.active.line) > 0;
  const ahead = from ? undefined : here.find(isAhead);
  return ahead ?? order[(order.indexOf((from ?? here.at(-1))!) + 1) % order.length];
}
