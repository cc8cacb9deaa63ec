// The editor reports only the renames that it makes itself. One made by `mv` or git is known by the file's bytes.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { presentPath } from '../../draft/renames';
import type { Run } from '../../fleet/run';
import { realPath } from '../../project/disk';
import { toProjectPath } from '../../project/roots';
import { digest } from '../../runs/log';
import type { ProposedFile } from '../../schemas/events';
import { uriOf, workspaceRoots } from '../buffers';
import { readSaved } from './plan';

export function followRename(run: Run, oldUri: vscode.Uri, newUri: vscode.Uri): void {
  // On a disk that ignores case, the old name may still lead to the file, so only its folder is resolved.
  const pathOf = (uri: vscode.Uri): string | undefined => {
    const folder = vscode.Uri.file(realPath(vscode.Uri.joinPath(uri, '..').fsPath));
    return toProjectPath(workspaceRoots(), vscode.Uri.joinPath(folder, uri.path.split('/').at(-1)!).fsPath);
  };
  const [from, to] = [pathOf(oldUri), pathOf(newUri)];
  if (from && to) run.followRename(from, to);
}

/** Follows each file that has gone, if exactly one that has just appeared has its bytes. */
export function followRenamesOnDisk(run: Run, created: vscode.Uri[], lastSeen: WeakMap<ProposedFile, Buffer>): void {
  for (const proposal of created.length ? run.proposals : []) {
    for (const file of proposal.files) {
      const path = presentPath(proposal, file);
      const old = path === undefined ? undefined : uriOf(path);
      if (!old || existsSync(old.fsPath)) continue;
      const seen = lastSeen.get(file);
      const versions = [file.base, file.result, seen && digest(seen)];
      // What has appeared is the file, or any of the folders above it.
      const endings = path!.split('/').map((_, index, parts) => parts.slice(index + 1));
      const found = created
        .flatMap((uri) => endings.map((ending) => vscode.Uri.joinPath(uri, ...ending)))
        .filter((uri) => {
          const bytes = readSaved(uri);
          return bytes && versions.includes(digest(bytes));
        });
      if (new Set(found.map(String)).size === 1) followRename(run, old, found[0]!);
    }
  }
}
