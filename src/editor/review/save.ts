// Every ordinary way to save a document formats, trims or re-encodes it. These do not.
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { TextFile } from '../../project/text-file';
import { readSaved } from './plan';

const LINE_END = /\r\n|\r|\n/g;
/** The editor drops a save while an auto save tidies the text, which other extensions may hold up for 1.75 s each. */
const AUTO_SAVE_PAUSES_MS = [0, 10, 20, 40, 80, 160, 320, 640, 1280, 2560];

/** The text that the editor shows for these bytes: it has one kind of line ending to a document. */
function textIn(document: vscode.TextDocument, bytes: Buffer): string {
  const ending = document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
  return new TextFile(bytes, document.encoding).text.replace(LINE_END, ending);
}

/** Decoders differ in how many marks they put for bytes that they cannot read. */
const readable = (text: string): string => text.replaceAll('\ufffd', '');

export const shows = (document: vscode.TextDocument, bytes: Buffer): boolean =>
  readable(document.getText()) === readable(textIn(document, bytes));

/** False for mixed line endings, invalid bytes and the like, which the editor cannot write back. */
export async function survivesSaving(document: vscode.TextDocument, bytes: Buffer): Promise<boolean> {
  return bytes.equals(await vscode.workspace.encode(textIn(document, bytes), { encoding: document.encoding }));
}

/** Saves a document that shows these bytes, so that the file holds exactly them. */
export async function saveExactly(document: vscode.TextDocument, bytes: Buffer): Promise<void> {
  // A timed auto save could land on top of a direct write, but has nothing to do once the document is saved.
  const autoSave = vscode.workspace.getConfiguration('files', document).get<string>('autoSave');
  const savesItself = autoSave === 'afterDelay';
  if (savesItself || (await survivesSaving(document, bytes))) {
    if (!(await saveAsShown(document, savesItself ? AUTO_SAVE_PAUSES_MS : []))) return;
    if ((await readSaved(document.uri))?.equals(bytes)) return;
  }
  // Auto save may have come first and tidied the text. Any other difference is the user's typing, which must stay.
  const isTidied = savesItself || autoSave === 'off' ? isTrimmed : isFormatted;
  const holdsNoTyping = (): boolean => isTidied(readable(document.getText()), readable(textIn(document, bytes)));
  if (!holdsNoTyping()) return;
  await vscode.workspace.fs.writeFile(document.uri, bytes);
  await reload(document, holdsNoTyping);
}

/** All that a timed auto save does: it trims the ends of lines, and evens out the end of the file. */
function isTrimmed(text: string, original: string): boolean {
  const [lines = [], originals = []] = [text, original].map((each) => each.trimEnd().split(LINE_END));
  return (
    lines.length === originals.length &&
    lines.every((line, at) => [originals[at], originals[at]!.trimEnd()].includes(line))
  );
}

/** A save on leaving the editor also runs the formatter. */
const isFormatted = (text: string, original: string): boolean =>
  text.replace(/\s+/g, '') === original.replace(/\s+/g, '');

/** False if the document is still unsaved, which the editor then explains itself. */
async function saveAsShown(document: vscode.TextDocument, [pause, ...later]: number[]): Promise<boolean> {
  if (vscode.window.activeTextEditor?.document !== document) await focus(document);
  await runOn(document, 'workbench.action.files.saveWithoutFormatting');
  if (!document.isDirty || pause === undefined) return !document.isDirty;
  await setTimeout(pause);
  return saveAsShown(document, later);
}

/** Reads a document from its file again, provided that this is still safe at the last moment. */
export async function reload(document: vscode.TextDocument, isSafe: () => boolean): Promise<void> {
  await focus(document);
  if (isSafe()) await runOn(document, 'workbench.action.files.revert');
}

export async function focus(document: vscode.TextDocument): Promise<void> {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const viewColumn = editors.find((editor) => editor?.document === document)?.viewColumn;
  await vscode.window.showTextDocument(document, { viewColumn, preview: false });
}

/** These commands take no address: they act on whichever editor is active. */
async function runOn(document: vscode.TextDocument, command: string): Promise<void> {
  if (vscode.window.activeTextEditor?.document === document) await vscode.commands.executeCommand(command);
}
