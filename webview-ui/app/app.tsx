import type { ReactNode } from 'react';
import { Composer } from '../composer/composer';
import { Elsewhere } from '../dock/elsewhere';
import { Obstacle } from '../dock/obstacle';
import { Applied, Proposal } from '../dock/proposal';
import { Questions } from '../dock/questions';
import { useSidebarState } from '../host';
import { Icon } from '../parts/icon';
import { RunHeader } from '../run/header';
import { Transcript } from '../run/transcript';
import { History } from './history';
import { Welcome } from './welcome';

export function App(): ReactNode {
  const state = useSidebarState();
  const { run, history, banner, obstacle, conflicts = [], hasApplied = false, strongerBrain } = state ?? {};
  return (
    <>
      <header>
        {banner && (
          <p className="banner with-icon">
            <Icon name="info" />
            <span>{banner}</span>
          </p>
        )}
        {run && !history && <RunHeader run={run} />}
      </header>
      {history ? (
        <History runs={history} openId={run?.id} />
      ) : run ? (
        <Transcript key={run.id} run={run} strongerBrain={strongerBrain} />
      ) : (
        <main>{state && <Welcome />}</main>
      )}
      <footer>
        <div className="pinned">
          {run?.proposal && !history && (
            <Proposal key={run.id} run={run} proposal={run.proposal} conflicts={conflicts} hasApplied={hasApplied} />
          )}
          {hasApplied && run && !run.proposal && !history && <Applied run={run} />}
          <div aria-live="polite">
            {run &&
              (state?.isElsewhere ? <Elsewhere run={run} /> : <Questions key={run.id} questions={run.questions} />)}
            {obstacle && <Obstacle {...obstacle} />}
          </div>
        </div>
        {/* Mounted before the first state arrives, so that it hears a `compose` that follows at once. */}
        <Composer run={run} brain={state?.brain ?? ''} brains={state?.brains ?? []} />
      </footer>
    </>
  );
}
