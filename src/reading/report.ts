import { t } from '@vscode/l10n';
import { isAbsolute } from 'node:path';
import { folderMap } from '../project/folder-map';
import type { RunState } from '../runs/state';
import { code, fenced, inert, plain } from '../wording/markdown-text';
import { NOT_FOUND } from './findings';
import type { Material } from './material';
import { isPdf, pageAt } from './pdf';
import { isAddress } from './web-page';

/** Code, which is left as it is, or a citation such as `[docs/a.md:12]`. A path can hold brackets of its own. */
const CITATION = /(```[^]*?```|`[^`\n]*`)|\[((?:[^[\]\n]|\[[^[\]\n]*\])+?):(\d+(?:-\d+)?(?:, ?\d+(?:-\d+)?)*)\](?!\()/g;
const UNPLANNED_LINES = 20;

/** The brain's words with each citation made a link, and Fleet's own account of every source. */
export async function writeReport(state: RunState, material: Material, text: string): Promise<string> {
  const links: string[] = [];
  for (const [whole, isCode, source, lines] of text.matchAll(CITATION)) {
    const each = isCode
      ? [whole]
      : await Promise.all(lines!.split(/, ?/).map((range) => link(material, source!, range)));
    links.push(each.join(', '));
  }
  const linked = text.replace(CITATION, () => links.shift()!);
  return [inert(linked), account(state, material)].filter(Boolean).join('\n\n');
}

async function link(material: Material, source: string, range: string): Promise<string> {
  if (isAddress(source)) return code(source);
  const line = parseInt(range);
  const lines = (await material.text(source).catch(() => undefined))?.split('\n') ?? [];
  if (line > lines.length || isAbsolute(source)) return `${code(`${source}:${range}`)} ${t('(no such place)')}`;
  const target = source.split('/').map(encodeURIComponent).join('/').replaceAll('(', '%28').replaceAll(')', '%29');
  if (!isPdf(source)) return `[${plain(`${source}:${range}`)}](${target}#L${line})`;
  return `[${plain(t('{0}, page {1}', source, pageAt(lines, line)))}](${target})`;
}

function account({ waves, conclusions }: RunState, material: Material): string {
  if (!waves.length) return '';
  // A later wave can make up for what an earlier one missed.
  const fates = new Map<string, { fate: 'read' | 'skipped' | 'failed'; why?: string }>();
  for (const { read, skipped, failed } of waves) {
    for (const source of read) fates.set(source, { fate: 'read' });
    for (const { source, why } of skipped) fates.set(source, { fate: 'skipped', why });
    for (const { source, why } of failed) fates.set(source, { fate: 'failed', why });
  }
  const withFate = (wanted: string): string[] =>
    [...fates]
      .filter(([, { fate }]) => fate === wanted)
      .map(([source, { why = '' }]) => `- ${code(source)}: ${plain(why)}`)
      .sort();
  const [read, skipped, failed] = [withFate('read'), withFate('skipped'), withFate('failed')];
  const unplanned = material.files.filter((path) => !fates.has(path));
  const unfound = conclusions.reduce((sum, conclusion) => sum + conclusion.split(NOT_FOUND).length - 1, 0);
  return [
    `## ${t('What was read')}`,
    t(
      'Read: {0}. Skipped: {1}. Failed: {2}. Left out of the plan: {3}.',
      read.length,
      skipped.length,
      failed.length,
      unplanned.length,
    ),
    unfound
      ? t('Quotations that were not in their source, and were marked so for the brain: {0}.', unfound)
      : t('Every quotation that the workers gave is in its source.'),
    failed.length && `**${t('Failed')}**\n\n${failed.join('\n')}`,
    skipped.length && `**${t('Skipped')}**\n\n${skipped.join('\n')}`,
    unplanned.length && `**${t('Left out of the plan')}**\n\n${fenced(folderMap(unplanned, UNPLANNED_LINES))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
