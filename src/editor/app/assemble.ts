// The second bundle: the editor's parts, and how they are joined.
import { config } from '@vscode/l10n';
import * as vscode from 'vscode';
import { showNoticed } from '../agents/notices';
import { agentTool, type AgentTool } from '../agents/tools';
import type { TerminalFailures } from '../failures/terminal-failures';
import { Keys } from '../models/keys';
import { Models } from '../models/models';
import type { CommandName } from '../names';
import { attemptWith } from '../notify';
import { InlineReview } from '../review';
import { retryWithKey } from '../runs/aids';
import { provideOutputs } from '../runs/outputs';
import { ReportTab } from '../runs/report-tab';
import { Runs } from '../runs/runs';
import { showCost } from '../runs/status-bar';
import { VerdictWatch } from '../runs/verdict-watch';
import type { SavedState } from '../saved-state';
import { Attention } from '../sidebar/attention';
import { Launcher } from '../sidebar/launcher';
import { Page } from '../sidebar/page';
import { Presenter } from '../sidebar/presenter';
import { commandTable } from './commands';
import { intentHandler } from './intents';

export interface Fleet {
  execute(command: CommandName, args: unknown[]): Promise<void>;
  showIn(view: vscode.WebviewView): void;
  callTool: AgentTool;
  showNoticed(run: string): Promise<void>;
}

export function assemble(context: vscode.ExtensionContext, saved: SavedState, terminals: TerminalFailures): Fleet {
  config({ contents: vscode.l10n.bundle ?? {} });
  const log = vscode.window.createOutputChannel('Fleet', { log: true });
  const attempt = attemptWith(log);
  const keys = new Keys(context.secrets);
  const models = new Models(keys, log);
  const page = new Page(vscode.Uri.joinPath(context.extensionUri, 'dist'));
  const review = new InlineReview(page);
  const runs = new Runs(models, saved, attempt, () => review.settled());
  const verdicts = new VerdictWatch(runs, attempt);
  const report = new ReportTab();
  const launcher = new Launcher(runs, models, saved, page, attempt);
  const presenter = new Presenter(page, runs, models, launcher, review, verdicts);
  const attention = new Attention(runs, page);

  const parts = { launcher, log, models, page, presenter, saved, report, review, runs, terminals };
  const commands = commandTable(parts);
  const handle = intentHandler(parts);

  context.subscriptions.push(
    ...[log, keys, models, runs, verdicts, review, report, page, launcher, presenter, attention],
    showCost(runs),
    provideOutputs(runs),
    page.onDidReceive((intent) => attempt(() => handle(intent))),
    keys.onDidSave((provider) => retryWithKey(runs, provider)),
    runs.onDidShow(() => review.show(runs.shown)),
    runs.onDidEnd((run) => {
      if (run === runs.shown) void attempt(() => report.openIfNew(run));
    }),
  );

  void attempt(() => runs.restore());
  void attempt(() => launcher.restoreUnsent());

  return {
    execute: (command, args) => attempt(() => commands[command](...(args as never[]))),
    showIn: (view) => page.attach(view),
    callTool: agentTool(runs, models, page),
    showNoticed: (run) => attempt(() => showNoticed(runs, page, run)),
  };
}
