import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import { isActive, type AgentView } from '../../src/runs/view';
import { NOT_FOUND } from '../../src/schemas/documents';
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
  /** Two lines until it is opened. */
  compact: boolean;
}

export const Worker = memoByValue(({ worker, running, compact }: WorkerProps) => {
  const [open, setOpen] = useState(false);
  const { id, model, task, retry, conclusion, unfound, spend } = worker;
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
        {compact && !open && (
          <p className="muted clipped gist" title={task}>
            {gistOf(worker)}
          </p>
        )}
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
                <Markdown text={conclusion.replaceAll(NOT_FOUND, `⚠ **${t('quotation not found')}**`)} />
              </blockquote>
            )}
            {open && <p className="muted">{t('Tokens: {0}', formatTokens(spend))}</p>}
          </div>
        )}
        {!!unfound && (
          <div className="gist">
            <Note icon="warning" tone="warning">
              {t('Quotations not found: {0}', unfound)}
            </Note>
          </div>
        )}
        {retry && <Retry {...retry} />}
      </article>
    </li>
  );
});

const nameOf = (path: string): string | undefined => path.split('/').at(-1);

/** Readers share a question, so their files tell them apart. */
function gistOf({ task, files: [first], fileCount }: AgentView): string {
  return first ? `${nameOf(first)}${fileCount > 1 ? ` +${fileCount - 1}` : ''} · ${task}` : task;
}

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
