import { t } from '@vscode/l10n';
import { existsSync, realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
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
  const [old, fresh] = [uriOf(file.movedFrom ?? file.path), uriOf(file.path)];
  if (!old || !fresh) throw new Refusal(t('{0} is no longer in the workspace.', file.path));
  const [from, to] = direction === 'apply' ? [old, fresh] : [fresh, old];
  const document = documentAt(from);
  const bytes = document?.isDirty ? await bytesOf(document) : await readSaved(from);
  const current = bytes && new TextFile(bytes, file.encoding);
  const application: Application =
    current && isAnotherFile(to, from)
      ? { hunks: hunks.map((hunk) => ({ hunk, line: 0, fits: false })), result: current, splices: [] }
      : proposal[direction](file, hunks, current);
  return { ...application, from, to, current };
}

export const readSaved = async ({ fsPath }: vscode.Uri): Promise<Buffer | undefined> =>
  existsSync(fsPath) ? readFile(fsPath) : undefined;

export const fitting = ({ hunks }: PlannedWrite): string[] =>
  hunks.filter(({ fits }) => fits).map(({ hunk }) => hunk.id);

/** On a disk that ignores case, a file whose name only changes case finds itself at the new name. */
const isAnotherFile = ({ fsPath }: vscode.Uri, than: vscode.Uri): boolean =>
  existsSync(fsPath) && (!existsSync(than.fsPath) || realpathSync.native(fsPath) !== realpathSync.native(than.fsPath));
