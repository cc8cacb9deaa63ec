import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import type { ProposalView, RunView } from '../../src/runs/view';
import type { Work } from '../../src/schemas/documents';
import type { HunkState } from '../../src/schemas/events';
import { canCheckAgain } from '../../src/wording/proof';
import { Button } from '../parts/buttons';
import { Icon } from '../parts/icon';
import { Paged } from '../parts/paged';
import { Note } from '../parts/panel';
import { StatusLabel } from '../parts/status';
import { ProposedFile } from './proposed-file';

interface ProposalProps {
  run: RunView;
  proposal: ProposalView;
  conflicts: string[];
  hasApplied: boolean;
}

/** A longer list starts folded, so that it leaves the run in view. */
const FILES_UNFOLDED = 4;

export function Proposal({ run, proposal: { files }, conflicts, hasApplied }: ProposalProps): ReactNode {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? (files.length <= FILES_UNFOLDED || conflicts.length > 0);
  const hunks = files.flatMap((file) => file.hunks);
  const ids = (state: HunkState): string[] => hunks.filter((hunk) => hunk.state === state).map(({ id }) => id);
  const [pending, accepted] = [ids('pending'), ids('accepted')];
  const hasChange = pending.length > 0 || accepted.length > 0 || hasApplied;
  const canAccept = pending.some((id) => !conflicts.includes(id));
  const onlyTheUserCanTell = run.verdict !== 'proven' || hasBehaviour(run);
  return (
    <section className="panel proposal" aria-label={t('Proposed changes')}>
      <div className="row wrapping">
        <span className="grow">
          <StatusLabel status={run.verdict ?? 'outdated'} />
        </span>
        <button className="with-icon muted" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          {pending.length
            ? t('{0} to review', pending.length)
            : t('{0} of {1} accepted', accepted.length, hunks.length)}
        </button>
      </div>
      {open && (
        <div className="proposed-files">
          <Paged items={files} size={30}>
            {(file) => (
              <ProposedFile
                key={file.path}
                file={file}
                conflicts={conflicts.filter((id) => file.hunks.some((hunk) => hunk.id === id))}
              />
            )}
          </Paged>
        </div>
      )}
      {hasChange && !conflicts.length && <Lapsed run={run} />}
      {conflicts.length > 0 && (
        <Note icon="warning" tone="warning">
          {t('Reject what conflicts, or ask the brain to write it again.')}
        </Note>
      )}
      <div className="buttons">
        {canAccept && (
          <Button look="primary" intent={{ type: 'accept', hunks: pending }}>
            {t('Accept all')}
          </Button>
        )}
        {pending.length > 0 && <Button intent={{ type: 'reject', hunks: pending }}>{t('Reject all')}</Button>}
        {hasChange && <CheckAgain run={run} />}
        {(accepted.length > 0 || hasApplied) && <Button intent={{ type: 'revert' }}>{t('Revert')}</Button>}
        {accepted.length > 0 && onlyTheUserCanTell && <StillBroken />}
      </div>
    </section>
  );
}

/** What is left once a later round has closed the proposal. */
export function Applied({ run }: { run: RunView }): ReactNode {
  return (
    <section className="panel proposal" aria-label={t('Proposed changes')}>
      <StatusLabel status={run.verdict ?? 'outdated'} />
      <p className="muted">{t('What you accepted is in your files.')}</p>
      <div className="buttons">
        <CheckAgain run={run} />
        <Button intent={{ type: 'revert' }}>{t('Revert')}</Button>
        <StillBroken />
      </div>
    </section>
  );
}

function Lapsed({ run }: { run: RunView }): ReactNode {
  return run.status === 'outdated' && <p className="muted">{t('The code has changed since the checks ran.')}</p>;
}

function CheckAgain({ run }: { run: RunView }): ReactNode {
  if (!canCheckAgain(run)) return null;
  return (
    <Button
      intent={{ type: 'recheck' }}
      title={t('Runs the checks on what is accepted or waiting. It calls no model.')}
    >
      {t('Check again')}
    </Button>
  );
}

function StillBroken(): ReactNode {
  return (
    <Button intent={{ type: 'stillBroken' }} title={t('Takes the change back and tells the brain.')}>
      {t('Still broken')}
    </Button>
  );
}

function hasBehaviour({ cards }: RunView): boolean {
  const work = cards.flatMap((card): Work[] =>
    card.kind === 'spec' ? [card.spec] : card.kind === 'brief' ? [card.brief] : [],
  );
  return !!work.at(-1)?.behaviour;
}
