import * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import type { Runs } from './runs';

const SCHEME = 'fleet-output';

/** Serves a check's stored output as a read-only document. */
export const provideOutputs = (runs: Runs): vscode.Disposable =>
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ authority, query }) => runs.find(authority).log.blob(query).toString(),
  });

export async function openOutput(run: Run, blob: string, title: string): Promise<void> {
  // A tab is named after the last part of its path.
  const path = `/${title.replace(/\s+/g, ' ').replace(/[\\/]/g, '∕').slice(0, 80)}.log`;
  await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, authority: run.view.id, path, query: blob }));
}
