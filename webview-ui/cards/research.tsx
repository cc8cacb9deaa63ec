// The Orchestrator's documents.
import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import type { Card } from '../../src/runs/view';
import { Button } from '../parts/buttons';
import { Fold } from '../parts/fold';
import { Markdown } from '../parts/markdown';
import { Paged } from '../parts/paged';
import { Panel } from '../parts/panel';
import { Directive } from './directive';

const PREVIEW_LENGTH = 1200;

export function PlanCard({ plan: { background, parts }, setAside }: Extract<Card, { kind: 'plan' }>): ReactNode {
  return (
    <Directive setAside={setAside} icon="list-tree" title={t('Plan')}>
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
    </Directive>
  );
}

/** A report starts with what is amiss in it, so its beginning can stand for the whole. */
export function ReportCard({ text, index }: Extract<Card, { kind: 'report' }>): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const end = isWhole ? -1 : text.indexOf('\n\n', PREVIEW_LENGTH);
  return (
    <Panel icon="book" title={t('Report')}>
      <Markdown text={end < 0 ? text : text.slice(0, end)} />
      {end >= 0 && (
        <button className="link more" aria-expanded={false} onClick={() => setWhole(true)}>
          {t('Show the whole report')}
        </button>
      )}
      <div className="buttons">
        <Button look="primary" intent={{ type: 'openReport', index }}>
          {t('Open report')}
        </Button>
      </div>
    </Panel>
  );
}
