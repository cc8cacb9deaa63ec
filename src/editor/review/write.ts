import { t } from '@vscode/l10n';
import { chmod, stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Splice } from '../../draft/hunks';
import { TextFile } from '../../project/text-file';
import { messageOf, Refusal } from '../../refusal';
import { digest } from '../../runs/log';
import { bytesOf, documentAt } from '../buffers';
import { warn } from '../notify';
import { readSaved, type PlannedWrite } from './plan';
import { focus, reload, saveExactly, shows, survivesSaving } from './save';

/** A document on one side of an edit: a digest of its text, and its bytes if Fleet saves it. */
export interface Version {
  text: string;
  bytes?: Buffer;
}

export interface DocumentEdit {
  before: Version;
  after: Version;
}

/** So that a deleted script is executable again when it is brought back. */
const deletedModes = new Map<string, number>();

/** Makes a change through WorkspaceEdit and saves it. Says how the text of a document changed, if it did. */
export async function write({ from, to, current, result, splices }: PlannedWrite): Promise<DocumentEdit | undefined> {
  if (!result) {
    deletedModes.set(from.fsPath, (await stat(from.fsPath)).mode);
    await applyEdit(from, (edit) => edit.deleteFile(from));
  } else if (!current) {
    await applyEdit(to, (edit) => edit.createFile(to, { contents: result.bytes }));
    const mode = deletedModes.get(to.fsPath);
    if (mode) await chmod(to.fsPath, mode);
  } else {
    if (from.fsPath !== to.fsPath) await applyEdit(from, (edit) => edit.renameFile(from, to));
    if (!result.bytes.equals(current.bytes)) return editText(await openAs(to, current), current, result, splices);
  }
  return undefined;
}

/** Opens a file in the encoding that it had for the run, which the editor forgets when a tab closes. */
export async function openAs(uri: vscode.Uri, file: TextFile): Promise<vscode.TextDocument> {
  const open = documentAt(uri);
  const isAlike = new TextFile(file.bytes, open?.encoding).encoding === file.encoding;
  if (open && (isAlike || open.isDirty || !file.decodes(file.rawLines.join('')))) return open;
  const isMarkedUtf8 = file.encoding === 'utf8' && file.byteOrderMark.length > 0;
  return vscode.workspace.openTextDocument(uri, { encoding: isMarkedUtf8 ? 'utf8bom' : file.encoding });
}

async function editText(
  document: vscode.TextDocument,
  current: TextFile,
  result: TextFile,
  splices: Splice[],
): Promise<DocumentEdit> {
  const name = vscode.workspace.asRelativePath(document.uri);
  const asOpened = new TextFile(current.bytes, document.encoding);
  const added = splices.flatMap(({ lines }) => lines).join('');
  if (asOpened.decode(added) !== current.decode(added)) {
    const { encoding } = current;
    throw new Refusal(t('{0} is open as {1}, but the change was written for {2}.', name, document.encoding, encoding));
  }

  await focus(document);
  // The editor hears of a change on disk a moment late.
  if (!document.isDirty && !shows(document, current.bytes)) await reload(document, () => !document.isDirty);
  const { version, isDirty } = document;
  const isCurrent = isDirty ? current.bytes.equals(await bytesOf(document)) : shows(document, current.bytes);
  const saves = !isDirty || (await canSaveTyping(document, current, result));
  if (!isCurrent || document.version !== version) throw new Refusal(t('{0} changed just now. Try again.', name));

  const versionOf = ({ bytes }: TextFile): Version => ({
    text: digest(document.getText()),
    bytes: saves ? bytes : undefined,
  });
  const before = versionOf(current);
  await applyEdit(document.uri, (edit) => {
    for (const { start, removed, lines } of splices)
      edit.replace(document.uri, new vscode.Range(start, 0, start + removed, 0), current.decode(lines.join('')));
  });
  const after = versionOf(result);

  // The change is in the document from here on, so a failure to save must not make it count as unapplied.
  const unsaved = (cause: string): void => warn(t('The change is in {0}, which is not saved yet. {1}', name, cause));
  if (saves) await saveExactly(document, result.bytes).catch((error: unknown) => unsaved(messageOf(error)));
  else unsaved(t('Saving your typing would also alter line endings or characters elsewhere in the file.'));
  return { before, after };
}

async function canSaveTyping(document: vscode.TextDocument, current: TextFile, result: TextFile): Promise<boolean> {
  const saved = (await readSaved(document.uri)) ?? result.bytes;
  return (
    shows(document, current.bytes) &&
    (await survivesSaving(document, saved)) &&
    (await survivesSaving(document, result.bytes))
  );
}

async function applyEdit(uri: vscode.Uri, fill: (edit: vscode.WorkspaceEdit) => void): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  fill(edit);
  if (await vscode.workspace.applyEdit(edit)) return;
  throw new Refusal(t('The editor could not change {0}.', vscode.workspace.asRelativePath(uri)));
}
