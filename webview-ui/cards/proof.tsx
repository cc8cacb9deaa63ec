import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import { EFFECTS } from '../../src/schemas/flag-effects';
import type { CheckResult, Flag, Gain, Proof, Verdict } from '../../src/schemas/proof';
import { describeCheck, describeFlag } from '../../src/wording/proof';
import { describeSandbox } from '../../src/wording/sandbox';
import { formatAmount } from '../../src/wording/sights';
import { Bar } from '../parts/bars';
import { Button } from '../parts/buttons';
import { Fold } from '../parts/fold';
import { Icon } from '../parts/icon';
import { Paged } from '../parts/paged';
import { Note, Panel } from '../parts/panel';
import { StatusIcon, StatusLabel } from '../parts/status';

interface ProofProps {
  proof: Proof;
  holds: boolean;
}

export function ProofCard({ proof, holds }: ProofProps): ReactNode {
  const results = <Results proof={proof} holds={holds} />;
  return holds ? (
    <Panel
      icon="beaker"
      title={t('Proof')}
      aside={proof.verdict !== 'proven' && <StatusLabel status={proof.verdict} />}
    >
      {results}
    </Panel>
  ) : (
    <Panel icon="history" title={t('Checks of earlier code')}>
      <Fold summary={t('What they showed')}>{results}</Fold>
    </Panel>
  );
}

/** What stands in the way of a proof comes first, and what is only good to know comes last. */
function Results({ proof: { verdict, checks, flags, sandbox }, holds }: ProofProps): ReactNode {
  return (
    <>
      <Flags flags={flags.filter((flag) => !onlyTells(flag))} />
      {!checks.length && <p className="muted">{t('There was no check to run.')}</p>}
      {checks
        .filter((check) => !checks.some((narrow) => isRestOf(narrow, check)))
        .map((check, index) => (
          <Check
            key={index}
            check={check}
            rest={checks.find((whole) => isRestOf(check, whole))}
            verdict={verdict}
            holds={holds}
          />
        ))}
      <Flags flags={flags.filter(onlyTells)} />
      {sandbox && (
        <div className="muted">
          <Note icon={sandbox === 'off' ? 'unlock' : 'shield'} tone="muted">
            {describeSandbox(sandbox)}
          </Note>
        </div>
      )}
    </>
  );
}

/** A command that has run narrowed, and not yet whole, is shown once. */
const isRestOf = (narrow: CheckResult, whole: CheckResult): boolean =>
  !!narrow.only && !whole.only && !whole.after && narrow.command === whole.command && narrow.cwd === whole.cwd;

const onlyTells = ({ kind }: Flag): boolean => EFFECTS[kind] === 'tells';

function Flags({ flags }: { flags: Flag[] }): ReactNode {
  return (
    <Paged items={flags} size={4} className="spaced">
      {(flag, index) => (
        <li key={index} className={onlyTells(flag) ? 'muted' : undefined}>
          <Note icon={onlyTells(flag) ? 'info' : 'warning'} tone={onlyTells(flag) ? 'muted' : 'warning'}>
            {describeFlag(flag)}
          </Note>
        </li>
      )}
    </Paged>
  );
}

interface CheckProps {
  check: CheckResult;
  rest?: CheckResult;
  verdict: Verdict;
  holds: boolean;
}

function Check({ check, rest, verdict, holds }: CheckProps): ReactNode {
  const { command, cwd, before, after, fixed, newFailures, oldFailures } = check;
  return (
    <div className="with-icon">
      {holds && after ? (
        <StatusIcon status={check.verdict} />
      ) : (
        <Icon name={after ? 'terminal' : check.unrun === 'waiting' ? 'circle-large' : 'circle-slash'} tone="muted" />
      )}
      <div className="section">
        <p>
          <code>{command}</code>
        </p>
        {cwd && cwd !== '.' && <p className="muted">{t('Folder: {0}', cwd)}</p>}
        {check.gain && <GainBars gain={check.gain} />}
        <p className={after ? undefined : 'muted'}>{describeCheck(check, verdict)}</p>
        {rest && <p className="muted">{t('Its other tests: {0}', describeCheck(rest, verdict))}</p>}
        <Tests title={t('Fails now: {0}', newFailures.length)} names={newFailures} />
        {/* A command that is judged as a whole would only repeat its own name. */}
        {!check.byExitStatus && <Tests title={t('Fixed: {0}', fixed.length)} names={fixed} />}
        {oldFailures.length > 0 && (
          <Fold summary={t('Old failures: {0}', oldFailures.length)}>
            <Tests names={oldFailures} />
          </Fold>
        )}
        {after && (
          <div className="buttons links">
            {before && <Output blob={before.output} title={t('Before: {0}', command)} label={t('Output before')} />}
            <Output blob={after.output} title={t('After: {0}', command)} label={t('Output after')} />
          </div>
        )}
      </div>
    </div>
  );
}

function GainBars({ gain: { measure, before, after } }: { gain: Gain }): ReactNode {
  const sides = [
    [t('Before'), before],
    [t('After'), after],
  ] as const;
  return sides.map(([label, amount]) => (
    <Bar key={label} length={amount / (Math.max(before, after) || 1)} figure={formatAmount(measure, amount)}>
      {label}
    </Bar>
  ));
}

function Output({ blob, title, label }: { blob: string; title: string; label: string }): ReactNode {
  return (
    <Button look="link" intent={{ type: 'openOutput', blob, title }}>
      {label}
    </Button>
  );
}

function Tests({ title, names }: { title?: string; names: string[] }): ReactNode {
  if (!names.length) return null;
  return (
    <div>
      {title && <strong>{title}</strong>}
      <Paged items={names} size={3} className="bullets">
        {(name, index) => <li key={index}>{name}</li>}
      </Paged>
    </div>
  );
}
