import { t } from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import type { RunView } from '../../src/runs/view';
import { CardView } from '../cards/card';
import { Crew } from '../cards/crew';
import { Activity } from '../parts/activity';
import { Briefing } from './briefing';
import { useFollowEnd } from './follow';

const CARDS_AT_ONCE = 60;
const pageBefore = (index: number): number => Math.max(0, index - CARDS_AT_ONCE);

export function Transcript({ run, strongerBrain }: { run: RunView; strongerBrain?: string }): ReactNode {
  // A long run opens at its end. New cards push none out, since the user may be reading it.
  const [first, setFirst] = useState(pageBefore(run.cards.length));
  const running = run.status === 'running';
  const box = useFollowEnd(running);
  const agents = new Map(run.agents.map((agent) => [agent.id, agent]));
  return (
    <main ref={box} tabIndex={0}>
      <div className="transcript">
        {first > 0 && (
          <button className="link more" aria-expanded={false} onClick={() => setFirst(pageBefore(first))}>
            {t('Show earlier steps')}
          </button>
        )}
        {run.cards
          .slice(first)
          .map((card, index) =>
            card.kind === 'crew' ? (
              <Crew
                key={first + index}
                workers={card.workers.flatMap((id) => agents.get(id) ?? [])}
                running={running}
              />
            ) : (
              <CardView key={first + index} card={card} />
            ),
          )}
        {running ? <Activity run={run} /> : <Briefing run={run} strongerBrain={strongerBrain} />}
      </div>
    </main>
  );
}
