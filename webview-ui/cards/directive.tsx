import { t } from '@vscode/l10n';
import type { ComponentProps, ReactNode } from 'react';
import type { SetAside } from '../../src/runs/view';
import { setAsideName } from '../../src/wording/labels';
import { Fold } from '../parts/fold';
import { Panel } from '../parts/panel';

/** The panel of a brief or plan. One that no longer counts says so, and is folded away. */
export function Directive({ setAside, ...panel }: ComponentProps<typeof Panel> & { setAside?: SetAside }): ReactNode {
  if (!setAside) return <Panel {...panel} />;
  return (
    <Panel {...panel} aside={<span className="muted">{setAsideName(setAside)}</span>}>
      <Fold summary={t('What it said')}>{panel.children}</Fold>
    </Panel>
  );
}
