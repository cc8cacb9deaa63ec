import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import type { ProposalView } from '../../src/runs/view';
import { post } from '../host';
import { IconButton } from '../parts/buttons';
import { Icon } from '../parts/icon';
import { memoByValue } from '../parts/memo';
import { Paged } from '../parts/paged';

type FileView = ProposalView['files'][number];
type HunkView = FileView['hunks'][number];

export const ProposedFile = memoByValue(({ file, conflicts }: { file: FileView; conflicts: string[] }) => {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? conflicts.length > 0;
  const { path, hunks } = file;
  const nameStart = path.lastIndexOf('/') + 1;
  const kind = { changed: '', new: t('new'), deleted: t('deleted'), moved: t('moved from {0}', file.movedFrom ?? '') };
  const about = [kind[file.kind], path.slice(0, nameStart).replace(/\/$/, '')].filter(Boolean).join(' · ');
  return (
    <li>
      <div className="row">
        <button className="with-icon grow" aria-expanded={open} title={path} onClick={() => setOpen(!open)}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          <span className="clipped">
            {path.slice(nameStart)} <small className="muted">{about}</small>
          </span>
        </button>
        <span className="figure stat">
          <span className="added">+{hunks.reduce((lines, { added }) => lines + added, 0)}</span>{' '}
          <span className="removed">−{hunks.reduce((lines, { removed }) => lines + removed, 0)}</span>
        </span>
        <IconButton icon="diff" label={t('Compare {0}', path)} onClick={() => post({ type: 'showDiff', path })} />
        <Decision subject={path} hunks={hunks} conflicts={conflicts} />
      </div>
      {open && (
        <Paged items={hunks} size={20} className="hunks">
          {(hunk) => <HunkRow key={hunk.id} path={path} hunk={hunk} conflicts={conflicts} />}
        </Paged>
      )}
    </li>
  );
});

function HunkRow({ path, hunk, conflicts }: { path: string; hunk: HunkView; conflicts: string[] }): ReactNode {
  return (
    <li>
      <div className="row">
        <button className="grow clipped" title={hunk.why} onClick={() => post({ type: 'showHunk', id: hunk.id })}>
          <span className="place">{t('Line {0}', hunk.line)}</span> <span className="muted">{hunk.why}</span>
        </button>
        <Decision subject={`${path}:${hunk.line}`} hunks={[hunk]} conflicts={conflicts} />
      </div>
      {conflicts.includes(hunk.id) && (
        <p className="with-icon">
          <Icon name="warning" tone="warning" />
          {t('Conflict: these lines have been changed or copied.')}
        </p>
      )}
    </li>
  );
}

/** Accept and Reject while any of the hunks is pending, and afterwards what became of them. */
function Decision({
  subject,
  hunks,
  conflicts,
}: {
  subject: string;
  hunks: HunkView[];
  conflicts: string[];
}): ReactNode {
  const pending = hunks.filter(({ state }) => state === 'pending').map(({ id }) => id);
  if (pending.length) {
    const decide = (type: 'accept' | 'reject') => () => post({ type, hunks: pending });
    return (
      <>
        {pending.some((id) => !conflicts.includes(id)) && (
          <IconButton icon="check" label={t('Accept {0}', subject)} onClick={decide('accept')} />
        )}
        <IconButton icon="close" label={t('Reject {0}', subject)} onClick={decide('reject')} />
      </>
    );
  }
  const accepted = hunks.filter(({ state }) => state === 'accepted').length;
  const word = accepted === hunks.length ? t('Accepted') : accepted ? t('In part') : t('Rejected');
  return <small className="muted figure">{word}</small>;
}
