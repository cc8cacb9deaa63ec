import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import { isActive, type AgentView } from '../../src/runs/view';
import { agentName, formatCost, formatTokens, stateName } from '../../src/wording/labels';
import { post, useLive } from '../host';
import { Retry } from '../parts/activity';
import { IconButton } from '../parts/buttons';
import { Icon } from '../parts/icon';
import { Markdown } from '../parts/markdown';
import { memoByValue } from '../parts/memo';
import { Note } from '../parts/panel';
import { PlaceLink } from '../parts/place-link';
import { StatusIcon } from '../parts/status';
import { ActionLine } from './actions';

interface WorkerProps {
  worker: AgentView;
  /** The run is at work, so the worker can be. */
  running: boolean;
  /** One line until it is opened. */
  compact: boolean;
}

export const Worker = memoByValue(({ worker, running, compact }: WorkerProps) => {
  const [open, setOpen] = useState(false);
  const { id, model, task, retry, conclusion, spend } = worker;
  const name = agentName(id);
  const unfinished = isActive(worker);
  const state = unfinished && !running ? 'waiting' : worker.state;
  const active = unfinished && running;
  return (
    <li>
      <article className={compact ? 'worker' : 'worker panel'} aria-label={name}>
        <div className="row">
          <button className="with-icon grow" aria-expanded={open} onClick={() => setOpen(!open)}>
            <StatusIcon status={state} label={compact ? stateName(state) : undefined} />
            <strong className="figure">{name}</strong>
            {compact && <span className="muted clipped">{task}</span>}
            {!compact && <Icon name={open ? 'chevron-down' : 'chevron-right'} tone="muted" />}
          </button>
          {active && (
            <IconButton
              icon="stop-circle"
              label={t('Stop {0}', name)}
              onClick={() => post({ type: 'stopWorker', id })}
            />
          )}
          <span className="muted figure">{formatCost(spend)}</span>
        </div>
        {(open || !compact) && (
          <div className="section details">
            <p className="facts">
              <span>{model.label}</span>
              <span>{stateName(state)}</span>
            </p>
            <p className={open ? 'verbatim' : 'clamped'}>{task}</p>
            <Files worker={worker} />
            {active && !retry && <Doing worker={worker} />}
            {conclusion && (
              <blockquote className={open ? '' : 'clamped'}>
                <Markdown text={conclusion} />
              </blockquote>
            )}
            {open && <p className="muted">{t('Tokens: {0}', formatTokens(spend))}</p>}
          </div>
        )}
        {retry && <Retry {...retry} />}
      </article>
    </li>
  );
});

const nameOf = (path: string): string | undefined => path.split('/').at(-1);

function Files({ worker: { files, fileCount } }: { worker: AgentView }): ReactNode {
  if (!files.length) return null;
  return (
    <p className="files">
      {files.map((file) => (
        <PlaceLink key={file} place={{ file }}>
          {files.some((other) => other !== file && nameOf(other) === nameOf(file)) ? file : nameOf(file)}
        </PlaceLink>
      ))}
      {fileCount > files.length && <span className="muted">{t('and {0} more', fileCount - files.length)}</span>}
    </p>
  );
}

function Doing({ worker: { id, thinking, lastAction } }: { worker: AgentView }): ReactNode {
  const text = useLive(({ writing }) => (thinking ? writing[id] : undefined));
  if (!text) return lastAction && <ActionLine action={lastAction} />;
  return (
    <Note icon="comment" tone="muted">
      <p className="muted clipped">{text.trim().split('\n').at(-1)}</p>
    </Note>
  );
}
