import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { SidebarState } from '../../src/editor/protocol';
import { Button } from '../parts/buttons';
import { HoldUp } from '../parts/hold-up';

export function Obstacle({ text, button, waiting }: NonNullable<SidebarState['obstacle']>): ReactNode {
  return (
    <HoldUp icon="warning" text={text} detail={waiting === undefined ? undefined : t('Then Fleet sends: {0}', waiting)}>
      <Button look="primary" intent={{ type: 'fixObstacle' }}>
        {button}
      </Button>
      {waiting !== undefined && <Button intent={{ type: 'cancel' }}>{t('Don’t send')}</Button>}
    </HoldUp>
  );
}
