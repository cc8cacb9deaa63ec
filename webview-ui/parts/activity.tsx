import { t } from '@vscode/l10n';
import { useEffect, useState, type ReactNode } from 'react';
import { BRAIN, type AgentView, type RunView } from '../../src/runs/view';
import { describeCommand } from '../../src/wording/labels';
import { useLive } from '../host';
import { Button } from './buttons';
import { Note } from './panel';

/** What is under way at this moment, apart from the workers. */
export function Activity({ run }: { run: RunView }): ReactNode {
  const brain = run.agents[0]!;
  return (
    <>
      <Copying />
      {run.command && <RunningCommand command={run.command} />}
      {brain.retry && <Retry {...brain.retry} />}
      {brain.thinking && <Thinking />}
    </>
  );
}

export function Retry({ at, cause }: NonNullable<AgentView['retry']>): ReactNode {
  const seconds = Math.max(0, Math.ceil((at - useNow()) / 1000));
  return (
    <Note icon="history" tone="warning">
      {cause} <span role="timer">{t('Trying again in {0} s.', seconds)}</span>
    </Note>
  );
}

function Thinking(): ReactNode {
  const text = useLive(({ writing }) => writing[BRAIN]);
  return (
    <Note icon="loading" tone="info">
      {text ? <p className="verbatim">{text}</p> : <p className="muted">{t('The brain is thinking…')}</p>}
    </Note>
  );
}

function Copying(): ReactNode {
  const copying = useLive((live) => live.copying);
  if (!copying) return null;
  const { done, total } = copying;
  return (
    <Note icon="files" tone="muted">
      <label className="muted">
        {t('Making a private copy: {0} of {1} files', done.toLocaleString('en'), total.toLocaleString('en'))}
        <progress value={done} max={total} />
      </label>
    </Note>
  );
}

function RunningCommand({ command }: { command: NonNullable<RunView['command']> }): ReactNode {
  const seconds = Math.max(0, Math.floor((useNow() - command.at) / 1000));
  return (
    <Note icon="loading" tone="info">
      <div className="row">
        <span className="grow">
          {describeCommand(command)} <span className="muted figure">{t('{0} s', seconds)}</span>
        </span>
        {(command.purpose === 'suite' || command.purpose === 'gate') && (
          <Button intent={{ type: 'skipCheck' }}>{t('Skip')}</Button>
        )}
      </div>
    </Note>
  );
}

/** The time, renewed every second. */
function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
