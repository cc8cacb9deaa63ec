import * as z from 'zod';
import { posix } from 'node:path';
import type { Draft } from '../../draft/draft';
import { differences, splice, type Splice } from '../../draft/hunks';
import { outline } from '../../evidence/code/outline';
import { digestWithout, isCode } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import type { TextFile } from '../../project/text-file';
import { anyOf } from '../../text';
import { addedTests } from './added-tests';
import { buildOf } from './build-output';
import { importersOf } from './importers';
import { inlineTestLines } from './inline-tests';
import { newInterface, widenedFunctions, widenedSchema } from './new-interface';
import { roleOf, type FileRole } from './role';
import { hashProject } from './standing';
import { isTestData } from './test-marks';
import { Users } from './users';
import { fileVersionsSchema, load, type FileVersions } from './versions';

const SAYS_NOTHING = /^\s*($|\/\/|\/\*|\*( |\/|$)|#( |$))/;
const IMPORTS = /^\s*(import|from|use|using)\b|\brequire\(|^[\w\s,:*$]*$/;
/** Prose, pictures, type stubs and the settings of other tools. No program is expected to read them. */
const IS_FOR_PEOPLE =
  /\.(mdx?|rst|adoc|pyi|svg|lock|sum)$|(^|\/)([^./]+$|\.|docs?\/|(changes?|changelog|news|release.?notes)[\w.]*\/)|-lock\./i;
/** Any other text file is taken for data. */
const IS_KNOWN_TEXT =
  /(^|\/)(readme|licen[sc]e|copying|notice|authors|contribut|thanks|change|history|news|release|todo|install|cmakelists|llms|[\w-]*(requirements|constraints))[\w./-]*\.txt$/i;
const NEEDS_NO_LOADING = anyOf([IS_FOR_PEOPLE, IS_KNOWN_TEXT], 'i');
const IS_TEMPLATE = /^(?!docs?\/|\.).*\b(templates?|prompts?)\/(?!README).*\.(md|txt)$/;
const RUNS_AT_ALL = /\b(function|const|let|var|class|enum|default)\b/;

const changedFileSchema = fileVersionsSchema.extend({
  role: z.enum(['code', 'test', 'config']),
  /** The blobs with only the edits that are tests, and with only the others. */
  testsOnly: z.string().nullable(),
  fixOnly: z.string().nullable(),
  /** `testsOnly` with the fix's new helpers, where the tests use any. */
  withHelpers: z.string().optional(),
  /** The lines, from 1, that the fix adds, and the text that the tests add. */
  fixLines: z.array(z.object({ line: z.number(), text: z.string() })),
  /** The text that the fix takes out. */
  removedText: z.string(),
  testText: z.string(),
  /** The titles of the tests that it adds, where the source spells them out. */
  addedTests: z.array(z.string()).default([]),
  /** It takes lines out of existing tests. */
  rewritesTests: z.boolean(),
  /** The fix changes code or data that does something, so a check has to load it. */
  mustLoad: z.boolean(),
  isIgnored: z.boolean(),
  /** Its package has build output that git ignores. */
  isBuilt: z.boolean(),
  /** The built files that may hold its old code. */
  builtInto: z.array(z.string()).default([]),
  /** It is deleted, and these still import it. */
  importers: z.array(z.string()).optional(),
  /** What the fix makes public. A test that uses one of these fails on the unfixed code whatever the bug is. */
  newNames: z.array(z.string()),
  newFields: z.array(z.string()).default([]),
  widened: z.array(widenedSchema).default([]),
  /** The functions that the fix adds lines to. */
  functions: z.array(z.string()).default([]),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

/** A change as two sets of edits, the tests and the fix, so that each can be run without the other. */
export const changeSchema = z.object({
  files: z.array(changedFileSchema),
  /** Digests of the whole project, and of all but the changed files. */
  tree: z.string(),
  rest: z.string(),
});
export type Change = z.infer<typeof changeSchema>;

/** The four states of the code, by the version of each changed file that they have. */
const SIDES = { original: 'base', before: 'testsOnly', fixOnly: 'fixOnly', after: 'result' } as const;
export type Side = keyof typeof SIDES;

export const blobOn = (side: Side, file: ChangedFile): string | null =>
  (side === 'before' && file.withHelpers) || file[SIDES[side]];

export const isTestEdit = ({ base, testsOnly }: ChangedFile): boolean => base !== testsOnly;

/** `commands` are those that will check it. */
export async function readChange(
  draft: Draft,
  project: Project,
  versions: FileVersions[],
  commands: string[],
): Promise<Change> {
  const [hashes, listed] = await Promise.all([hashProject(project), project.files()]);
  const manifests = versions.flatMap(({ path }) =>
    ['package.json', 'Makefile'].flatMap((name) => [name, posix.join(posix.dirname(path), name)]),
  );
  const scripts = await Promise.all(
    [...new Set(manifests)].map(async (path) =>
      testScriptsIn((await project.read(path).catch(() => undefined))?.text ?? '', commands),
    ),
  );
  const users = new Users(project, [...commands, ...scripts].join(' '));
  const results = new Map(versions.map((file) => [file.path, load(draft.log, file, 'result')]));
  const files = await Promise.all(
    versions.map(async (file) => {
      const [base, result] = [load(draft.log, file, 'base'), results.get(file.path)];
      const role = await roleOf(file.path, [base?.text ?? '', result?.text ?? ''], users);
      const isIgnored = !!base && !!result && !listed.includes(file.path);
      const parts = split(draft, file, role, base, result);
      const holdsTests = role !== 'config' && !!parts.testText && !isTestData(file.path);
      return {
        ...file,
        role,
        isIgnored,
        ...(await buildOf(file.path, project)),
        importers: result ? undefined : await importersOf(file.path, results, project),
        addedTests: holdsTests ? await addedTests(file.path, base, result) : [],
        widened: base && result && parts.mustLoad ? await widenedFunctions(file.path, base.text, result.text) : [],
        functions: result && parts.mustLoad ? await functionsAround(parts.fixLines, file.path, result) : [],
        ...parts,
      };
    }),
  );
  const paths = files.map(({ path }) => path);
  return { files, tree: digestWithout(hashes, []), rest: digestWithout(hashes, paths) };
}

async function functionsAround(lines: { line: number }[], path: string, { text }: TextFile): Promise<string[]> {
  return (await outline(path, text))
    .filter(({ startLine, endLine }) => lines.some(({ line }) => startLine <= line && line <= endLine))
    .map(({ name }) => name.split('.').at(-1)!);
}

/** Make's recipes, and the scripts that test or that a command names. */
const testScriptsIn = (manifest: string, commands: string[]): string =>
  [...manifest.matchAll(/^\t.*|"([\w:-]+)": *"(?:[^"\\]|\\.)*"/gm)]
    .filter(([, name]) => !name || /test|check/.test(name) || commands.some((each) => each.endsWith(` run ${name}`)))
    .map(([script]) => script)
    .join(' ');

interface Line {
  /** From 0, in the version that has it. */
  at: number;
  text: string;
  raw: string;
  isTest: boolean;
}

type Hunk = Omit<Splice, 'lines'> & Record<'gone' | 'come', Line[]>;

/** A file's edits, with each line told to be the tests' or the fix's. */
function hunksOf(draft: Draft, path: string, role: FileRole, base?: TextFile, result?: TextFile): Hunk[] {
  const marked = draft.entries
    .find((entry) => entry.path === path)
    ?.reasons.flatMap(({ test, text }) => (test ? text : []))
    .join('\n');
  const inline = base && result && isCode(path) ? inlineTestLines(base.lines, result.lines) : [];
  const [old, fresh] = [base, result].map((file, side) =>
    (file?.rawLines ?? []).map((raw, at) => ({ at, raw, text: file!.lines[at]!, isTest: !!inline[side]?.has(at) })),
  ) as [Line[], Line[]];
  // A brace that closes a test is not the one that closed the code.
  const tagged = (lines: Line[]): string[] => lines.map(({ isTest, raw }) => `${isTest} ${raw}`);
  return differences(tagged(old), tagged(fresh)).map(({ start, removed, resultStart, added }) => {
    const [gone, come] = [old.slice(start, start + removed), fresh.slice(resultStart, resultStart + added)];
    const written = [...gone, ...come].filter(({ text }) => text.trim());
    const isAllTests =
      role !== 'code' ||
      (written.length > 0 && written.every(({ isTest }) => isTest)) ||
      (!!marked && added > 0 && come.every(({ text }) => marked.includes(text.trim())));
    if (isAllTests) for (const line of [...gone, ...come]) line.isTest = true;
    return { start, removed, gone, come };
  });
}

/** A hunk that makes only its edits to tests, or only the others. */
function partOf({ gone, come, ...place }: Hunk, isTest: boolean): Splice {
  const [kept, made] = [gone.filter((line) => line.isTest !== isTest), come.filter((line) => line.isTest === isTest)];
  const lines = come[0]?.isTest === isTest ? [...made, ...kept] : [...kept, ...made];
  return { ...place, lines: lines.map(({ raw }) => raw) };
}

function split(
  draft: Draft,
  file: FileVersions,
  role: FileRole,
  base: TextFile | undefined,
  result: TextFile | undefined,
): Omit<
  ChangedFile,
  keyof FileVersions | 'role' | 'isIgnored' | 'isBuilt' | 'builtInto' | 'addedTests' | 'widened' | 'functions'
> {
  const hunks = hunksOf(draft, file.path, role, base, result);
  const [tests, fix] = [true, false].map((isTest) => ({
    gone: hunks.flatMap(({ gone }) => gone).filter((line) => line.isTest === isTest),
    come: hunks.flatMap(({ come }) => come).filter((line) => line.isTest === isTest),
  })) as [Pick<Hunk, 'gone' | 'come'>, Pick<Hunk, 'gone' | 'come'>];
  const [hasTests, hasFix] = [tests, fix].map(({ gone, come }) => gone.length + come.length > 0);
  const withOnly = (isTest: boolean): string | null => {
    if (!hasTests || !hasFix) return (role !== 'code' || hasTests) === isTest ? file.result : file.base;
    const parts = hunks.map((hunk) => partOf(hunk, isTest));
    return draft.log.store(base!.withRawLines(splice(base!.rawLines, parts)).bytes);
  };
  const textOf = (lines: Line[]): string => lines.map(({ text }) => text).join('\n');

  const isTypes =
    /\.d\.[cm]?ts$/.test(file.path) || (/\.[cm]?ts$/.test(file.path) && !RUNS_AT_ALL.test(result?.text ?? ''));
  const doesSomething = ![...fix.come, ...fix.gone].every(({ text }) => SAYS_NOTHING.test(text));
  return {
    testsOnly: withOnly(true),
    fixOnly: withOnly(false),
    fixLines: fix.come.map(({ at, text }) => ({ line: at + 1, text })),
    removedText: textOf(fix.gone),
    testText: textOf(tests.come),
    rewritesTests: role !== 'config' && !tests.gone.every(({ text }) => IMPORTS.test(text)),
    mustLoad:
      !!result &&
      (isCode(file.path) ||
        result.text.startsWith('#!') ||
        !NEEDS_NO_LOADING.test(file.path) ||
        IS_TEMPLATE.test(file.path)) &&
      !isTypes &&
      doesSomething,
    ...newInterface(textOf(fix.come), base?.text ?? ''),
  };
}
