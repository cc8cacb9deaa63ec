import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import { LINES_HAVE_MOVED } from '../agent/tools/edit-input';
import { readPlace } from '../agent/tools/read';
import type { WorkerReport } from '../crew/supervise';
import { diffBetween } from '../draft/diff-text';
import type { Draft } from '../draft/draft';
import { readTrace } from '../evidence/trace';
import { describeProof, describeFlags } from '../proof/describe';
import { Refusal } from '../refusal';
import { isTestFile } from '../runners/test-files';
import { BRAIN } from '../runs/view';
import { reviewSchema } from '../schemas/documents';
import type { Proof } from '../schemas/proof';

const MAX_DIFF_CHARACTERS = 60_000;
const TEST_LINES = { above: 10, below: 2 };

const reviewedSchema = reviewSchema.extend({ kind: z.literal('review') });
export type Reviewed = z.infer<typeof reviewedSchema>;

const reviewInput = z.object({
  note: z.string(),
  corrections: z.array(z.object({ worker: z.number(), text: z.string().min(1) })).default([]),
});
const verdictsInput = reviewInput.extend({
  verdicts: z
    .array(z.object({ holds: z.boolean(), note: z.string().optional() }))
    .describe('One for each decision, then each constraint, in order'),
});

/** With `itemsToJudge`, the review must give a verdict on each of them. */
export function reviewTool(itemsToJudge?: () => string[]): Tool<Reviewed> {
  const description = 'Judge the diff. No corrections accepts it.';
  return tool(
    'review',
    description,
    itemsToJudge ? verdictsInput : reviewInput,
    async (input, { thread }) => {
      const corrections = input.corrections.map(({ worker, text }) => ({ worker: String(worker), text }));
      const stranger = corrections.find(({ worker }) => !thread.state.agents.has(worker));
      if (stranger) throw new Refusal(`There is no worker ${stranger.worker}.`);
      const lapsed = corrections
        .map(({ worker }) => thread.state.agent(worker))
        .find(({ history, round }) => !history.length && round < thread.state.round);
      if (lapsed)
        throw new Refusal(`Worker ${lapsed.agent} never started, and its round is over. Assign its work anew.`);
      const items = itemsToJudge?.() ?? [];
      const given = 'verdicts' in input ? (input as z.output<typeof verdictsInput>).verdicts : [];
      if (given.length !== items.length)
        throw new Refusal(`Give ${items.length} verdicts, in this order: ${items.join(' | ')}`);
      if (!corrections.length && given.some(({ holds, note }) => !holds && !note?.trim())) {
        throw new Refusal('What does not hold needs a correction, or a note that says why it may stand.');
      }
      const review = {
        note: input.note,
        corrections,
        verdicts: given.map((verdict, index) => ({ ...verdict, item: items[index]! })),
      };
      await thread.record('review', { review });
      return { delivered: { kind: 'review', ...review } as const };
    },
    reviewedSchema,
  );
}

/** What the brain reviews: the workers' own words, what they changed since `since` in the log, and what Fleet saw. */
export async function forReview(
  draft: Draft,
  reports: WorkerReport[],
  proof: Proof | undefined,
  since: number,
): Promise<string> {
  const earlier = draft.before((agent) => agent !== BRAIN, since);
  const from = (path: string): string | null => (earlier.find((file) => file.path === path) ?? draft.entry(path)).blob;
  let room = MAX_DIFF_CHARACTERS;
  const now = earlier.map(({ path }) => draft.entry(path));
  const diffs = foldRepeats(diffBetween(draft, from, now)).map((diff) =>
    (room -= diff.length) >= 0 ? diff : `${headingOf(diff)} (no room here: read it)\n`,
  );
  const described = proof ? await describeProof(draft, proof) : '';
  const breaksTest = proof?.checks.some(({ verdict, before }) => verdict === 'checksFail' && !before?.failures);
  return [
    ...reports.map(({ worker, state, conclusion }) => `Worker ${worker} ${ENDED[state]} ${conclusion}`.trim()),
    reports.length && (diffs.join('') || 'They changed nothing.'),
    described,
    breaksTest && (await testAround(draft, described)),
    ...(proof ? describeFlags(proof) : []),
    // A check's output and a worker give the lines as they are now, and an edit by those numbers would be refused.
    proof && LINES_HAVE_MOVED,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** To rule on a test that the change breaks, the brain would spend a request on reading it. */
async function testAround(draft: Draft, failure: string): Promise<string> {
  const { frames } = await readTrace(failure, draft.project);
  const frame = frames.find(({ file }) => isTestFile(file) && !draft.entries.some(({ path }) => path === file));
  return frame
    ? readPlace(draft, BRAIN, {
        file: frame.file,
        from: frame.line - TEST_LINES.above,
        to: frame.line + TEST_LINES.below,
      })
    : '';
}

const headingOf = (diff: string): string => diff.split('\n', 1)[0]!;

/** Mechanical work removes and adds the same lines in file after file, and the brain need read them only once. */
function foldRepeats(diffs: string[]): string[] {
  const firstWith = new Map<string, string>();
  return diffs.map((diff) => {
    const [heading, ...lines] = diff.split('\n');
    if (!lines[0]?.startsWith('@@')) return diff;
    const change = lines.filter((line) => /^[+-]/.test(line)).join('\n');
    const first = firstWith.get(change);
    if (!first) firstWith.set(change, heading!.replace('--- ', ''));
    return first ? `${heading} (the same lines as in ${first})\n` : diff;
  });
}

const ENDED = {
  done: 'concludes:',
  stopped: 'was stopped by the user, and its edits were taken back.',
  failed: 'failed:',
  unstarted: 'is waiting, and starts once the work before it is mended.',
};
