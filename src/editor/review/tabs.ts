import * as vscode from 'vscode';

const addressOf = (tab?: vscode.Tab): string =>
  tab?.input instanceof vscode.TabInputText ? String(tab.input.uri) : '';

/** Whether a document is the one that the editor's file commands act on. The keyboard may be anywhere. */
export const isInFront = ({ uri }: vscode.TextDocument): boolean =>
  addressOf(vscode.window.tabGroups.activeTabGroup.activeTab) === String(uri);

/** Closes the text tabs at these addresses, but none that holds unsaved work. */
export async function closeTabs(uris: vscode.Uri[]): Promise<void> {
  const closing = new Set(uris.map(String));
  const all = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
  const tabs = all.filter((tab) => !tab.isDirty && closing.has(addressOf(tab)));
  if (tabs.length) await vscode.window.tabGroups.close(tabs, true);
}
