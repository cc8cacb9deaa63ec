// Read-only documents that show a file as it was before a proposal, or as the proposal would leave it.
import * as vscode from 'vscode';
import { TextFile } from '../../project/text-file';
import type { RunLog } from '../../runs/log';
import type { ProposedFile } from '../../schemas/events';
import { closeTabs } from './tabs';

const SCHEME = 'fleet-proposal';

export function snapshotUri(file: ProposedFile, side: 'base' | 'result'): vscode.Uri {
  const query = new URLSearchParams({ blob: file[side] ?? '', encoding: file.encoding }).toString();
  return vscode.Uri.from({ scheme: SCHEME, path: `/${file.path}`, query });
}

export function provideSnapshots(log: () => RunLog | undefined): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent({ query }) {
      const { blob, encoding } = Object.fromEntries(new URLSearchParams(query));
      const bytes = blob ? log()?.blob(blob) : undefined;
      return bytes ? new TextFile(bytes, encoding).text : '';
    },
  });
}

/** Closes the tabs that stood in for a file, once it has been decided. */
export function closeSnapshots(uris: vscode.Uri[]): void {
  void closeTabs(uris.filter(({ scheme }) => scheme === SCHEME));
}
