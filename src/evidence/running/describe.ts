// What was seen, in the words that the brain gets, and the code that it points at.
import { append } from '../../lists';
import { countOf, type Group, type Sight, type SightOf, type Spot, type Stack } from '../../schemas/sights';
import { formatBytes, shorten } from '../../text';
import type { FileLine } from '../code/source';

const GROUPS_WITH_EXAMPLES = 6;
const CHANGES_WITH_DIFF = 3;
const MAX_DIFF = 1800;
const MAX_COMMITS = 5;
const MAX_NAMES = 8;

/** A place that a sight points at, and from 0 to 1 how surely. */
export interface Pointer extends FileLine {
  weight: number;
}

/** A script's top level is on every stack, and is a suspect only where the trouble lies in it. */
const inTurn = (places: (FileLine & { name?: string })[], most = 1): Pointer[] =>
  places
    .filter(({ name }, at) => name !== '' || !at)
    .map(({ file, line }, at) => ({ file, line, weight: most / (1 + at / 2) }));

export function pointersOf(sight: Sight): Pointer[] {
  switch (sight.kind) {
    case 'groups':
      // A compiler points at the users of what is wrong, and a test's error at where it arose.
      return sight.groups.flatMap(({ places }) => inTurn(places.slice(0, 1), 0.3));
    case 'hang':
    case 'crash':
      return sight.stacks.flatMap(({ frames }, at) => inTurn(frames, at ? 0.8 : 1));
    case 'thrown':
      // Its frames are those of the trace, which count already.
      return [];
    case 'profile':
      return inTurn(sight.functions);
    case 'bisection':
      return sight.changes.map(({ file, line }) => ({
        file,
        line,
        weight: sight.changes.length ** -0.25 / (sight.commits.length || 1),
      }));
  }
}

export function describeSight(sight: Sight): string {
  switch (sight.kind) {
    case 'groups':
      return describeGroups(sight);
    case 'hang':
      return sight.stacks.map((stack) => describeStack('Stuck', stack)).join('\n');
    case 'crash':
    case 'thrown':
      return sight.stacks.map((stack) => describeStack('As it crashed', stack)).join('\n');
    case 'profile':
      return describeProfile(sight);
    case 'bisection':
      return describeBisection(sight);
  }
}

const at = ({ name, file, line }: Spot): string => `${name} ${file}:${line}`.trim();
const percent = (share: number): string => `${Math.round(share * 100)}%`;

function describeStack(title: string, { note, count, frames }: Stack): string {
  const details = [note, count > 1 && `${count} times`].filter(Boolean).join(', ');
  const lines = frames.map((frame) => [at(frame), frame.values.join(', ')].filter(Boolean).join(': '));
  return [details ? `${title} (${details})` : title, ...lines].join('\n');
}

function describeProfile({ measure, total, functions }: SightOf<'profile'>): string {
  const lines = functions.map(({ share, own, ...spot }) => `${at(spot)}: ${percent(share)}, ${percent(own)}`);
  const title = measure === 'time' ? 'Time' : `Memory held (${formatBytes(total)}), by where it was allocated,`;
  return lines.length ? `${title} with and without callees\n${lines.join('\n')}` : '';
}

/** `a.ts:3,9 b.ts:4` */
function listPlaces({ places }: Group): string {
  const lines = new Map<string, number[]>();
  for (const { file, line } of places) append(lines, file, line);
  return [...lines].map(([file, numbers]) => `${file}:${numbers.sort((a, b) => a - b).join()}`).join(' ');
}

function describeGroups(sight: SightOf<'groups'>): string {
  const { groups, others, isCut } = sight;
  const told = groups.map((group, index) => {
    const { count, title, example, places } = group;
    if (index >= GROUPS_WITH_EXAMPLES)
      return `${count} × ${title} ${listPlaces({ ...group, places: places.slice(0, 3) })}`;
    return places.length > 1 ? `${count} × ${title}\n${listPlaces(group)}` : `${count} × like ${example}`;
  });
  return [
    `${isCut ? 'Over ' : ''}${countOf(sight)} failures, by likely cause`,
    ...told,
    others && `${others} more, in smaller groups`,
    groups.length > 1 &&
      'Read for all at once. Then give one spec, for one cause: Fleet checks it and asks for the next.',
  ]
    .filter(Boolean)
    .join('\n');
}

/** The changes come likeliest first, so the diff that is cut off matters least. */
function describeBisection({ good, outcome, commits, changes }: SightOf<'bisection'>): string {
  if (outcome === 'failsThereToo') return `The check fails on ${good} too.`;
  const listed = commits.slice(-MAX_COMMITS).map(({ hash, subject }) => `${hash} "${subject}"`);
  const culprit = commits.length > 1 ? `one of ${commits.length} commits, up to ${listed.join(', ')}` : listed[0];
  const shown = changes.slice(0, CHANGES_WITH_DIFF);
  const rest = changes.slice(shown.length).map(({ name }) => name);
  return [
    `Bisected: it broke in ${outcome === 'uncommitted' ? 'the uncommitted work' : culprit}`,
    ...shown.map((change) => `${at(change)}\n${shorten(change.diff, MAX_DIFF / shown.length)}`),
    rest.length && `It also changed ${rest.slice(0, MAX_NAMES).join(', ')}${rest.length > MAX_NAMES ? ', …' : ''}`,
  ]
    .filter(Boolean)
    .join('\n');
}
