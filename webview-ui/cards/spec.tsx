import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Spec } from '../../src/schemas/documents';
import { Icon } from '../parts/icon';
import { Markdown } from '../parts/markdown';
import { Paged } from '../parts/paged';
import { Panel } from '../parts/panel';
import { PlaceLink } from '../parts/place-link';
import { CrewSize, WorkSections } from './work';

export function SpecCard({ spec }: { spec: Spec }): ReactNode {
  return (
    <>
      <article className="panel root-cause" aria-label={t('Root cause')} tabIndex={0}>
        <h2 className="with-icon">
          <Icon name="target" />
          {t('Root cause')}
        </h2>
        <Markdown text={spec.cause} />
      </article>
      <Panel icon="list-ordered" title={t('Fix spec')} aside={<CrewSize work={spec} />}>
        <Paged items={spec.chain} className="chain">
          {({ place, text }, index) => (
            <li key={index}>
              <PlaceLink place={place} />
              <Markdown text={text} />
            </li>
          )}
        </Paged>
        <WorkSections work={spec} />
      </Panel>
    </>
  );
}
