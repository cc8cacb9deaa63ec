import type { ReactNode } from 'react';
import { Button } from '../parts/buttons';
import { Note } from '../parts/panel';

export function Obstacle({ text, button }: { text: string; button: string }): ReactNode {
  return (
    <div className="panel obstacle" role="alert">
      <Note icon="warning" tone="warning">
        {text}
      </Note>
      <div className="buttons">
        <Button look="primary" intent={{ type: 'fixObstacle' }}>
          {button}
        </Button>
      </div>
    </div>
  );
}
