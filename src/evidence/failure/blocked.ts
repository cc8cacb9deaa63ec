import type { CommandResult } from '../../schemas/command-result';

const WANTS = { network: 'the network', read: 'to read', write: 'to write', variable: 'the variable' };

/** For a model, which must not take the sandbox's refusal for the bug. */
export function describeBlocked({ blocked, mayNeed }: CommandResult): string {
  const wanted = (blocked?.needs ?? mayNeed)?.map(({ kind, what }) => `${WANTS[kind]} ${what}`.trim()).join(', ');
  if (!blocked)
    return wanted ? `Fleet's sandbox may have kept it from ${wanted}. What fails for that is not the bug.` : '';
  const who = blocked.tests ? `these tests (${blocked.tests.slice(0, 5).join('; ')})` : 'it';
  return `Fleet's sandbox blocked ${who} for wanting ${wanted}. That is not the bug.`;
}
