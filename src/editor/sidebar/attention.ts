import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import { summarise } from '../../runs/history';
import { statusName } from '../../wording/labels';
import type { CommandName } from '../names';
import { tell } from '../notify';
import type { Runs } from '../runs/runs';
import { throttle } from '../throttle';
import type { Page } from './page';

/** A badge for all that waits for the user, and a notification when a run that is out of sight asks or ends. */
export class Attention implements vscode.Disposable {
  private readonly announced = new WeakSet<object>();
  private count?: number;
  private readonly watches: vscode.Disposable;

  constructor(
    private readonly runs: Runs,
    private readonly page: Page,
  ) {
    const check = throttle(() => this.check());
    this.watches = vscode.Disposable.from(
      runs.onDidChange(check),
      runs.onDidShow(check),
      runs.onDidEnd((run) => this.announceEnd(run)),
      page.onDidChangeVisibility(() => {
        // The view may be a new one, which has no badge yet.
        this.count = undefined;
        check();
      }),
    );
  }

  dispose(): void {
    this.watches.dispose();
  }

  private check(): void {
    const questions = this.runs.all.flatMap(({ view }) => view.questions).length;
    const hasChanges = !!this.runs.shown && summarise(this.runs.shown.view).pending > 0;
    const count = questions + Number(hasChanges);
    if (count !== this.count) this.page.badge = { value: count, tooltip: count ? t('Waiting for you') : '' };
    this.count = count;

    for (const run of this.runs.all) {
      const [first] = run.view.questions;
      if (!first || !run.isWorking || this.announced.has(first)) continue;
      this.announced.add(first);
      if (!this.isInSight(run)) void this.offer(run, t('Fleet needs your answer: {0}', run.view.title));
    }
  }

  private announceEnd(run: Run): void {
    const { status, title } = run.view;
    if (status !== 'stopped' && !this.isInSight(run))
      void this.offer(run, t('Fleet has finished ({0}): {1}', statusName(status), title));
  }

  private isInSight(run: Run): boolean {
    return run === this.runs.shown && this.page.isVisible;
  }

  private async offer(run: Run, text: string): Promise<void> {
    if (await tell(text, t('Show')))
      await vscode.commands.executeCommand('fleet.openRun' satisfies CommandName, run.view.id);
  }
}
