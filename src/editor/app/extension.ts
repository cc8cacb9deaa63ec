// Wiring for the editor. Everything else is in a second bundle, which is loaded when Fleet is first used.
import * as vscode from 'vscode';
import { requireShipped } from '../../assets';
import { onNotice, registerTools } from '../agents/register';
import { quickFix } from '../failures/quick-fix';
import { TerminalFailures } from '../failures/terminal-failures';
import { COMMANDS, VIEW } from '../names';
import { SavedState } from '../saved-state';
import type * as Editor from './assemble';

export function activate(context: vscode.ExtensionContext): void {
  const saved = new SavedState(context);
  const terminals = new TerminalFailures();
  let loaded: Editor.Fleet | undefined;
  const fleet = (): Editor.Fleet =>
    (loaded ??= (requireShipped('./dist/editor.cjs') as typeof Editor).assemble(context, saved, terminals));

  context.subscriptions.push(
    terminals,
    ...registerTools(context.extension, (...call) => fleet().callTool(...call)),
    onNotice((run) => void fleet().showNoticed(run)),
    ...COMMANDS.map((name) =>
      vscode.commands.registerCommand(name, (...args: unknown[]) => fleet().execute(name, args)),
    ),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, quickFix, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.window.registerWebviewViewProvider(
      VIEW,
      { resolveWebviewView: (view) => fleet().showIn(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
  );

  if (saved.hasUnfinishedWork) setTimeout(fleet);
}
