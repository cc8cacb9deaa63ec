import type { CommandResult } from '../../schemas/command-result';

const WANTS = { network: 'the network', read: 'to read', write: 'to write' };

/** For a model, which must not take the sandbox's refusal for the bug. */
export function describeBlocked({ blocked }: CommandResult): string {
  if (!blocked) return '';
  const wanted = blocked.needs.map(({ kind, what }) => `${WANTS[kind]} ${what}`.trim()).join(', ');
  const who = blocked.tests ? `these tests (${blocked.tests.slice(0, 5).join('; ')})` : 'it';
  return `Fleet's sandbox blocked ${who} for wanting ${wanted}. That is not the bug.`;
}
