import * as vscode from 'vscode';
import { Output } from '../../project/commands/output';
import { typedInPowerShell } from '../../project/commands/powershell';
import { isWindows } from '../../project/commands/shell';
import { activationBy } from './activation';

export interface FailedCommand {
  execution: vscode.TerminalShellExecution;
  exitCode: number;
  output: Promise<Output>;
  /** Goes before the command, to give it the terminal's Python environment. */
  activation: string;
  /** As it is run again. */
  line: string;
}

/** What a shell reports after Ctrl+C and Ctrl+Z, which are no failures. */
const INTERRUPTED = [130, 146, 148];

/** The last command that failed in each terminal. The editor gives output only as it happens, so its ends are kept. */
export class TerminalFailures implements vscode.Disposable {
  private readonly running = new WeakMap<vscode.TerminalShellExecution, Promise<Output>>();
  private readonly failed = new Map<vscode.Terminal, FailedCommand>();
  private readonly activations = new WeakMap<vscode.Terminal, string>();
  private readonly watches = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(({ execution }) => this.running.set(execution, collect(execution))),
    vscode.window.onDidEndTerminalShellExecution((end) => this.record(end)),
    vscode.window.onDidCloseTerminal((terminal) => this.set(terminal, undefined)),
  );

  in(terminal: vscode.Terminal | undefined): FailedCommand | undefined {
    return terminal && this.failed.get(terminal);
  }

  /** The active terminal's, or else the latest of any. */
  get last(): FailedCommand | undefined {
    return this.in(vscode.window.activeTerminal) ?? [...this.failed.values()].at(-1);
  }

  dispose(): void {
    this.watches.dispose();
  }

  private record({ terminal, execution, exitCode }: vscode.TerminalShellExecutionEndEvent): void {
    const output = this.running.get(execution);
    const command = execution.commandLine.value;
    if (!output || !command.trim()) return;
    const activation = this.activations.get(terminal) ?? '';
    if (!exitCode)
      this.activations.set(terminal, activationBy(command.trim(), execution.cwd?.fsPath ?? '') ?? activation);
    const line = isWindows() && terminal.state.shell === 'pwsh' ? typedInPowerShell(command.trim()) : command.trim();
    if (exitCode && !INTERRUPTED.includes(exitCode))
      this.set(terminal, { execution, exitCode, output, activation, line });
    else if (exitCode === 0 && command === this.in(terminal)?.execution.commandLine.value)
      this.set(terminal, undefined);
  }

  private set(terminal: vscode.Terminal, failure: FailedCommand | undefined): void {
    this.failed.delete(terminal);
    if (failure) this.failed.set(terminal, failure);
    void vscode.commands.executeCommand('setContext', 'fleet.commandFailed', this.failed.size > 0);
  }
}

async function collect(execution: vscode.TerminalShellExecution): Promise<Output> {
  const output = new Output();
  for await (const text of execution.read()) output.write(text);
  return output;
}
