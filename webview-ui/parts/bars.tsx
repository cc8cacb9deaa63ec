import type { ReactNode } from 'react';

interface BarProps {
  /** From 0 to 1. `strong` is the part of it that is drawn solid. */
  length: number;
  strong?: number;
  figure: string;
  children: ReactNode;
}

/** A label and its figure, over a bar that says the same at a glance. */
export function Bar({ length, strong = length, figure, children }: BarProps): ReactNode {
  return (
    <div className="bar">
      <div className="grow">{children}</div>
      <strong>{figure}</strong>
      <div className="bar-track" aria-hidden>
        <div className="bar-solid" style={{ width: `${strong * 100}%` }} />
        <div className="bar-faint" style={{ width: `${(length - strong) * 100}%` }} />
      </div>
    </div>
  );
}
