import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { SidebarState } from '../../src/editor/protocol';
import { Button } from '../parts/buttons';
import { Note } from '../parts/panel';

export function Obstacle({ text, button, waiting }: NonNullable<SidebarState['obstacle']>): ReactNode {
  return (
    <div className="panel obstacle" role="alert">
      <Note icon="warning" tone="warning">
        {text}
      </Note>
      {waiting !== undefined && (
        <p className="muted clipped" title={waiting}>
          {t('Then Fleet sends: {0}', waiting)}
        </p>
      )}
      <div className="buttons">
        <Button look="primary" intent={{ type: 'fixObstacle' }}>
          {button}
        </Button>
        {waiting !== undefined && <Button intent={{ type: 'cancel' }}>{t('Don’t send')}</Button>}
      </div>
    </div>
  );
}
