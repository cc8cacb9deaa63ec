import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import type { AgentView } from '../../src/runs/view';
import type { AgentState } from '../../src/schemas/events';
import { stateName } from '../../src/wording/labels';
import { Icon } from '../parts/icon';
import { Paged } from '../parts/paged';
import { Worker } from './worker';

const MOST_IN_FULL = 4;
const ROWS = 12;

/** Which workers matter most when not all of them fit. */
const URGENCY: AgentState[] = ['asking', 'working', 'failed', 'waiting', 'stopped', 'done'];

export function Crew({ workers, running }: { workers: AgentView[]; running: boolean }): ReactNode {
  const [open, setOpen] = useState(true);
  const compact = workers.length > MOST_IN_FULL;
  const groups = URGENCY.map((state) => workers.filter((worker) => worker.state === state)).filter((g) => g.length);
  const list = (
    <Paged
      items={workers.length > ROWS ? groups.flat() : workers}
      size={ROWS}
      className={compact ? '' : 'workers-list'}
    >
      {(worker) => <Worker key={worker.id} worker={worker} running={running} compact={compact} />}
    </Paged>
  );
  if (!compact) return list;
  return (
    <article className="panel crew" aria-label={t('Crew')}>
      <h2>
        <button className="with-icon" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          {t('Crew of {0}', workers.length)}
        </button>
      </h2>
      <p className="facts">
        {groups.map((group) => (
          <span key={group[0]!.state}>{`${stateName(group[0]!.state)} ${group.length}`}</span>
        ))}
      </p>
      {open && list}
    </article>
  );
}
