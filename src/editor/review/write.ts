import { t } from '@vscode/l10n';
import { writeFileSync } from 'node:fs';
import { chmod, stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import { carryOver } from '../../draft/carry-over';
import { differences, type Splice } from '../../draft/hunks';
import { splitLines, TextFile } from '../../project/text-file';
import { Refusal } from '../../refusal';
import { bytesOf, documentAt } from '../buffers';
import { readSaved, type PlannedWrite } from './plan';
import { reload, saveAsShown, saveExactly, shows, survivesSaving } from './save';
import { isInFront } from './tabs';
import type { Typing } from './typing';

/** The file changed between the plan and the write. Nothing of the plan was written, so a new one may be made. */
export class Overtaken extends Refusal {
  constructor({ uri }: vscode.TextDocument) {
    super(t('{0} changed just now. Try again.', nameOf(uri)));
  }
}

/** So that a deleted script is executable again when it is brought back. */
const deletedModes = new Map<string, number>();

const nameOf = (uri: vscode.Uri): string => vscode.workspace.asRelativePath(uri);

/**
 * Puts a change on disk, or throws. It opens no tab and moves no focus.
 * Where it changes a file's text, it gives the bytes that Undo leads back to.
 */
export async function write(plan: PlannedWrite, typing: Typing): Promise<Buffer | undefined> {
  const { from, to, current, result } = plan;
  if (!result) {
    deletedModes.set(from.fsPath, (await stat(from.fsPath)).mode);
    await applyEdit(from, (edit) => edit.deleteFile(from));
    return undefined;
  }
  if (!current) {
    await applyEdit(to, (edit) => edit.createFile(to, { contents: result.bytes }));
    const mode = deletedModes.get(to.fsPath);
    if (mode) await chmod(to.fsPath, mode);
    return undefined;
  }
  const change = { current, result, splices: plan.splices };
  const edit = async (): Promise<Buffer | undefined> =>
    result.bytes.equals(current.bytes) ? undefined : editText(await openAs(to, current), change, typing);
  if (from.fsPath === to.fsPath) return edit();
  await applyEdit(from, (move) => move.renameFile(from, to));
  return edit().catch(async (error: unknown) => {
    await applyEdit(to, (move) => move.renameFile(to, from));
    throw error;
  });
}

/** Opens a file in the encoding that it had for the run, which the editor forgets when a tab closes. */
export async function openAs(uri: vscode.Uri, file: TextFile): Promise<vscode.TextDocument> {
  const open = documentAt(uri);
  const isAlike = new TextFile(file.bytes, open?.encoding).encoding === file.encoding;
  if (open && (isAlike || open.isDirty || !file.decodes(file.rawLines.join('')))) return open;
  const isMarkedUtf8 = file.encoding === 'utf8' && file.byteOrderMark.length > 0;
  return vscode.workspace.openTextDocument(uri, { encoding: isMarkedUtf8 ? 'utf8bom' : file.encoding });
}

interface TextChange {
  current: TextFile;
  result: TextFile;
  splices: Splice[];
}

async function editText(document: vscode.TextDocument, change: TextChange, typing: Typing): Promise<Buffer> {
  const { current, result, splices } = change;
  const name = nameOf(document.uri);
  const asOpened = new TextFile(current.bytes, document.encoding);
  const added = splices.flatMap(({ lines }) => lines).join('');
  if (asOpened.decode(added) !== current.decode(added)) {
    const { encoding } = current;
    throw new Refusal(t('{0} is open as {1}, but the change was written for {2}.', name, document.encoding, encoding));
  }
  // The editor hears of a change on disk a moment late.
  if (!document.isDirty && !shows(document, current.bytes)) await reload(document);

  const { version, isDirty } = document;
  const isSavable = await survivesSaving(document, result.bytes);
  if (isDirty) {
    if (typing.isOverOldFile(document, current.bytes))
      throw new Refusal(t('{0} has changed on disk under your unsaved typing. Save or revert it first.', name));
    if (!current.bytes.equals(await bytesOf(document))) throw new Overtaken(document);
    const isExact = isSavable && (await survivesSaving(document, readSaved(document.uri) ?? result.bytes));
    if (document.version !== version) throw new Overtaken(document);
    if (!isExact || !shows(document, current.bytes))
      throw new Refusal(
        t('Save {0} first. Saving your typing also alters line endings or characters elsewhere in it.', name),
      );
  }
  if (document.version !== version) throw new Overtaken(document);
  const isEditable = isInFront(document) && isSavable && shows(document, current.bytes);
  return isEditable ? editInFront(document, change) : writeBehind(document, change);
}

/** The user may be typing here, so the change goes in as one more edit, and out again if it cannot be saved. */
async function editInFront(document: vscode.TextDocument, { current, result, splices }: TextChange): Promise<Buffer> {
  const [before, { version, isDirty }] = [splitLines(document.getText()), document];
  const decoded = splices.map((each) => ({ ...each, lines: each.lines.map((line) => current.decode(line)) }));
  await replaceLines(document, decoded).catch((error: unknown) => {
    throw document.version === version ? error : new Overtaken(document);
  });
  const after = splitLines(document.getText());
  const edited = document.version;
  if (await saveExactly(document, result.bytes).catch(() => false)) return current.bytes;

  if (!isDirty && document.version === edited) await reload(document);
  if (document.isDirty) {
    const back = differences(after, before).map(({ start, removed, resultStart, added }) => ({
      start,
      removed,
      lines: before.slice(resultStart, resultStart + added),
    }));
    const carried = carryOver(back, after, splitLines(document.getText()));
    await replaceLines(
      document,
      carried.flatMap(({ fitted }) => fitted ?? []),
    );
  }
  throw notSaved(document);
}

/**
 * The editor can save a document untidied only by bringing it to the front, so this writes the file itself.
 * The document, which is loaded even where it has no tab, then follows its file in one step that Undo takes back.
 */
async function writeBehind(document: vscode.TextDocument, { current, result }: TextChange): Promise<Buffer> {
  const hasTyping = document.isDirty;
  if (hasTyping && !(await saveAsShown(document))) throw notSaved(document);
  const saved = readSaved(document.uri);
  // Saving may have tidied the typing. That is overwritten, unless the user could have typed more meanwhile.
  const isAsPlanned = saved?.equals(current.bytes) || (hasTyping && !isInFront(document));
  if (!saved || !isAsPlanned || document.isDirty) throw new Overtaken(document);
  writeFileSync(document.uri.fsPath, result.bytes);
  await reload(document);
  return saved;
}

const notSaved = ({ uri }: vscode.TextDocument): Refusal =>
  new Refusal(t('The editor could not save {0}, so Fleet has not changed it.', nameOf(uri)));

const replaceLines = ({ uri }: vscode.TextDocument, splices: Splice[]): Promise<void> =>
  applyEdit(uri, (edit) => {
    for (const { start, removed, lines } of splices)
      edit.replace(uri, new vscode.Range(start, 0, start + removed, 0), lines.join(''));
  });

async function applyEdit(uri: vscode.Uri, fill: (edit: vscode.WorkspaceEdit) => void): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  fill(edit);
  if (!(await vscode.workspace.applyEdit(edit))) throw new Refusal(t('The editor could not change {0}.', nameOf(uri)));
}
