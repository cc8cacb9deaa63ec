import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import { Button } from '../parts/buttons';
import { Note } from '../parts/panel';

export function Elsewhere(): ReactNode {
  return (
    <div className="panel obstacle">
      <Note icon="multiple-windows" tone="warning">
        {t('This run is at work in another window, or in one that has lost its connection.')}
      </Note>
      <div className="buttons">
        <Button look="primary" intent={{ type: 'takeOver' }}>
          {t('Take it over')}
        </Button>
      </div>
    </div>
  );
}
