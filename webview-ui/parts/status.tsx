import type { ReactNode } from 'react';
import type { RunView } from '../../src/runs/view';
import type { AgentState } from '../../src/schemas/events';
import { statusName } from '../../src/wording/labels';
import { Icon, type Tone } from './icon';

type Status = RunView['status'] | AgentState;

const LOOKS: Record<Status, [icon: string, tone: Tone]> = {
  running: ['loading', 'info'],
  working: ['loading', 'info'],
  waiting: ['circle-large', 'muted'],
  asking: ['question', 'info'],
  done: ['check', 'good'],
  proven: ['verified-filled', 'good'],
  checksPass: ['pass', 'good'],
  checksFail: ['error', 'bad'],
  unchecked: ['unverified', 'warning'],
  outdated: ['unverified', 'warning'],
  reported: ['book', 'good'],
  partlyRead: ['book', 'warning'],
  unchanged: ['dash', 'muted'],
  answered: ['comment', 'info'],
  handedOver: ['arrow-right', 'muted'],
  contextFull: ['warning', 'warning'],
  interrupted: ['debug-pause', 'warning'],
  stopped: ['stop-circle', 'muted'],
  failed: ['error', 'bad'],
};

export function StatusIcon({ status, label }: { status: Status; label?: string }): ReactNode {
  const [name, tone] = LOOKS[status];
  return <Icon name={name} tone={tone} label={label} />;
}

export function StatusLabel({ status }: { status: RunView['status'] }): ReactNode {
  return (
    <strong className="with-icon">
      <StatusIcon status={status} />
      {statusName(status)}
    </strong>
  );
}
