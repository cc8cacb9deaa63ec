import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Proof, Verdict, CheckResult } from '../../src/schemas/proof';
import { statusName } from '../../src/wording/labels';
import { describeFlag, describeCheck } from '../../src/wording/proof';
import { Button } from '../parts/buttons';
import { Fold } from '../parts/fold';
import { Paged } from '../parts/paged';
import { Note, Panel } from '../parts/panel';
import { StatusIcon } from '../parts/status';

export function ProofCard({ proof }: { proof: Proof }): ReactNode {
  return (
    <Panel
      icon="beaker"
      title={t('Proof')}
      aside={proof.verdict !== 'proven' && <VerdictLabel verdict={proof.verdict} />}
    >
      {!proof.checks.length && <p className="muted">{t('There was no check to run.')}</p>}
      {proof.checks.map((check, index) => (
        <Check key={index} check={check} />
      ))}
      {proof.flags.map((flag, index) => (
        <Note key={index} icon="warning" tone="warning">
          {describeFlag(flag)}
        </Note>
      ))}
    </Panel>
  );
}

export function VerdictLabel({ verdict }: { verdict?: Verdict }): ReactNode {
  return (
    <strong className="with-icon">
      <StatusIcon status={verdict ?? 'unchecked'} />
      {verdict ? statusName(verdict) : t('Not checked')}
    </strong>
  );
}

function Check({ check }: { check: CheckResult }): ReactNode {
  const { command, before, after, newFailures, oldFailures } = check;
  return (
    <div className="with-icon">
      <StatusIcon status={check.verdict} />
      <div className="section">
        <p>
          <code>{command}</code>
        </p>
        <p>{describeCheck(check)}</p>
        {newFailures.length > 0 && (
          <div>
            <strong>{t('New failures: {0}', newFailures.length)}</strong>
            <Tests names={newFailures} />
          </div>
        )}
        {oldFailures.length > 0 && (
          <Fold summary={t('Failed before as well: {0}', oldFailures.length)}>
            <Tests names={oldFailures} />
          </Fold>
        )}
        <div className="buttons links">
          {before && (
            <Button look="link" intent={{ type: 'openOutput', blob: before.output, title: t('Before: {0}', command) }}>
              {t('Output before')}
            </Button>
          )}
          {after && (
            <Button look="link" intent={{ type: 'openOutput', blob: after.output, title: t('After: {0}', command) }}>
              {t('Output after')}
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}

function Tests({ names }: { names: string[] }): ReactNode {
  return (
    <Paged items={names} size={5} className="bullets">
      {(name, index) => <li key={index}>{name}</li>}
    </Paged>
  );
}
