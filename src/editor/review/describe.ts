import { t } from '@vscode/l10n';
import { differences } from '../../draft/hunks';
import { kindOf } from '../../runs/reducer';
import type { RunView } from '../../runs/view';
import { statusName } from '../../wording/labels';
import type { WaitingHunk } from './waiting';

const DIFF_LINES_SHOWN = 60;
const LINE_LENGTH_SHOWN = 500;
/** A longer line may bring a scrollbar, which the editor lays over the last line. */
const NARROW_LINE = 50;
/** A thread starts left of the editor's text by about the width of a sign and this. */
const GUTTER = ' '.repeat(5);
const BACKGROUNDS: Record<string, string> = { '+': 'insertedTextBackground', '-': 'removedTextBackground' };

/** Empty for a proven change. */
export const describeDoubt = ({ verdict }: RunView): string =>
  verdict === 'proven' ? '' : statusName(verdict ?? 'outdated');

export function describeKind({ file, fits }: WaitingHunk): string {
  if (!fits) return t('Conflict');
  return {
    changed: t('Proposed change'),
    new: t('New file'),
    deleted: t('Delete this file'),
    moved: t('Move to {0}', file.path),
  }[kindOf(file)];
}

/** The lines that the document itself cannot show, as one block of HTML, in which Markdown has no meaning. */
export function describeLines(hunk: WaitingHunk): string {
  const lines = signedLines(hunk);
  const shown = lines.slice(0, DIFF_LINES_SHOWN).map((line) => line.slice(0, LINE_LENGTH_SHOWN));
  const isCut = shown.some((line, index) => line !== lines[index]) || lines.length > shown.length;
  const width = Math.max(0, ...shown.map(({ length }) => length));
  const rows = [
    !hunk.fits && `<strong>${asText(t('The file has changed here since, so Fleet will not write this.'))}</strong>`,
    ...shown.map((line) => asRow(line.padEnd(width))),
    isCut ? asText(t('There is more. Compare shows all of it.')) : width > NARROW_LINE && '&nbsp;',
  ].filter(Boolean);
  return rows.length ? `<div>${rows.join('<br>')}</div>` : '';
}

const asText = (text: string): string => text.replace(/[^\p{L}\p{N} ]/gu, (sign) => `&#${sign.codePointAt(0)};`);

function asRow(line: string): string {
  const background = BACKGROUNDS[line[0]!];
  const style = background ? ` style="background-color:var(--vscode-diffEditor-${background});"` : '';
  return `<code><span${style}>${asText(line[0] + GUTTER + line.slice(1))}</span></code>`;
}

function signedLines({ file, fits, going, coming }: WaitingHunk): string[] {
  const signed = (sign: string, lines: string[]): string[] => lines.map((line) => sign + line.replaceAll('\t', '    '));
  const kind = kindOf(file);
  // A new or deleted file is itself on show, and so are the lines that a change removes.
  if (fits && (kind === 'new' || kind === 'deleted')) return [];
  const showsGoing = !fits || kind === 'moved';
  return differences(going, coming).flatMap(({ start, removed, resultStart, added }, index, all) => {
    const previous = all[index - 1];
    const kept = previous ? going.slice(previous.start + previous.removed, start) : [];
    return [
      ...(kind === 'changed' ? signed(' ', kept) : [`@${start + 1}`]),
      ...signed('-', showsGoing ? going.slice(start, start + removed) : []),
      ...signed('+', coming.slice(resultStart, resultStart + added)),
    ];
  });
}
