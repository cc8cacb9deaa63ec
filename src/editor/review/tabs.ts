// Saving a file exactly takes its tab. This tidies up after many files have been written.
import * as vscode from 'vscode';

const allTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
const addressOf = ({ input }: vscode.Tab): string => (input instanceof vscode.TabInputText ? String(input.uri) : '');

/** Closes the text tabs at these addresses, but none that holds unsaved work. */
export async function closeTabs(uris: (vscode.Uri | undefined)[]): Promise<void> {
  const closing = new Set(uris.map(String));
  const tabs = allTabs().filter((tab) => !tab.isDirty && closing.has(addressOf(tab)));
  if (tabs.length) await vscode.window.tabGroups.close(tabs, true);
}

/** Notes where the user is. Gives a way back there, which closes those files that had no tab under any of their names. */
export function rememberTabs(files: (vscode.Uri | undefined)[][]): () => Promise<void> {
  const open = new Set(allTabs().map(addressOf));
  const unopened = files.filter((names) => !names.some((uri) => open.has(String(uri))));
  const { activeTab: left, viewColumn } = vscode.window.tabGroups.activeTabGroup;
  return async () => {
    await closeTabs(unopened.flat());
    const tabs = vscode.window.tabGroups.all.find((group) => group.viewColumn === viewColumn)?.tabs ?? [];
    const tab = left && tabs.find((each) => each.label === left.label && addressOf(each) === addressOf(left));
    if (tab?.input instanceof vscode.TabInputText) await vscode.window.showTextDocument(tab.input.uri, { viewColumn });
    else if (tab?.group.isActive)
      await vscode.commands.executeCommand('workbench.action.openEditorAtIndex', tabs.indexOf(tab));
  };
}
