import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import { asPattern } from '../text';
import type { Material } from './material';
import type { Piece } from './shares';

const MAX_QUOTE = 400;
export const NOT_FOUND = '[quotation not found]';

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

/** The worker's words, unchanged, with each quotation's line added by Fleet or a mark that it is not there. */
export async function verified(material: Material, pieces: Piece[], answer: Findings | string): Promise<string> {
  // Findings come in the order of the text, which tells the places of a repeated quotation apart.
  const reached = new Map(pieces.toReversed().map(({ source, start }) => [source, start]));
  const mark = async (source: string, quote: string): Promise<string> => {
    const text =
      reached.has(source) || material.files.includes(source) ? await material.text(source).catch(() => '') : '';
    const at = find(text, quote, reached.get(source) ?? 0);
    if (at === undefined) return `${NOT_FOUND} ${source}`;
    reached.set(source, at + 1);
    return `[${source}:${text.slice(0, at).split('\n').length}]`;
  };
  const lines: string[] = [];
  if (typeof answer !== 'string') {
    for (const { source, quote, means } of answer.findings)
      lines.push(`${await mark(source, quote)} "${quote}" ${means}`);
    return [...lines, answer.note].filter(Boolean).join('\n') || 'Nothing found.';
  }
  const longestFirst = [...new Set([...pieces.map(({ source }) => source), ...material.files])].sort(
    (a, b) => b.length - a.length,
  );
  for (const line of answer.split('\n')) {
    const [, lead = '', rest = ''] = /^([^"“]*)(["“].*["”].*)$/.exec(line) ?? [];
    const source = longestFirst.find((name) => lead.includes(name)) ?? /[\w-]+[./][\w./-]*\w/.exec(lead)?.[0];
    if (!source) {
      lines.push(line);
      continue;
    }
    // A quotation can hold quotation marks, so the longest that is really there counts.
    const quotes = [...rest.matchAll(/["”](?=[\s.,;:)]|$|\P{ASCII})/gu)]
      .map(({ index }) => rest.slice(1, index))
      .reverse();
    let marked = `${NOT_FOUND} ${source}`;
    for (const quote of quotes) if (marked.startsWith(NOT_FOUND)) marked = await mark(source, quote);
    const saysMore = /\p{L}/u.test(lead.replace(source, ''));
    lines.push(`${marked} ${saysMore ? line : rest}`);
  }
  return lines.join('\n');
}

/** Where a quotation starts, at or after `from` if it can be. Only white space may differ. */
function find(text: string, quote: string, from: number): number | undefined {
  if (!quote.trim()) return undefined;
  const words = quote.trim().split(/\s+|(?<=\p{Script=Han})(?=\S)/u);
  const pattern = new RegExp(words.map(asPattern).join('\\s*'), 'g');
  pattern.lastIndex = from;
  // A search that fails starts the next one at the top.
  return (pattern.exec(text) ?? pattern.exec(text))?.index;
}
