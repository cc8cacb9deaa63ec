// What is set up for agents at activation. It loads the rest only once one calls.
import * as vscode from 'vscode';
import { realPath } from '../../project/disk';
import { fleetHome } from '../../project/home';
import { watchNotices } from '../../runs/notice';
import { TOOL_PREFIX } from '../names';
import type { AgentTool } from './tools';

interface Manifest {
  contributes: { languageModelTools: { name: string }[] };
}

export function registerTools({ packageJSON }: vscode.Extension<unknown>, call: AgentTool): vscode.Disposable[] {
  return (packageJSON as Manifest).contributes.languageModelTools.map(({ name: id }) => {
    const name = id.slice(TOOL_PREFIX.length);
    return vscode.lm.registerTool<Record<string, unknown>>(id, {
      invoke: ({ input }, token) => call(name, input, token),
      prepareInvocation: ({ input }) => (name === 'diagnose' ? confirmation(input.problem) : undefined),
    });
  });
}

/** An agent may pick a tool unasked, and a run starts only at the user's word (R1). */
const confirmation = (problem: unknown): vscode.PreparedToolInvocation => ({
  confirmationMessages: {
    title: vscode.l10n.t('Diagnose this with Fleet?'),
    message: new vscode.MarkdownString().appendText(String(problem).slice(0, 500)),
  },
});

/** `fleet mcp` works in one folder, and so shares the history of a window that has just that folder open. */
export function onNotice(listener: (run: string) => void): vscode.Disposable {
  const [only, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (only?.uri.scheme !== 'file' || others.length) return vscode.Disposable.from();
  return new vscode.Disposable(watchNotices(fleetHome(), realPath(only.uri.fsPath), listener));
}
