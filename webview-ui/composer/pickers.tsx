import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { SidebarState } from '../../src/editor/protocol';
import type { Mode } from '../../src/schemas/task';
import { modeName } from '../../src/wording/labels';
import { post } from '../host';
import { Icon } from '../parts/icon';

const MODES: Mode[] = ['fix', 'orchestrate', 'advise'];

export function ModePicker({ mode, onPick }: { mode: Mode; onPick: (mode: Mode) => void }): ReactNode {
  return (
    <Picker label={t('Mode')} value={mode} onPick={(value) => onPick(value as Mode)}>
      {MODES.map((each) => (
        <option key={each} value={each}>
          {modeName(each)}
        </option>
      ))}
    </Picker>
  );
}

export function BrainPicker({ brain, brains }: Pick<SidebarState, 'brain' | 'brains'>): ReactNode {
  const groups = [...new Set(brains.map(({ group }) => group))];
  return (
    <Picker label={t('Brain')} value={brain} onPick={(id) => post({ type: 'pickBrain', id })}>
      {!brains.some(({ id }) => id === brain) && <option value={brain}>{brain}</option>}
      {groups.map((name) => (
        <optgroup key={name} label={name}>
          {brains
            .filter(({ group }) => group === name)
            .map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
        </optgroup>
      ))}
    </Picker>
  );
}

interface PickerProps {
  label: string;
  value: string;
  onPick: (value: string) => void;
  children: ReactNode;
}

function Picker({ label, value, onPick, children }: PickerProps): ReactNode {
  return (
    <span className="picker">
      <select aria-label={label} title={label} value={value} onChange={({ target }) => onPick(target.value)}>
        {children}
      </select>
      <Icon name="chevron-down" />
    </span>
  );
}
