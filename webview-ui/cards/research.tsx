// The Orchestrator's documents.
import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Plan } from '../../src/schemas/documents';
import { Button } from '../parts/buttons';
import { Fold } from '../parts/fold';
import { Markdown } from '../parts/markdown';
import { Paged } from '../parts/paged';
import { Panel } from '../parts/panel';

const PREVIEW_LENGTH = 1200;

export function PlanCard({ plan: { background, parts } }: { plan: Plan }): ReactNode {
  return (
    <Panel icon="list-tree" title={t('Plan')}>
      <Paged items={parts} size={4} className="spaced">
        {({ question, read }, index) => (
          <li key={index}>
            <Markdown text={question} />
            <p className="muted clipped" title={read.join('\n')}>
              {read.join(t(', '))}
            </p>
          </li>
        )}
      </Paged>
      {background && (
        <Fold summary={t('Background for every worker')}>
          <Markdown text={background} />
        </Fold>
      )}
    </Panel>
  );
}

export function ReportCard({ text }: { text: string }): ReactNode {
  const end = text.indexOf('\n', PREVIEW_LENGTH);
  return (
    <Panel icon="book" title={t('Report')}>
      <Markdown text={end < 0 ? text : text.slice(0, end)} />
      {end >= 0 && <p className="muted">…</p>}
      <div className="buttons">
        <Button look="primary" intent={{ type: 'openReport' }}>
          {t('Open report')}
        </Button>
      </div>
    </Panel>
  );
}
