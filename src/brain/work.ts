// The part of the brain's delivery that a fix spec and an architecture brief share: who changes what, and the checks.
import * as z from 'zod';
import { requireInstructions } from '../agent/instructions';
import { editSchema, placed } from '../agent/tools/edit-input';
import { clearCrew, type Hiring } from '../crew/cost-guard';
import { inDependencyOrder, taskOf } from '../crew/schedule';
import type { Draft } from '../draft/draft';
import { differences } from '../draft/hunks';
import { pathMatcher } from '../draft/search';
import { stage, type Edit } from '../draft/staging';
import { outline } from '../evidence/code/outline';
import { locate } from '../project/roots';
import { isSecretFile } from '../project/secrets';
import { Refusal } from '../refusal';
import { isTestFile } from '../runners/test-files';
import type { Thread } from '../runs/thread';
import { BRAIN } from '../runs/view';
import { targetsOf, type Assignment, type Work, type Order, type PlannedChange } from '../schemas/documents';
import type { EditedFile } from '../schemas/events';
import { tierSchema } from '../schemas/model';
import { parsePlace, type Place } from '../schemas/place';

/** The prompts ask for fewer. An edit that is a little over is taken, since it has been paid for. */
const MAX_OWN_LINES = 60;
const MAX_MATCHES = 200;

const text = z.string().trim().min(1);

export const workInput = z.object({
  edits: z
    .array(editSchema.extend({ why: text.optional(), test: z.boolean().optional() }))
    .overwrite(placed)
    .default([]),
  assignments: z
    .array(
      z.object({
        tier: tierSchema,
        changes: z
          .array(z.object({ at: text, what: text, why: text }))
          .min(1)
          .overwrite(placed),
        after: z.array(z.number()).default([]),
      }),
    )
    .default([]),
  tests: z.array(text).default([]),
  checks: z
    .array(z.object({ command: text, cwd: z.string().optional(), failsWith: z.string().optional() }))
    .default([]),
  behaviour: z.string().optional(),
  startOver: z.boolean().optional(),
});

/** Checks the work against the project, and works out the brain's own edits without making them yet. */
export async function readWork(
  draft: Draft,
  { cases = [], ...input }: z.output<typeof workInput> & { cases?: string[] },
): Promise<{ work: Work; staged: EditedFile[] }> {
  if (!input.edits.length && !input.assignments.length && !draft.entries.length)
    throw new Refusal('Give edits or assignments.');
  if (input.edits[0] && !input.edits[0].why) throw new Refusal('The first edit needs its why.');
  let why = '';
  const reasoned = input.edits.map((edit) => ({ ...edit, why: (why = edit.why ?? why) }));
  const staged = await stage(draft, reasoned, { agent: BRAIN, startOver: input.startOver });
  const edits = await Promise.all(
    reasoned.map(async (edit) => ({ place: await placeOfEdit(draft, edit), why: edit.why })),
  );
  refuseBulk(draft, staged, input.startOver);
  await requireInstructions(
    draft,
    BRAIN,
    edits.map(({ place }) => place.file),
  );

  const assignments: Assignment[] = [];
  for (const { tier, changes, after } of input.assignments) {
    const resolved = await Promise.all(
      changes.map(async ({ at, ...rest }) => ({ ...rest, ...(await whereIs(draft, at)) })),
    );
    assignments.push({ tier, changes: resolved, after: after.map((number) => number - 1) });
  }
  inDependencyOrder(assignments);

  const [first] = [...edits, ...assignments.flatMap(({ changes }) => changes)];
  const { roots } = draft.project;
  const ownRoot = first && roots.length > 1 ? locate(roots, first.place.file)?.root.name : undefined;
  const checks = await Promise.all(
    input.checks.map(async (check) => ({
      ...check,
      cwd: (check.cwd && (await draft.project.resolve(check.cwd))) || ownRoot,
    })),
  );
  const tests = await Promise.all(
    input.tests.map(async (test) => {
      const [, file, name] = /^(.+?)(?:(?:#|::| > )(.+))?$/s.exec(test)!;
      return { file: await draft.project.resolve(parsePlace(file!).file), name: name?.replaceAll('::', ' > ') };
    }),
  );
  return { work: { edits, assignments, tests, cases, checks, behaviour: input.behaviour }, staged };
}

/** Clears the crew with the user, and only then makes the brain's own edits. */
export async function commitWork(
  hiring: Hiring,
  thread: Thread,
  work: Work,
  staged: EditedFile[],
): Promise<Pick<Order, 'kind' | 'work' | 'models'>> {
  const openings = work.assignments.map(({ tier, changes }) => {
    const size = changes.flatMap(targetsOf).length;
    return { tier, task: taskOf(changes), inputTokens: 4000 + size * 3000, outputTokens: size * 800 };
  });
  const models = await clearCrew(hiring, thread, openings);
  await thread.record('edited', { agent: BRAIN, files: staged });
  return { kind: 'order', work, models };
}

/** A pattern is worked out now, so that its worker starts with the files and no other worker gets them meanwhile. */
async function whereIs(draft: Draft, at: string): Promise<Pick<PlannedChange, 'place' | 'matches'>> {
  const place = await resolvePlace(draft, at);
  if (!/\*|\{.*,.*\}/.test(place.file)) return { place };
  const paths = new Set([...(await draft.project.files()), ...draft.entries.map(({ path }) => path)]);
  const matches = [...paths].filter(pathMatcher(place.file)).filter((path) => !isSecretFile(path));
  if (!matches.length) throw new Refusal(`${at} matches no file. Name each new file in full.`);
  if (matches.length > MAX_MATCHES)
    throw new Refusal(`${at} matches ${matches.length} files, and the limit is ${MAX_MATCHES}.`);
  return { place: { file: place.file }, matches };
}

export async function resolvePlace(draft: Draft, at: string): Promise<Place> {
  const { name, ...place } = parsePlace(at);
  const file = await draft.project.resolve(place.file);
  const source = name ? await draft.read(file) : undefined;
  const spans = source ? await outline(file, source.text) : [];
  const span = spans.find((each) => each.name === name) ?? spans.find((each) => each.name.endsWith(`.${name}`));
  return span ? { file, from: span.startLine, to: span.endLine } : { ...place, file };
}

/** An edit that is placed by its text still gets a line, for the spec's link. */
async function placeOfEdit(draft: Draft, { at, old }: Edit): Promise<Place> {
  const place = await resolvePlace(draft, at);
  // An insertion replaces no lines.
  if (place.to !== undefined && place.to < place.from!) return { file: place.file, from: Math.max(1, place.to) };
  const text = place.from === undefined && old ? (await draft.read(place.file))?.lines.join('\n') : undefined;
  const offset = text?.indexOf(old!) ?? -1;
  return offset < 0 ? place : { ...place, from: text!.slice(0, offset).split('\n').length };
}

/** R16. Blank lines and lone brackets do not count. Nor do tests, as the proof depends on their being exactly what the brain means. */
function refuseBulk(draft: Draft, staged: EditedFile[], startOver = false): void {
  let written = 0;
  for (const file of staged.filter(({ path }) => !isTestFile(path))) {
    const source = file.movedFrom && !draft.entry(file.path).blob ? file.movedFrom : file.path;
    const lines = ({ blob }: EditedFile): string[] => draft.load(blob, draft.encodingOf(file))?.rawLines ?? [];
    const before = lines(startOver ? draft.untouched(source) : draft.entry(source));
    const after = lines(file);
    written += differences(before, after)
      .flatMap(({ resultStart, added }) => after.slice(resultStart, resultStart + added))
      .filter((line) => /\w/.test(line)).length;
  }
  if (written > MAX_OWN_LINES) {
    throw new Refusal(
      `Nothing was changed. Your own edits come to ${written} lines: keep what needs your judgement, and delegate the rest as assignments.`,
    );
  }
}
