import * as vscode from 'vscode';
import { realPath } from '../project/disk';
import { Project, type Buffers } from '../project/project';
import type { ProjectSecrets } from '../project/project-secrets';
import { toAbsolute, toProjectPath, type Root } from '../project/roots';

const isOnDisk = ({ uri }: { uri: vscode.Uri }): boolean => uri.scheme === 'file';

/** The workspace's folders as the editor spells them, which may be through a link. */
function foldersAsOpened(): Root[] {
  const roots: Root[] = [];
  for (const { name, uri } of vscode.workspace.workspaceFolders?.filter(isOnDisk) ?? []) {
    const plain = name.replace(/[\\/]/g, '-');
    let unique = plain;
    for (let count = 2; roots.some((root) => root.name === unique); count++) unique = `${plain}-${count}`;
    roots.push({ name: unique, folder: uri.fsPath });
  }
  return roots;
}

/** The workspace's folders, with links resolved and no two names alike. */
export const workspaceRoots = (): Root[] =>
  foldersAsOpened().map(({ name, folder }) => ({ name, folder: realPath(folder) }));

/** The workspace as the user sees it now, unsaved typing included. */
export const openProject = (secrets?: ProjectSecrets): Promise<Project> =>
  Project.open(workspaceRoots(), buffers, secrets);

/** The address under which the editor knows a project path, or undefined when its folder has left the workspace. */
export function uriOf(path: string): vscode.Uri | undefined {
  const file = toAbsolute(foldersAsOpened(), path);
  if (file === undefined) return undefined;
  // Unsaved typing may be in a tab that reached the same file through a link.
  const typedIn = dirtyDocuments().find(({ uri }) => realPath(uri.fsPath) === realPath(file));
  return typedIn?.uri ?? vscode.Uri.file(file);
}

export const documentAt = (uri: vscode.Uri): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());

/** The bytes that saving a document would write. */
export async function bytesOf(document: vscode.TextDocument): Promise<Buffer> {
  return Buffer.from(await vscode.workspace.encode(document.getText(), { encoding: document.encoding }));
}

const dirtyDocuments = (): vscode.TextDocument[] =>
  vscode.workspace.textDocuments.filter((document) => document.isDirty && isOnDisk(document));

function hasEncodingSettings(uri: vscode.Uri): boolean {
  const files = vscode.workspace.getConfiguration('files', uri);
  const isSet = (key: string, usual: unknown): boolean =>
    files.get(key) !== usual || !!files.inspect(key)?.languageIds?.length;
  return isSet('encoding', 'utf8') || isSet('autoGuessEncoding', false);
}

const buffers: Buffers = {
  async encodingOf(file) {
    const path = toProjectPath(workspaceRoots(), file);
    const uri = path === undefined ? undefined : uriOf(path);
    if (!uri) return undefined;
    const open = documentAt(uri);
    // Opening a document wakes linters and language servers, so it is done only where the answer could differ.
    if (open || !hasEncodingSettings(uri)) return open?.encoding;
    return vscode.workspace.openTextDocument(uri).then(
      (document) => document.encoding,
      () => undefined,
    );
  },

  async unsaved() {
    const entries = dirtyDocuments().map(async (document) => [document.uri.fsPath, await bytesOf(document)] as const);
    return new Map(await Promise.all(entries));
  },
};
