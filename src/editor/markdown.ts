import { t } from '@vscode/l10n';
import { dirname, relative, sep } from 'node:path';
import { unescape } from 'node:querystring';
import * as vscode from 'vscode';
import { uriOf } from './buffers';
import { pathOf } from './paths';

/** A report links its sources as `[label](path#L12)`, by project path. This gives each another address. */
export function relink(markdown: string, addressOf: (file: vscode.Uri, line?: number) => string): string {
  return markdown.replace(/(?<!\\)\]\(([^\s()#]+)(?:#L(\d+)[\dL-]*)?\)/g, (link, path: string, line?: string) => {
    const uri = uriOf(unescape(path));
    if (!uri || !pathOf(uri)) return link;
    const address = addressOf(uri, line ? Number(line) : undefined);
    return `](${address.replaceAll('(', '%28').replaceAll(')', '%29')})`;
  });
}

export const atLine = (address: string, line?: number): string => (line ? `${address}#L${line}` : address);

/** Saves where the user chooses, with links that reach the project from there. */
export async function saveMarkdown(name: string, markdown: string): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const target = await vscode.window.showSaveDialog({
    title: t('Save as Markdown'),
    defaultUri: folder && vscode.Uri.joinPath(folder, name),
    filters: { Markdown: ['md'] },
  });
  if (!target) return;
  const fromTarget = (file: vscode.Uri, line?: number): string =>
    atLine(relative(dirname(target.fsPath), file.fsPath).split(sep).map(encodeURIComponent).join('/'), line);
  const text = target.scheme === 'file' ? relink(markdown, fromTarget) : markdown;
  await vscode.workspace.fs.writeFile(target, Buffer.from(text));
  await vscode.window.showTextDocument(target);
}
