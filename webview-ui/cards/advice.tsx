// The brain's directions to its crew: the brief beforehand, rulings on the way, and the review afterwards.
import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Card } from '../../src/runs/view';
import type { Review } from '../../src/schemas/documents';
import { agentName } from '../../src/wording/labels';
import { Fold } from '../parts/fold';
import { Icon } from '../parts/icon';
import { Bullets, Markdown } from '../parts/markdown';
import { Paged } from '../parts/paged';
import { Panel, Section } from '../parts/panel';
import { Directive } from './directive';
import { CrewSize, WorkSections } from './work';

export function BriefCard({ brief, setAside }: Extract<Card, { kind: 'brief' }>): ReactNode {
  return (
    <Directive
      setAside={setAside}
      icon="type-hierarchy"
      title={t('Architecture brief')}
      aside={<CrewSize work={brief} />}
    >
      <Points title={t('Decisions')} points={brief.decisions} />
      <Points title={t('Hard constraints')} points={brief.constraints} />
      {brief.frozen.length > 0 && (
        <Section title={t('Must not change')}>
          <p>{brief.frozen.join(t(', '))}</p>
        </Section>
      )}
      <Fold summary={t('Modules, contracts and data flow')}>
        <Points title={t('Modules')} points={brief.modules} />
        <Points title={t('Contracts')} points={brief.contracts} />
        <Points title={t('Data flow')} points={brief.flow ? [brief.flow] : []} />
      </Fold>
      <WorkSections work={brief} />
    </Directive>
  );
}

function Points({ title, points }: { title: string; points: string[] }): ReactNode {
  if (!points.length) return null;
  return (
    <Section title={title}>
      <Bullets texts={points} />
    </Section>
  );
}

export function RulingCard({ worker, question, text }: Extract<Card, { kind: 'ruling' }>): ReactNode {
  return (
    <Panel icon="law" title={t('Ruling')} aside={<span className="muted">{agentName(worker)}</span>}>
      <blockquote>
        <Markdown text={question} />
      </blockquote>
      <Markdown text={text} />
    </Panel>
  );
}

export function ReviewCard({ review: { note, corrections, verdicts } }: { review: Review }): ReactNode {
  return (
    <Panel
      icon="code-review"
      title={t('Review')}
      aside={corrections.length > 0 && <span className="muted">{t('Sent back')}</span>}
    >
      {note && <Markdown text={note} />}
      <Paged items={verdicts} size={20} className="spaced">
        {({ item, holds, note }, index) => (
          <li key={index} className="with-icon">
            {holds ? (
              <Icon name="check" tone="good" label={t('Holds')} />
            ) : (
              <Icon name="close" tone="bad" label={t('Does not hold')} />
            )}
            <div>
              <Markdown text={item} />
              <div className="muted">{note && <Markdown text={note} />}</div>
            </div>
          </li>
        )}
      </Paged>
      {corrections.map(({ worker, text }, index) => (
        <Section key={index} title={t('Correction for {0}', agentName(worker))}>
          <Markdown text={text} />
        </Section>
      ))}
    </Panel>
  );
}
