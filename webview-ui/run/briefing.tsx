import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import { spendOf } from '../../src/models/ledger';
import { BRAIN, type AgentView, type RunView } from '../../src/runs/view';
import { agentName, formatCost, formatTokens, modeName } from '../../src/wording/labels';
import { Button } from '../parts/buttons';
import { Fold } from '../parts/fold';
import { HoldUp } from '../parts/hold-up';
import { Bullets } from '../parts/markdown';
import { Paged } from '../parts/paged';
import { Panel, Section } from '../parts/panel';
import { StatusIcon } from '../parts/status';
import { SpendBar } from './spend-bar';

export function Briefing({ run, strongerBrain }: { run: RunView; strongerBrain?: string }): ReactNode {
  const { status, agents, rulings } = run;
  if (status === 'interrupted') return <Interrupted />;
  const spend = spendOf(agents);
  return (
    <Panel icon="checklist" title={t('Briefing')} aside={<span className="muted">{modeName(run.mode)}</span>}>
      {run.cause && (
        <div className="with-icon">
          <StatusIcon status={status} />
          <p className="verbatim">{run.cause}</p>
        </div>
      )}
      {rulings.length > 0 && (
        <Fold summary={t('Key rulings')}>
          <Bullets texts={[...new Set(rulings)]} />
        </Fold>
      )}
      <Section title={t('Spent: {0}', formatCost(spend))}>
        {spend.usd > 0 && <SpendBar agents={agents} wholeUsd={spend.usd} />}
        <Paged items={agents} size={5} className="ledger">
          {(agent) => <Account key={agent.id} agent={agent} />}
        </Paged>
        <Fold summary={<small>{t('Tokens: {0}', formatTokens(spend))}</small>}>
          <Paged items={agents}>
            {({ id, spend }) => (
              <li key={id}>
                {agentName(id)} <p className="muted">{formatTokens(spend)}</p>
              </li>
            )}
          </Paged>
        </Fold>
      </Section>
      <div className="buttons">
        {(status === 'failed' || status === 'stopped') && (
          <Button look={status === 'failed' ? 'primary' : 'secondary'} intent={{ type: 'retry' }}>
            {status === 'failed' ? t('Retry') : t('Go on')}
          </Button>
        )}
        {status === 'contextFull' && (
          <Button look="primary" intent={{ type: 'continueAfresh' }}>
            {t('Continue in a new run')}
          </Button>
        )}
        {strongerBrain && (
          <Button
            intent={{ type: 'strongerBrain' }}
            title={t('Starts a new run with {0}, from what this one ruled out.', strongerBrain)}
          >
            {t('Try a stronger brain')}
          </Button>
        )}
      </div>
    </Panel>
  );
}

function Account({ agent: { id, model, spend } }: { agent: AgentView }): ReactNode {
  return (
    <li className="row">
      <span className={`swatch ${id === BRAIN ? 'brain' : 'workers'}`} />
      <span className="figure">{agentName(id)}</span>
      <small className="muted grow clipped" title={model.label}>
        {model.label}
      </small>
      <span className="figure">{formatCost(spend)}</span>
    </li>
  );
}

function Interrupted(): ReactNode {
  return (
    <HoldUp
      icon="debug-pause"
      text={t('This run was interrupted. Resuming does not pay again for the requests that had finished.')}
    >
      <Button look="primary" intent={{ type: 'resume' }}>
        {t('Resume')}
      </Button>
    </HoldUp>
  );
}
