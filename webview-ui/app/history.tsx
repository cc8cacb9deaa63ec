import { t } from '@vscode/l10n';
import { useEffect, type ReactNode } from 'react';
import type { RunSummary } from '../../src/runs/history';
import { formatCost, modeName, statusName } from '../../src/wording/labels';
import { post } from '../host';
import { IconButton } from '../parts/buttons';
import { memoByValue } from '../parts/memo';
import { Paged } from '../parts/paged';
import { StatusIcon } from '../parts/status';
import { focusDecision } from './focus';

const time = new Intl.DateTimeFormat(document.documentElement.lang || undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
});

export function History({ runs, openId }: { runs: RunSummary[]; openId?: string }): ReactNode {
  useEffect(focusDecision, []);
  return (
    <main className="history">
      <h1>{t('History')}</h1>
      {!runs.length && <p className="muted">{t('Runs in this workspace will be listed here.')}</p>}
      <Paged items={runs} size={100}>
        {(run) => <Row key={run.id} run={run} open={run.id === openId} />}
      </Paged>
    </main>
  );
}

const Row = memoByValue(({ run, open }: { run: RunSummary; open: boolean }) => {
  const { id, status, isAsking } = run;
  const title = run.title || modeName(run.mode);
  return (
    <li className="row">
      <button
        className="with-icon grow"
        aria-current={open}
        title={title}
        onClick={() => post({ type: 'openRun', id })}
      >
        <StatusIcon status={isAsking ? 'asking' : status} />
        <span>
          <span className="clipped">{title}</span>
          <span className="facts">
            <span>{isAsking ? t('Waiting for you') : statusName(status)}</span>
            <span>{formatCost(run.spend)}</span>
            {run.startedAt > 0 && <span>{time.format(run.startedAt)}</span>}
          </span>
          {run.pending > 0 && <span className="badge">{t('{0} to review', run.pending)}</span>}
        </span>
      </button>
      <span className="row tools">
        <IconButton icon="export" label={t('Export {0}', title)} onClick={() => post({ type: 'exportRun', id })} />
        <IconButton icon="trash" label={t('Delete {0}', title)} onClick={() => post({ type: 'deleteRun', id })} />
      </span>
    </li>
  );
});
