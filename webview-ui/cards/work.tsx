// What a fix spec and an architecture brief have in common.
import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { PlannedChange, Work } from '../../src/schemas/documents';
import { Markdown } from '../parts/markdown';
import { Paged } from '../parts/paged';
import { Note, Section } from '../parts/panel';
import { PlaceLink } from '../parts/place-link';

export function CrewSize({ work: { assignments } }: { work: Work }): ReactNode {
  return (
    <span className="muted">{assignments.length ? t('Crew of {0}', assignments.length) : t('No crew needed')}</span>
  );
}

export function WorkSections({ work }: { work: Work }): ReactNode {
  const { edits, assignments, cases, tests, checks, behaviour } = work;
  const changes: PlannedChange[] = [
    ...edits.map((edit) => ({ ...edit, what: '' })),
    ...assignments.flatMap(({ changes }) => changes),
  ];
  return (
    <>
      {changes.length > 0 && (
        <Section title={t('Changes')}>
          <Paged items={changes} size={5} className="spaced">
            {({ place, matches, what, why }, index) => (
              <li key={index}>
                {matches ? <code>{place.file}</code> : <PlaceLink place={place} />}
                {what && <Markdown text={what} />}
                <div className={what && 'muted'}>
                  <Markdown text={why} />
                </div>
              </li>
            )}
          </Paged>
        </Section>
      )}
      {(cases.length > 0 || tests.length > 0 || checks.length > 0 || behaviour) && (
        <Section title={t('Acceptance criteria')}>
          <Paged items={cases} size={5} className="section">
            {(text, index) => (
              <li key={index}>
                <Note icon="checklist" tone="muted">
                  <Markdown text={text} />
                </Note>
              </li>
            )}
          </Paged>
          <Paged items={tests} size={5} className="section">
            {({ file, name }, index) => (
              <li key={index}>
                <Note icon="beaker" tone="muted">
                  {name && <p>{name}</p>}
                  {file && <code>{file}</code>}
                </Note>
              </li>
            )}
          </Paged>
          {checks.map(({ command, cwd, failsWith }, index) => (
            <Note key={index} icon="terminal" tone="muted">
              <code>{command}</code>
              {cwd && <p className="muted">{t('Folder: {0}', cwd)}</p>}
              {failsWith && <p className="muted">{t('Fails before the change with: {0}', failsWith)}</p>}
            </Note>
          ))}
          {behaviour && (
            <Note icon="eye" tone="muted">
              <Markdown text={behaviour} />
            </Note>
          )}
        </Section>
      )}
    </>
  );
}
