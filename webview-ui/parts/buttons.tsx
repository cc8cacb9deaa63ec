import type { MouseEvent, ReactNode } from 'react';
import type { Intent } from '../../src/editor/protocol';
import { post } from '../host';
import { Icon } from './icon';

/** A first click can put another button under the pointer: Revert after Accept all, or Run for the next command. */
const unlessDouble = (act: () => void) => (click: MouseEvent) => click.detail < 2 && act();

interface ButtonProps {
  /** A function is asked at the click. */
  intent: Intent | (() => Intent);
  look?: 'primary' | 'secondary' | 'link';
  title?: string;
  disabled?: boolean;
  /** Hears of the intent as it is sent. */
  onAct?: (intent: Intent) => void;
  children: ReactNode;
}

export function Button({ intent, look = 'secondary', title, disabled, onAct, children }: ButtonProps): ReactNode {
  const act = (): void => {
    const meant = typeof intent === 'function' ? intent() : intent;
    onAct?.(meant);
    post(meant);
  };
  return (
    <button className={look} title={title} disabled={disabled} onClick={unlessDouble(act)}>
      {children}
    </button>
  );
}

export function IconButton({ icon, label, onClick }: { icon: string; label: string; onClick: () => void }): ReactNode {
  return (
    <button className="tool" aria-label={label} title={label} onClick={unlessDouble(onClick)}>
      <Icon name={icon} />
    </button>
  );
}
