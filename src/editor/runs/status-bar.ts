import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { spendOf } from '../../models/ledger';
import type { RunView } from '../../runs/view';
import { agentName, formatCost, formatTokens, formatUsd, statusName } from '../../wording/labels';
import type { CommandName } from '../names';
import { throttle } from '../throttle';
import type { Runs } from './runs';

const AGENTS_LISTED = 8;

/** The verdict and the cost of the shown run, or of one that is at work out of sight. */
export function showCost(runs: Runs): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('cost', vscode.StatusBarAlignment.Right);
  item.name = t('Fleet cost');
  const draw = throttle(() => {
    const view = (runs.shown ?? runs.all.find((run) => run.isWorking))?.view;
    if (!view) return item.hide();
    const text = [iconOf(view), 'Fleet', verdictIn(view), formatCost(spendOf(view.agents))].filter(Boolean).join(' ');
    const tooltip = describe(view);
    if (text !== item.text || tooltip !== item.tooltip) {
      const command = { title: t('Show'), command: 'fleet.openRun' satisfies CommandName, arguments: [view.id] };
      Object.assign(item, { text, tooltip, command });
    }
    item.show();
  });
  return vscode.Disposable.from(item, runs.onDidShow(draw), runs.onDidChange(draw));
}

function iconOf({ status, questions }: RunView): string {
  if (questions.length) return '$(question)';
  return status === 'running' ? '$(loading~spin)' : '$(pulse)';
}

const verdictIn = ({ status, verdict }: RunView): string =>
  status === (verdict ?? 'outdated') ? `· ${statusName(status)} ·` : '';

function describe({ title, status, budgetUsd, agents }: RunView): string {
  const lines = agents
    .slice(0, AGENTS_LISTED)
    .map(({ id, model, spend }) =>
      t('{0} ({1}): {2}; {3}', agentName(id), model.label, formatCost(spend), formatTokens(spend)),
    );
  if (agents.length > AGENTS_LISTED) lines.push(t('and {0} more', agents.length - AGENTS_LISTED));
  return [t('{0}: {1}', statusName(status), title), ...lines, t('Budget: {0}', formatUsd(budgetUsd))].join('\n');
}
