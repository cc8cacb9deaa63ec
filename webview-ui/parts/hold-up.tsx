import type { ReactNode } from 'react';
import { Note } from './panel';

interface HoldUpProps {
  icon: string;
  text: string;
  /** One line under the text, clipped to fit. */
  detail?: string;
  /** The buttons that lead out of it. */
  children: ReactNode;
}

/** Why Fleet cannot go on, with the way out in the same place. */
export function HoldUp({ icon, text, detail, children }: HoldUpProps): ReactNode {
  return (
    <div className="panel obstacle" role="alert">
      <Note icon={icon} tone="warning">
        {text}
      </Note>
      {detail && (
        <p className="muted clipped" title={detail}>
          {detail}
        </p>
      )}
      <div className="buttons">{children}</div>
    </div>
  );
}
