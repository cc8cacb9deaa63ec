import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { maskSecrets } from '../../project/secrets';
import type { Command } from '../../schemas/task';
import { pathOf } from '../paths';
import type { Failure } from './failure';
import type { FailedCommand, TerminalFailures } from './terminal-failures';

/** A selection from the output of a failed command comes with that command, which can then prove the fix. */
export async function terminalSelection(terminals: TerminalFailures, secrets: string[]): Promise<Failure> {
  const trace = await copySelection();
  const failed = terminals.in(vscode.window.activeTerminal);
  if (!failed) return { trace };
  const printed = withoutSpace((await failed.output).text((text) => text));
  // Nothing was selected, or only the word under the pointer, as a right-click does on macOS.
  if (printed.includes(trace.trim())) return failedCommand(terminals, secrets);
  const lines = trace.split('\n').map(withoutSpace).filter(Boolean);
  const isItsOutput = lines.filter((line) => printed.includes(line)).length > lines.length / 2;
  return { trace, check: isItsOutput ? commandOf(failed) : undefined };
}

export async function failedCommand(terminals: TerminalFailures, secrets: string[]): Promise<Failure> {
  const failed = terminals.last;
  if (!failed) return {};
  const text = t('{0} failed with exit code {1}.', failed.execution.commandLine.value.trim(), failed.exitCode);
  const trace = (await failed.output).text((output) => maskSecrets(output, secrets));
  // With no words for the problem, the run takes its title from the error, which tells one failure from the next.
  return {
    ...(trace.trim() ? { notes: [{ title: 'In the terminal', text }] } : { problem: text }),
    trace,
    check: commandOf(failed),
  };
}

/** A command that ran outside the project cannot be run in its copy. */
function commandOf({ execution: { cwd }, activation, line }: FailedCommand): Command | undefined {
  const folder = cwd ? pathOf(cwd) : '';
  return folder === undefined ? undefined : { command: activation + line, cwd: folder || undefined };
}

/** The editor gives a terminal's selection only through the clipboard. */
async function copySelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  try {
    await clipboard.writeText('');
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}

const withoutSpace = (text: string): string => text.replace(/\s+/g, '');
