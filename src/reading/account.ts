// Fleet's own account of what was read.
import { t } from '@vscode/l10n';
import { folderMap } from '../project/folder-map';
import type { Fields } from '../schemas/events';
import { code, fenced, plain } from '../wording/markdown-text';

const UNPLANNED_LINES = 20;
const REASONS_LISTED = 10;
const UNREAD_LINES = 60;

export type Account = Fields<'accounted'>;

/** The last fate of each source, as a later wave can make up for what an earlier one missed. */
export function overAll(waves: Account[]): Account {
  const last = new Map<string, Account>();
  for (const wave of waves) for (const source of sourcesIn(wave)) last.set(source, wave);
  const unread = (fate: 'skipped' | 'failed'): Account['failed'] => {
    const all = waves.flatMap((wave) => wave[fate].filter(({ source }) => last.get(source) === wave));
    return [...new Map(all.map((each) => [each.source, each])).values()];
  };
  return {
    read: waves.flatMap((wave) => wave.read.filter((source) => last.get(source) === wave)),
    skipped: unread('skipped'),
    failed: unread('failed'),
  };
}

export const sourcesIn = ({ read, skipped, failed }: Account): string[] => [
  ...read,
  ...[...skipped, ...failed].map(({ source }) => source),
];

/** What the plan wanted read and nobody has. A picture or an empty file is no loss. */
export const missedIn = ({ skipped, failed }: Account): Account['failed'] =>
  [...failed, ...skipped].filter(({ isNoMaterial }) => !isNoMaterial);

export function accountForBrain({ read, skipped, failed }: Account): string {
  const unread = Object.entries({ 'were skipped': skipped, 'FAILED and were not read': failed }).flatMap(
    ([fate, all]) => {
      const names = all.slice(0, REASONS_LISTED).map(({ source, why }) => `${source} (${why})`);
      return all.length ? `${all.length} ${fate}: ${names.join(', ')}` : [];
    },
  );
  // With these it can plan the rest, and have nothing read twice.
  const rest = [...new Set(failed.slice(REASONS_LISTED).map(({ source }) => source))];
  return [`${read.length} sources were read.`, ...unread, ...(rest.length ? [folderMap(rest, UNREAD_LINES)] : [])].join(
    '\n',
  );
}

export function accountAsMarkdown(account: Account, files: string[]): string {
  const { read, skipped, failed } = account;
  const planned = new Set(sourcesIn(account));
  const unplanned = files.filter((path) => !planned.has(path));
  const listed = (title: string, all: Account['failed']): string | 0 => {
    const lines = all.map(({ source, why }) => `- ${code(source)}: ${plain(why)}`).sort();
    return lines.length && `**${title}**\n\n${lines.join('\n')}`;
  };
  return [
    t(
      'Read: {0}. Skipped: {1}. Failed: {2}. Left out of the plan: {3}.',
      read.length,
      skipped.length,
      failed.length,
      unplanned.length,
    ),
    listed(t('Failed'), failed),
    listed(t('Skipped'), skipped),
    unplanned.length && `**${t('Left out of the plan')}**\n\n${fenced(folderMap(unplanned, UNPLANNED_LINES))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
