// The worker that turns the brain's cases into tests, and tries to catch the fix out.
import * as z from 'zod';
import { t } from '@vscode/l10n';
import { unseenInstructions } from '../agent/instructions';
import type { Said } from '../agent/loop';
import { tool } from '../agent/tool';
import { readTool, readPlace } from '../agent/tools/read';
import { searchTool } from '../agent/tools/search';
import { diffBetween } from '../draft/diff-text';
import type { Draft } from '../draft/draft';
import { differences } from '../draft/hunks';
import { folderMap } from '../project/folder-map';
import { instructionsFor } from '../project/instructions';
import { versionsOf, load } from '../proof/change/versions';
import { relatedTests } from '../proof/stages/related-tests';
import { Refusal } from '../refusal';
import { isTestFile } from '../runners/test-files';
import type { Order } from '../schemas/documents';
import type { EditedFile } from '../schemas/events';
import type { Place } from '../schemas/place';
import { shorten } from '../text';
import { MAX_CONCLUSION, editTool } from './editing';
import type { WorkerRole } from './supervise';
import { partsOfTests } from './test-parts';

const TESTER_PROMPT = `You are a worker in Fleet. The brain has fixed a bug, and you test the fix. You can only add tests, and a changelog entry where the project's instructions demand one.
In one edit call with \`done\`, add a few short tests where the project keeps such tests, in its style:
- the acceptance cases, with exactly the results that they state;
- the same bug with other inputs, in each changed function and any twin of it, so that a fix of just the example fails;
- one or two inputs near the change whose result should stay as it was.
Use only what the code offered before the fix, and assert only what the report or the cases imply. Fleet then runs your tests on the old and the new code, and returns any that go wrong.
If a test is wrong, mend or remove it. If it is right and the fix is wrong, leave it failing and call report in place of done. Call report too if the diff breaks another rule in those instructions.`;

const CONTEXT_LINES = 30;
const MAP_LINES = 30;
/** A file, or a folder with a file for each entry. */
const CHANGELOG =
  /(^|\/)(change(s|log)|history|news|release.?notes|\.changeset)($|([\w.]*\/[\w.-]+)?\.(md|rst|txt|adoc)$)/i;
const IMPORT_OR_COMMA = /^\s*(import|from|use|using)\b|\brequire\(|^[\w\s,:*${}()[\];]*$/;

/** A fault that the tester has found. It is believed only with a failing test, or with the rule that it quotes. */
export const faultSchema = z.object({ kind: z.literal('fault'), text: z.string(), rule: z.string().optional() });
export type Fault = z.infer<typeof faultSchema>;

export function tester(draft: Draft): WorkerRole<Said | Fault> {
  const input = z.object({
    fault: z.string().min(1).max(MAX_CONCLUSION).describe('The input, what the fix gives and what it should'),
    rule: z.string().optional().describe('For a broken instruction, its exact words'),
  });
  const report = tool(
    'report',
    'Tell the brain that its fix is wrong.',
    input,
    async ({ fault, rule }) => {
      const paths = draft.entries.map(({ path }) => path);
      if (
        rule &&
        !(await instructionsFor(draft.project, paths)).some(({ text }) => squeeze(text).includes(squeeze(rule)))
      )
        throw new Refusal("The project's instructions do not hold those words.");
      return { delivered: { kind: 'fault', text: fault, rule } as const };
    },
    faultSchema,
  );
  const edit = editTool(draft, {
    isTest: (path) => !CHANGELOG.test(path),
    reasonFor: (_, path) =>
      CHANGELOG.test(path) ? t('The project’s instructions ask for it.') : t('Tests of the fix.'),
    claim: (worker, files) => files.forEach((file) => refuseUnlessAddingTests(draft, worker, file)),
  });
  return {
    name: 'tester',
    system: TESTER_PROMPT,
    tools: [readTool(draft, { edits: true }), searchTool(draft), edit, report],
  };
}

const squeeze = (text: string): string => text.replace(/\s+/g, '');

function refuseUnlessAddingTests(draft: Draft, worker: string, file: EditedFile): void {
  const { path } = file;
  // Rust keeps its tests beside the code.
  if (!isTestFile(path) && !path.endsWith('.rs') && !CHANGELOG.test(path))
    throw new Refusal(`Nothing was changed. ${path} is not a test file.`);
  const others =
    draft.before((agent) => agent === worker, 0).find((earlier) => earlier.path === path) ?? draft.entry(path);
  const [before, after] = [others, file].map(({ blob }) => draft.load(blob, draft.encodingOf(file))?.lines ?? []) as [
    string[],
    string[],
  ];
  const gone = differences(before, after).flatMap(({ start, removed }) => before.slice(start, start + removed));
  const kept = gone.find((line) => !IMPORT_OR_COMMA.test(line));
  if (kept)
    throw new Refusal(`Nothing was changed. You may only add to ${path}, and this line would go: ${kept.trim()}`);
}

/** The report, the brain's words verbatim (R10), the fix with the code around it, and the tests to add to. */
export async function testerBrief(
  draft: Draft,
  worker: string,
  { background, work }: Order,
  flags: string[],
): Promise<string> {
  const { log, project } = draft;
  const { problem, trace = '' } = log.state.task;
  const versions = await versionsOf(log, project, draft);
  const related = await relatedTests(log, project, versions);
  const places: Place[] = [];
  for (const file of versions) {
    const hunks = differences(load(log, file, 'base')?.rawLines ?? [], load(log, file, 'result')?.rawLines ?? []);
    for (const { resultStart, added } of file.result ? hunks : []) {
      const [last, from, to] = [places.at(-1), resultStart - CONTEXT_LINES, resultStart + added + CONTEXT_LINES];
      if (last?.file === file.path && from <= last.to!) last.to = to;
      else places.push({ file: file.path, from, to });
    }
  }
  for (const file of related) {
    places.push(...partsOfTests(file, (await draft.read(file))?.lines ?? [], `${problem}\n${background}`));
  }
  const tests = (await project.files()).filter(isTestFile);
  const code: string[] = [];
  for (const place of places) code.push(await readPlace(draft, worker, place));
  return [
    `The report:\n${shorten(`${problem}\n${trace}`.trim(), 8000)}`,
    background,
    work.cases.length && `Acceptance cases:\n${work.cases.map((line) => `- ${line}`).join('\n')}`,
    ...flags,
    `The fix:\n${diffBetween(draft, (path) => draft.untouched(path).blob, draft.entries).join('')}`,
    await unseenInstructions(draft, worker, [...versions.map(({ path }) => path), ...related]),
    related.length
      ? `Tests near it: ${related.join(', ')}`
      : `No test names it. The tests:\n${folderMap(tests, MAP_LINES)}`,
    ...code,
  ]
    .filter(Boolean)
    .join('\n\n');
}
