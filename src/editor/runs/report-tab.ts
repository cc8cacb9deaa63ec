import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import { Refusal } from '../../refusal';
import { isReported } from '../../schemas/documents';
import { inert } from '../../wording/markdown-text';
import { relink, saveMarkdown } from '../markdown';
import type { CommandName } from '../names';
import { pathOf } from '../paths';

const OPEN_PLACE = 'fleet.openPlace' satisfies CommandName;

const HEAD = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
<style>
  body { max-width: 52em; margin: 1em auto; font-size: 14px; line-height: 1.6; }
  table { border-collapse: collapse; }
  th, td { padding: 0.3em 0.8em; border-bottom: 1px solid var(--vscode-panel-border); text-align: start; }
  pre { padding: 1em; overflow: auto; background: var(--vscode-textCodeBlock-background); }
  pre code { padding: 0; background: none; }
</style>`;

/** Shows a report. The editor's own preview would do, but it ignores the line in a link to a Markdown file. */
export class ReportTab implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private markdown = '';

  /** A report is new until the user speaks after it. They may be typing, so the keyboard stays where it is. */
  async openIfNew(run: Run): Promise<void> {
    const last = run.log.events.findLast(
      (event) => event.type === 'userSaid' || (event.type === 'roundEnded' && isReported(event.outcome)),
    );
    if (last?.type === 'roundEnded') await this.open(run, -1, true);
  }

  async open(run: Run, index: number, preserveFocus = false): Promise<void> {
    const markdown = inert(run.log.state.reports.at(index) ?? '');
    const linked = relink(markdown, (file, from) => {
      return `command:${OPEN_PLACE}?${encodeURIComponent(JSON.stringify({ file: pathOf(file), from }))}`;
    });
    const body = await vscode.commands.executeCommand<string>('markdown.api.render', linked);
    this.markdown = markdown;
    // A tab that covers the user's file takes their keyboard, whatever it is told about focus.
    const column = preserveFocus && vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : undefined;
    this.panel ??= this.create(column);
    this.panel.webview.html = `<!doctype html><html lang="${vscode.env.language}"><head>${HEAD}</head><body>${body}</body></html>`;
    this.panel.reveal(column && this.columnApart, preserveFocus);
  }

  async save(): Promise<void> {
    if (!this.panel) throw new Refusal(t('Open a report first.'));
    await saveMarkdown('fleet-report.md', this.markdown);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private get columnApart(): vscode.ViewColumn | undefined {
    const own = this.panel?.viewColumn;
    return own && own === vscode.window.activeTextEditor?.viewColumn ? vscode.ViewColumn.Beside : own;
  }

  private create(viewColumn = vscode.ViewColumn.Active): vscode.WebviewPanel {
    const where = { viewColumn, preserveFocus: true };
    const panel = vscode.window.createWebviewPanel('fleet.report', t('Fleet report'), where, {
      enableCommandUris: [OPEN_PLACE],
      enableFindWidget: true,
      localResourceRoots: [],
      retainContextWhenHidden: true,
    });
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
