import { t } from '@vscode/l10n';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Application, Proposal } from '../../draft/proposal';
import { TextFile } from '../../project/text-file';
import { Refusal } from '../../refusal';
import type { Hunk, ProposedFile } from '../../schemas/events';
import { bytesOf, documentAt, uriOf } from '../buffers';

/** What accepting or reverting some hunks would do to one file, as that file is now. */
export interface PlannedWrite extends Application {
  /** These two differ for a file that moves. */
  from: vscode.Uri;
  to: vscode.Uri;
  current: TextFile | undefined;
}

export type Direction = 'apply' | 'revert';

export async function planWrite(
  proposal: Proposal,
  file: ProposedFile,
  hunks: Hunk[],
  direction: Direction,
): Promise<PlannedWrite> {
  const [from, to] = endsOf(file, direction);
  if (!from || !to) throw new Refusal(t('{0} is no longer in the workspace.', file.path));
  const current = await readCurrent(from, file);
  const application: Application =
    current && isAnotherFile(to, from)
      ? { hunks: hunks.map((hunk) => ({ hunk, line: 0, fits: false })), result: current, splices: [] }
      : proposal[direction](file, hunks, current);
  return { ...application, from, to, current };
}

/** Where a file is before a write, and after it. */
export function endsOf({ path, movedFrom = path }: ProposedFile, direction: Direction): (vscode.Uri | undefined)[] {
  return (direction === 'apply' ? [movedFrom, path] : [path, movedFrom]).map(uriOf);
}

/** A file as the user sees it. */
export async function readCurrent(uri: vscode.Uri, { encoding }: ProposedFile): Promise<TextFile | undefined> {
  const document = documentAt(uri);
  const bytes = document?.isDirty ? await bytesOf(document) : readSaved(uri);
  return bytes && new TextFile(bytes, encoding);
}

/** It does not wait, so that nothing comes between a look at a file and a write to it. */
export const readSaved = ({ fsPath }: vscode.Uri): Buffer | undefined =>
  existsSync(fsPath) && statSync(fsPath).isFile() ? readFileSync(fsPath) : undefined;

export const fitting = ({ hunks }: PlannedWrite): string[] =>
  hunks.filter(({ fits }) => fits).map(({ hunk }) => hunk.id);

/** On a disk that ignores case, a file whose name only changes case finds itself at the new name. */
const isAnotherFile = ({ fsPath }: vscode.Uri, than: vscode.Uri): boolean =>
  existsSync(fsPath) && (!existsSync(than.fsPath) || realpathSync.native(fsPath) !== realpathSync.native(than.fsPath));
