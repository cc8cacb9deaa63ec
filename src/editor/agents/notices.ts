import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { summarise } from '../../runs/history';
import { tell } from '../notify';
import type { Runs } from '../runs/runs';
import type { Page } from '../sidebar/page';

/** Shows a run that an agent works on through `fleet mcp`. It takes neither the focus nor the place of unfinished work. */
export async function showNoticed(runs: Runs, page: Page, id: string): Promise<void> {
  const { shown } = runs;
  if (!vscode.workspace.isTrusted || !runs.list().some((run) => run.id === id)) return;
  const run = runs.find(id);
  if (shown?.view.id === id) return runs.show(run, true);

  const isInUse = shown && (shown.isWorking || summarise(shown.view).pending > 0);
  if (!isInUse) runs.show(run);
  const isInSight = !isInUse && page.isVisible;
  if (isInSight || !(await tell(t('Your agent is using Fleet: {0}', run.view.title), t('Show')))) return;
  runs.open(id);
  await page.reveal();
}
