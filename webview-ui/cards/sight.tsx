import type { ReactNode } from 'react';
import type { Sight, Spot, Stack } from '../../src/schemas/sights';
import { formatShare, headingOfStack, remarkOnSight, titleOfSight } from '../../src/wording/sights';
import { Bar } from '../parts/bars';
import { Paged } from '../parts/paged';
import { Panel } from '../parts/panel';
import { PlaceLink } from '../parts/place-link';

const ICONS = {
  groups: 'group-by-ref-type',
  hang: 'debug-pause',
  crash: 'bug',
  thrown: 'bug',
  profile: 'flame',
  bisection: 'git-commit',
};

/** What Fleet saw of the running program. */
export function SightCard({ sight }: { sight: Sight }): ReactNode {
  const remark = remarkOnSight(sight);
  return (
    <Panel icon={ICONS[sight.kind]} title={titleOfSight(sight)}>
      <Seen sight={sight} />
      {remark && <p className="muted">{remark}</p>}
    </Panel>
  );
}

function Seen({ sight }: { sight: Sight }): ReactNode {
  switch (sight.kind) {
    case 'groups': {
      const most = Math.max(...sight.groups.map(({ count }) => count));
      return (
        <Paged items={sight.groups} size={5} className="spaced">
          {({ title, count, places: [place] }, index) => (
            <li key={index}>
              <Bar length={count / most} figure={String(count)}>
                <p>{title}</p>
                {place && <PlaceLink place={{ file: place.file, from: place.line }} />}
              </Bar>
            </li>
          )}
        </Paged>
      );
    }
    case 'hang':
    case 'crash':
    case 'thrown':
      return sight.stacks.map((stack, index) => <Frames key={index} stack={stack} />);
    case 'profile':
      return (
        <Paged items={sight.functions} size={6} className="spaced">
          {(hot, index) => (
            <li key={index}>
              <Bar length={hot.share} strong={hot.own} figure={formatShare(hot.share)}>
                <SpotLink spot={hot} />
              </Bar>
            </li>
          )}
        </Paged>
      );
    case 'bisection':
      return (
        <>
          <Paged items={sight.commits} size={3} className="spaced">
            {({ hash, date, subject }) => (
              <li key={hash}>
                <p>
                  <strong>{subject}</strong>
                </p>
                <code>{hash}</code> <span className="muted">{date}</span>
              </li>
            )}
          </Paged>
          <Paged items={sight.changes} size={3} className="bullets">
            {(change, index) => (
              <li key={index}>
                <SpotLink spot={change} />
              </li>
            )}
          </Paged>
        </>
      );
  }
}

function Frames({ stack }: { stack: Stack }): ReactNode {
  const heading = headingOfStack(stack);
  return (
    <div className="section">
      {heading && <strong>{heading}</strong>}
      <Paged items={stack.frames} size={4} className="chain">
        {(frame, index) => (
          <li key={index}>
            <SpotLink spot={frame} />
            {frame.values.map((value) => (
              <p key={value} className="value muted">
                {value}
              </p>
            ))}
          </li>
        )}
      </Paged>
    </div>
  );
}

function SpotLink({ spot: { file, line, name } }: { spot: Spot }): ReactNode {
  return (
    <>
      {name} <PlaceLink place={{ file, from: line }} />
    </>
  );
}
