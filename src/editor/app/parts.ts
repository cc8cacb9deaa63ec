import type * as vscode from 'vscode';
import type { TerminalFailures } from '../failures/terminal-failures';
import type { Models } from '../models/models';
import type { InlineReview } from '../review';
import type { ReportTab } from '../runs/report-tab';
import type { Runs } from '../runs/runs';
import type { SavedState } from '../saved-state';
import type { Launcher } from '../sidebar/launcher';
import type { Page } from '../sidebar/page';
import type { Presenter } from '../sidebar/presenter';

/** What the commands and the sidebar's intents act on. */
export interface EditorParts {
  launcher: Launcher;
  log: vscode.LogOutputChannel;
  models: Models;
  page: Page;
  presenter: Presenter;
  saved: SavedState;
  report: ReportTab;
  review: InlineReview;
  runs: Runs;
  terminals: TerminalFailures;
}
