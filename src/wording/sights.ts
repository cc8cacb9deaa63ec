// What Fleet saw of the running program, in the user's words. This file also runs in the page.
import { t } from '@vscode/l10n';
import type { Measure, Sight, SightOf, Stack } from '../schemas/sights';
import { formatBytes } from '../text';

export const formatAmount = (measure: Measure, amount: number): string =>
  measure === 'memory' ? formatBytes(amount) : t('{0} s', amount.toFixed(amount < 10 ? 2 : 1));

export const formatShare = (share: number): string => `${Math.round(share * 100)}%`;

export function titleOfSight(sight: Sight): string {
  switch (sight.kind) {
    case 'groups':
      return t('Failures by likely cause');
    case 'hang':
      return t('Where it is stuck');
    case 'crash':
    case 'thrown':
      return t('As it crashed');
    case 'profile':
      return sight.measure === 'time' ? t('Where the time goes') : t('Where the memory was allocated');
    case 'bisection':
      return t('When it broke');
  }
}

/** What its list does not say, if anything. */
export function remarkOnSight(sight: Sight): string {
  const unsampled = t('Fleet could not sample it. It can for Node, Python and Go.');
  switch (sight.kind) {
    case 'groups':
      return [
        sight.others > 0 && t('Failures in smaller groups: {0}.', sight.others),
        sight.isCut && t('There are more, as the output was too long to read whole.'),
      ]
        .filter(Boolean)
        .join(' ');
    case 'hang':
      return sight.stacks.length ? t('Ended after {0} seconds.', Math.round(sight.seconds)) : unsampled;
    case 'crash':
    case 'thrown':
      return '';
    case 'profile':
      return sight.functions.length ? t('{0} in all.', formatAmount(sight.measure, sight.total)) : unsampled;
    case 'bisection':
      return remarkOnBisection(sight);
  }
}

function remarkOnBisection({ good, outcome, commits, runs, skipped }: SightOf<'bisection'>): string {
  if (outcome === 'failsThereToo') return t('The check fails on {0} too.', good);
  if (outcome === 'uncommitted') return t('The last commit passes, so the cause is in your uncommitted work.');
  return [
    t('Bisected from {0}. Runs of the check: {1}.', good, runs),
    skipped > 0 && t('Commits that could not run it: {0}.', skipped),
    commits.length > 1 && t('It is one of these.'),
  ]
    .filter(Boolean)
    .join(' ');
}

export const headingOfStack = ({ note, count }: Stack): string =>
  [note, count > 1 && `× ${count}`].filter(Boolean).join(' ');
