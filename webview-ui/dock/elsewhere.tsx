import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import { isCallers } from '../../src/models/caller';
import type { RunView } from '../../src/runs/view';
import { Button } from '../parts/buttons';
import { HoldUp } from '../parts/hold-up';
import { Note } from '../parts/panel';

export function Elsewhere({ run }: { run: RunView }): ReactNode {
  // Only the agent can be this run's brain, so no window can take it over.
  if (isCallers(run.agents[0]!.model)) {
    return (
      <div className="panel">
        <Note icon="hubot">
          {run.questions.length
            ? t('A question waits for you in your agent.')
            : t('Your agent is at work on this run.')}
        </Note>
      </div>
    );
  }
  return (
    <HoldUp
      icon="multiple-windows"
      text={t('This run is at work in another window, or in one that has lost its connection.')}
    >
      <Button look="primary" intent={{ type: 'takeOver' }}>
        {t('Take it over')}
      </Button>
    </HoldUp>
  );
}
