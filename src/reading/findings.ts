import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import { NOT_FOUND } from '../schemas/documents';
import type { Material } from './material';
import { QuotationCheck, type Lookup } from './quotation-check';
import type { Piece } from './shares';

const MAX_QUOTE = 400;

const findingsInput = z.object({
  findings: z.array(z.object({ source: z.string(), quote: z.string().min(1).max(MAX_QUOTE), means: z.string() })),
  note: z.string().optional(),
});

const findingsSchema = findingsInput.extend({ kind: z.literal('findings') });
export type Findings = z.infer<typeof findingsSchema>;

/** Only a large fan-out answers to a schema (R17). */
export const findingsTool: Tool<Findings> = tool(
  'findings',
  'Your answer.',
  findingsInput,
  (input) => Promise.resolve({ delivered: { kind: 'findings', ...input } as const }),
  findingsSchema,
);

/** The worker's words, with each quotation's place put before it by Fleet, or a mark that it is not there. */
export async function verified(material: Material, pieces: Piece[], answer: Findings | string): Promise<string> {
  const firstLines = new Map<string, number>();
  for (const { source, start } of pieces.toReversed())
    firstLines.set(source, (await material.text(source)).slice(0, start).split('\n').length);
  const check = new QuotationCheck(material, [...firstLines.keys()].reverse(), firstLines);
  if (typeof answer === 'string') return withMarks(check, answer);
  const lines: string[] = [];
  for (const { source, quote, means } of answer.findings)
    lines.push(`${markFor(await check.inSource(source, quote), source)} "${quote}" ${means}`);
  return [...lines, await withMarks(check, answer.note ?? '')].filter(Boolean).join('\n') || 'Nothing found.';
}

async function withMarks(check: QuotationCheck, answer: string): Promise<string> {
  let text = answer.replaceAll('\r\n', '\n').replace(/^```\w*\n((?:(?!```)[^])*)\n```$/, '$1');
  for (const lookup of (await check.inText(text)).reverse()) {
    const lineStart = text.slice(0, lookup.start).lastIndexOf('\n') + 1;
    const source = lookup.result === 'found' ? lookup.place.source : lookup.named;
    // The mark names the source, so a lead that says no more would be paid for twice.
    const lead = text.slice(lineStart, lookup.start);
    const isRedundant = !!source && lead.includes(source) && !/[\p{L}|]/u.test(lead.replace(source, ''));
    text = `${text.slice(0, isRedundant ? lineStart : lookup.start)}${markFor(lookup)} ${text.slice(lookup.start)}`;
  }
  return text;
}

function markFor(lookup: Lookup, given = ''): string {
  if (lookup.result === 'found') return `[${lookup.place.source}:${lookup.place.line}]`;
  const elsewhere = lookup.result === 'notFound' && lookup.place && `(→ ${lookup.place.source}:${lookup.place.line})`;
  return [NOT_FOUND, lookup.named ?? given, elsewhere].filter(Boolean).join(' ');
}
