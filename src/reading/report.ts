import { t } from '@vscode/l10n';
import type { RunState } from '../runs/state';
import { NOT_FOUND, type Report } from '../schemas/documents';
import { code, inert, plain } from '../wording/markdown-text';
import { accountAsMarkdown, missedIn, overAll } from './account';
import { link, linkCitations } from './citations';
import type { Material } from './material';
import { QuotationCheck, type Lookup } from './quotation-check';
import { quotationsIn } from './quotations';

const TICK = '✓';
/** A tick is a link, and only Fleet's to give. */
const FORGED_TICK = /(?<=\[)✓(?=[^\]\n]*\]\()/g;
/** The end of the emphasis or link that holds a quotation, which its mark goes after. */
const WRAPPING = /^[*_]*(?:\]\([^)\n]*\))?/;
const UNFOUND_LISTED = 20;

/**
 * The brain's last words of a round, with every quotation checked and every citation made a link. They are a report
 * if there is reading that no report covers yet. Otherwise they are a reply, which leaves the reports as they are.
 */
export async function writeUp(state: RunState, material: Material, words: string, isAlone: boolean): Promise<Report> {
  const account = overAll(state.waves);
  const opened = await material.openedByBrain();
  const findings = state.workers.flatMap((worker) => (worker.state === 'done' && worker.conclusion) || []);
  const unfound = [...new Set(findings.flatMap(unfoundIn))];
  const seen = [...new Set([...opened, ...state.workers.flatMap(({ files }) => files)])];
  const { text, lookups } = await checked(material, seen, words, unfound);
  const isDue = state.hasUnreportedWave || (isAlone && opened.length > 0 && !state.reports.length);
  if (!isDue) return { text, outcome: 'answered' };

  const missed = missedIn(account);
  if (!findings.length && !opened.length) {
    const [first] = [...missed, ...account.skipped];
    const cause = `${t('Nothing was read, so there is no report.')} ${first ? `${first.source}: ${first.why}` : ''}`;
    return { text, outcome: 'failed', cause: cause.trim() };
  }

  const doubted = lookups.filter(({ result }) => result !== 'found').length;
  const cause = missed.length
    ? t('Sources that were not read: {0} of {1}.', missed.length, missed.length + account.read.length)
    : undefined;
  const caveats = [cause, doubted && t('Quotations that were not found or not checked: {0}.', doubted)].filter(Boolean);
  const parts = [
    caveats.length && `⚠ **${caveats.join(' ')}**`,
    text,
    `## ${t('What was read')}`,
    state.waves.length && accountAsMarkdown(account, material.files),
    opened.length && t('Sources that the brain looked into itself: {0}.', opened.length),
    `## ${t('Quotations')}`,
    t(
      'Found in their source, and marked ✓: {0} of {1}. The rest of the report is the brain’s own wording, which Fleet has not checked.',
      lookups.length - doubted,
      lookups.length,
    ),
    unfound.length &&
      t('Quotations that were not in their source, and were marked so for the brain: {0}.', unfound.length),
    unfound
      .slice(0, UNFOUND_LISTED)
      .map((quoted) => `- “${plain(quoted)}” ${warning(t('quotation not found'))}`)
      .join('\n'),
  ];
  return { text: parts.filter(Boolean).join('\n\n'), outcome: cause ? 'partlyRead' : 'reported', cause };
}

/** The words of each quotation that is marked as not found in a worker's findings. */
const unfoundIn = (findings: string): string[] =>
  findings
    .split(NOT_FOUND)
    .slice(1)
    .map((rest) => quotationsIn(rest)[0]?.words ?? rest.split('\n', 1)[0]!);

async function checked(
  material: Material,
  seen: string[],
  words: string,
  unfound: string[],
): Promise<{ text: string; lookups: Lookup[] }> {
  let text = words.replaceAll('\r\n', '\n').replace(FORGED_TICK, '↗');
  const lookups = await new QuotationCheck(material, seen).inText(text, unfound);
  for (const lookup of lookups.toReversed()) {
    // Nothing may follow a fence on its line.
    const indent = /\n( *)(?:```|~~~)[`~]*$/.exec(text.slice(lookup.start, lookup.end))?.[1];
    const end = lookup.end + WRAPPING.exec(text.slice(lookup.end))![0].length;
    const mark = (indent === undefined ? ' ' : `\n${indent}`) + (await markFor(material, lookup));
    text = text.slice(0, end) + mark + text.slice(end);
  }
  return { text: inert(await linkCitations(material, text)), lookups };
}

async function markFor(material: Material, lookup: Lookup): Promise<string> {
  if (lookup.result === 'unchecked') return warning(t('quotation not checked'), plain(lookup.why));
  if (!lookup.place) return warning(t('quotation not found'));
  const citation = { source: lookup.place.source, from: lookup.place.line };
  if (lookup.result === 'found') return link(material, citation, (at) => (lookup.isAsCited ? TICK : `${TICK} ${at}`));
  const elsewhere = t('it is in {0}, not in {1}', await link(material, citation), code(lookup.named!));
  return warning(t('quotation not found'), elsewhere);
}

const warning = (what: string, why?: string): string => `(⚠ **${what}**${why ? `: ${why}` : ''})`;
