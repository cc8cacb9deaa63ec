import { t } from '@vscode/l10n';
import type { Proposal } from '../draft/proposal';
import type { Run } from '../fleet/run';
import { Refusal } from '../refusal';
import { kindOf } from '../runs/reducer';
import { endedEarly } from '../schemas/documents';
import type { ProposedFile } from '../schemas/events';
import { statusName } from '../wording/labels';
import type { WordedQuestion } from '../wording/questions';

const DIFF_LINES = 120;

/** Whether to write the waiting hunks. Every file is named, however long the diff. */
export function approvalOf({ view, proposals }: Run): WordedQuestion {
  const proposal = view.proposal && proposals.at(-1);
  const files = proposal?.files.filter((file) => proposal.hunksIn(file, 'pending').length) ?? [];
  if (!proposal || !files.length) throw new Refusal('No change is waiting.');
  if (endedEarly(view.status)) throw new Refusal('The run did not finish. To go on, call diagnose with followUp.');
  const lines = files.flatMap((file) => diffOf(proposal, file));
  const rest = lines.length > DIFF_LINES ? [t('and {0} more', lines.length - DIFF_LINES)] : [];
  return {
    title: t('{0}. Write the change to {1}?', statusName(view.status), files.map(({ path }) => path).join(', ')),
    detail: [...lines.slice(0, DIFF_LINES), ...rest].join('\n'),
    choices: [
      { choice: 'yes', label: t('Accept all') },
      { choice: 'no', label: t('Not now') },
    ],
  };
}

function diffOf(proposal: Proposal, file: ProposedFile): string[] {
  const [before, after] = [proposal.base(file)?.lines ?? [], proposal.result(file)?.lines ?? []];
  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => `${mark} ${line}`);
  if (kindOf(file) !== 'changed') {
    const [from, to] = [file.base && (file.movedFrom ?? file.path), file.result && file.path];
    const isSame = file.base === file.result;
    return [`${from ?? '∅'} → ${to ?? '∅'}`, ...(isSame ? [] : [...marked('-', before), ...marked('+', after)])];
  }
  return proposal
    .hunksIn(file, 'pending')
    .flatMap(({ start, removed, resultStart, added }) => [
      `${file.path}:${start + 1}`,
      ...marked('-', before.slice(start, start + removed)),
      ...marked('+', after.slice(resultStart, resultStart + added)),
    ]);
}
