import { t } from '@vscode/l10n';
import { existsSync, realpathSync } from 'node:fs';
import * as vscode from 'vscode';
import { toProjectPath } from '../project/roots';
import { Refusal } from '../refusal';
import type { Place } from '../schemas/place';
import { uriOf, workspaceRoots } from './buffers';

const END_OF_LINE = 2 ** 30;

/** The project path of a file or folder that is on disk and inside the workspace. */
export function pathOf(uri: vscode.Uri | undefined): string | undefined {
  if (uri?.scheme !== 'file' || !existsSync(uri.fsPath)) return undefined;
  return toProjectPath(workspaceRoots(), realpathSync.native(uri.fsPath));
}

/** A line as a task names it, or nothing when it is outside the project. */
export function placesAt(uri: vscode.Uri | undefined, range?: vscode.Range): { file: string; line: number }[] {
  const file = pathOf(uri);
  return file ? [{ file, line: (range?.start.line ?? 0) + 1 }] : [];
}

export async function openPlace({ file, from, to }: Place): Promise<void> {
  const uri = uriOf(file);
  if (pathOf(uri) === undefined) throw new Refusal(t('{0} is not in the project.', file));
  const selection = from ? new vscode.Range(from - 1, 0, Math.max(from, to ?? 0) - 1, END_OF_LINE) : undefined;
  await vscode.commands.executeCommand('vscode.open', uri, { selection });
}
