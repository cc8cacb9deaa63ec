// Every ordinary way to save a document formats, trims or re-encodes it. These do not, and they move no focus.
import { writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { TextFile } from '../../project/text-file';
import { readSaved } from './plan';
import { isInFront } from './tabs';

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

/** Saves a document that shows these bytes, so that the file holds exactly them. False if it could not be saved. */
export async function saveExactly(document: vscode.TextDocument, bytes: Buffer): Promise<boolean> {
  const autoSave = vscode.workspace.getConfiguration('files', document).get<string>('autoSave');
  const savesItself = autoSave === 'afterDelay';
  // A timed auto save could land on top of a direct write, but has nothing to do once the document is saved.
  if (savesItself || !canReload(document) || (await survivesSaving(document, bytes))) {
    if (!(await saveAsShown(document, savesItself ? AUTO_SAVE_PAUSES_MS : []))) return false;
    if (readSaved(document.uri)?.equals(bytes)) return true;
  }
  // An ordinary save may have tidied the text. Any other difference is the user's typing, which must stay.
  const isTidied = isInFront(document) && (savesItself || autoSave === 'off') ? isTrimmed : isFormatted;
  const holdsNoTyping = (): boolean => isTidied(readable(document.getText()), readable(textIn(document, bytes)));
  if (!holdsNoTyping()) return true;
  writeFileSync(document.uri.fsPath, bytes);
  await reload(document);
  return true;
}

/** All that a timed auto save does: it trims the ends of lines, and evens out the end of the file. */
function isTrimmed(text: string, original: string): boolean {
  const [lines = [], originals = []] = [text, original].map((each) => each.trimEnd().split(LINE_END));
  return (
    lines.length === originals.length &&
    lines.every((line, at) => [originals[at], originals[at]!.trimEnd()].includes(line))
  );
}

/** Any other save also runs the formatter. */
const isFormatted = (text: string, original: string): boolean =>
  text.replace(/\s+/g, '') === original.replace(/\s+/g, '');

/** Only the document in front can be saved untidied. False if the save failed, which the editor explains itself. */
export async function saveAsShown(document: vscode.TextDocument, [pause, ...later]: number[] = []): Promise<boolean> {
  // Someone who is typing makes it dirty again at once.
  let wasSaved = false;
  const listener = vscode.workspace.onDidSaveTextDocument((saved) => (wasSaved ||= saved === document));
  try {
    await (isInFront(document)
      ? vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting')
      : document.save());
  } finally {
    listener.dispose();
  }
  if (wasSaved || !document.isDirty) return true;
  if (pause === undefined) return false;
  await setTimeout(pause);
  return saveAsShown(document, later);
}

/** The command takes no address. It acts on what is in front or selected, so no other typing may be in its reach. */
const canReload = (document: vscode.TextDocument): boolean =>
  isInFront(document) && vscode.workspace.textDocuments.every((other) => other === document || !other.isDirty);

/** Reads a document from its file again, if that is safe. A saved one follows its file anyway, only a moment later. */
export async function reload(document: vscode.TextDocument): Promise<void> {
  if (canReload(document)) await vscode.commands.executeCommand('workbench.action.files.revert');
}
