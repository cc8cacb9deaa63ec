import { unseenInstructions } from '../agent/instructions';
import { readPlace } from '../agent/tools/read';
import type { Draft } from '../draft/draft';
import { filesOf, targetsOf, type Assignment, type Work } from '../schemas/documents';
import { formatPlace, type Place } from '../schemas/place';
import { formatSelected } from '../schemas/results';
import type { Command } from '../schemas/task';
import type { WorkerReport } from './supervise';

/** A file up to this long is given whole, which costs less than the turn that reading the rest would take. */
const WHOLE_FILE_LINES = 200;
const CONTEXT_LINES = 15;
const MAX_CODE_CHARACTERS = 120_000;

/** The acceptance criteria, as every worker gets them. */
export function criteria({ tests, checks, behaviour }: Work, reproduction?: Command): string {
  const passing = [...tests.map(formatSelected), ...[...checks, reproduction].map((check) => check?.command)];
  const lines = [
    ...[...new Set(passing)].flatMap((each) => (each ? `- \`${each}\` passes.` : [])),
    ...(behaviour ? [`- ${behaviour}`] : []),
  ];
  return lines.length ? `Acceptance criteria:\n${lines.join('\n')}` : '';
}

/** Where, what and why in the brain's own words (R10), with the code in hand. */
export async function workerBrief(
  draft: Draft,
  worker: string,
  assignment: Assignment,
  earlier: WorkerReport[],
): Promise<string> {
  const changes = assignment.changes.map(({ place, what, why }) => `- ${formatPlace(place)}: ${what}\n  Why: ${why}`);
  const code: string[] = [];
  for (const file of filesOf(assignment)) {
    const isFull = code.reduce((sum, text) => sum + text.length, 0) > MAX_CODE_CHARACTERS;
    if (isFull) code.push(`${file} (no room here: read it)`);
    else
      for (const place of await placesToShow(draft, file, assignment)) code.push(await readPlace(draft, worker, place));
  }
  return [
    `Your assignment:\n${changes.join('\n')}`,
    ...earlier.map((report) =>
      report.state === 'done'
        ? `Worker ${report.worker} has finished before you: ${report.conclusion}`
        : `Worker ${report.worker} was to go before you, and did not finish.`,
    ),
    ...draft.log.state.rulings.map(({ question, text }) => `The brain was asked: ${question}\nIt ruled: ${text}`),
    await unseenInstructions(draft, worker, filesOf(assignment)),
    ...code,
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function placesToShow(draft: Draft, file: string, { changes }: Assignment): Promise<Place[]> {
  const source = await draft.read(file).catch(() => null);
  if (source === undefined) return [];
  const named = changes.filter((change) => targetsOf(change).includes(file)).map(({ place }) => place);
  if (!source || source.rawLines.length <= WHOLE_FILE_LINES || named.some(({ from }) => from === undefined))
    return [{ file }];

  // The top of the file has the imports, which most changes need.
  const ranges = [{ file, from: 1, to: CONTEXT_LINES }];
  for (const { from = 1, to = from } of named.toSorted((a, b) => a.from! - b.from!)) {
    const last = ranges.at(-1)!;
    if (from - CONTEXT_LINES <= last.to + 1) last.to = Math.max(last.to, to + CONTEXT_LINES);
    else ranges.push({ file, from: from - CONTEXT_LINES, to: to + CONTEXT_LINES });
  }
  return ranges;
}
