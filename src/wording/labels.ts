// Words that the sidebar and the command line share. This file also runs in the page.
import { t } from '@vscode/l10n';
import type { Spend } from '../models/ledger';
import { BRAIN, type Action, type RunView, type SetAside } from '../runs/view';
import type { AgentState } from '../schemas/events';
import type { Tier } from '../schemas/model';
import type { Mode } from '../schemas/task';

export const modeName = (mode: Mode): string =>
  ({ fix: t('Diagnose & Fix'), orchestrate: t('Orchestrator'), advise: t('Advisor') })[mode];

export const tierName = (tier: Tier): string =>
  ({ mechanical: t('Mechanical'), routine: t('Routine'), hard: t('Hard'), own: t('Brain') })[tier];

export const isTier = (missing: string): missing is Tier => ['mechanical', 'routine', 'hard'].includes(missing);

/** `missing` is a tier, or the name of a model. */
export const describeMissing = (missing: string): string =>
  isTier(missing)
    ? t('No model is set for workers of the tier “{0}”.', tierName(missing))
    : t('The workers’ model, {0}, is not available.', missing);

export const agentName = (id: string): string => (id === BRAIN ? t('Brain') : t('Worker {0}', id));

export const statusName = (status: RunView['status']): string =>
  ({
    running: t('Working'),
    interrupted: t('Interrupted'),
    proven: t('Proven'),
    checksPass: t('Checks pass'),
    checksFail: t('Checks fail'),
    unchecked: t('Could not check'),
    outdated: t('Not checked'),
    reported: t('Report ready'),
    partlyRead: t('Partial report'),
    unchanged: t('Nothing changed'),
    answered: t('Answered'),
    handedOver: t('Handed over'),
    contextFull: t('Context full'),
    stopped: t('Stopped'),
    failed: t('Failed'),
  })[status];

export const stateName = (state: AgentState): string =>
  ({
    waiting: t('Waiting'),
    working: t('Working'),
    asking: t('Asking the brain'),
    done: t('Done'),
    stopped: t('Stopped'),
    failed: t('Failed'),
  })[state];

export const setAsideName = (why: SetAside): string => ({ replaced: t('Replaced'), declined: t('Declined') })[why];

export function describeAction({ tool, subject }: Action): string {
  const lines: Record<string, string> = {
    read: t('Read {0}', subject),
    search: t('Search for {0}', subject),
    run: t('Run {0}', subject),
    edit: t('Edit {0}', subject),
    ask: t('Ask a question'),
  };
  return lines[tool] ?? t('Hand in the result');
}

export function describeCommand({ command, purpose }: NonNullable<RunView['command']>): string {
  return {
    reproduce: t('Reproducing the failure: {0}', command),
    bisect: t('Trying an older commit: {0}', command),
    before: t('Checking before the change: {0}', command),
    after: t('Checking after the change: {0}', command),
    suite: t('Running the whole suite: {0}', command),
    baseline: t('Running {0}', command),
    gate: t('Running {0}', command),
    agent: t('Running {0}', command),
  }[purpose];
}

export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.001) return '<$0.001';
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

/** Dollars as far as they are known. An unknown price never reads as $0. */
export function formatCost({ usd, requests, unpriced, atLeast }: Spend): string {
  if (unpriced && unpriced === requests) return t('price unknown');
  return atLeast || unpriced ? t('at least {0}', formatUsd(usd < 0.001 ? 0 : usd)) : formatUsd(usd);
}

/** Counts of zero are left out. */
export function formatTokens({ usage, unpriced }: Spend): string {
  const { input, cacheWrite, longCacheWrite, cacheRead, output } = usage;
  const [written, figure] = [cacheWrite + longCacheWrite, (count: number): string => count.toLocaleString('en')];
  const counts = [
    input && t('{0} new', figure(input)),
    written && t('{0} cache write', figure(written)),
    cacheRead && t('{0} cache read', figure(cacheRead)),
    output && t('{0} output', figure(output)),
  ];
  return counts.filter(Boolean).join(t(', ')) || (unpriced ? t('not reported') : '0');
}
