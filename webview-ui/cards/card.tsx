import { t } from '@vscode/l10n';
import type { Card } from '../../src/runs/view';
import { Fold } from '../parts/fold';
import { Markdown } from '../parts/markdown';
import { memoByValue } from '../parts/memo';
import { Note } from '../parts/panel';
import { Actions } from './actions';
import { BriefCard, ReviewCard, RulingCard } from './advice';
import { ProofCard } from './proof';
import { PlanCard, ReportCard } from './research';
import { SightCard } from './sight';
import { SpecCard } from './spec';
import { UserCard } from './user';

/** Any card that stands by itself. A crew's card needs its workers as well. */
export const CardView = memoByValue(({ card }: { card: Exclude<Card, { kind: 'crew' }> }) => {
  switch (card.kind) {
    case 'user':
      return <UserCard {...card} />;
    case 'sight':
      return <SightCard sight={card.sight} />;
    case 'evidence':
      return (
        <Fold summary={t('Evidence sent to the brain')}>
          <pre>{card.text}</pre>
        </Fold>
      );
    case 'actions':
      return <Actions {...card} />;
    case 'said':
      return <Markdown text={card.text} />;
    case 'spec':
      return <SpecCard spec={card.spec} />;
    case 'brief':
      return <BriefCard {...card} />;
    case 'plan':
      return <PlanCard {...card} />;
    case 'ruling':
      return <RulingCard {...card} />;
    case 'proof':
      return <ProofCard proof={card.proof} holds={card.holds} />;
    case 'review':
      return <ReviewCard review={card.review} />;
    case 'report':
      return <ReportCard {...card} />;
    case 'note':
      return (
        <Note icon="info" tone="info">
          <p className="verbatim">{card.text}</p>
        </Note>
      );
  }
});
