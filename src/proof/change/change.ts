import * as z from 'zod';
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Draft } from '../../draft/draft';
import { differences, splice, type Splice } from '../../draft/hunks';
import { digestWithout, isCode } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import type { TextFile } from '../../project/text-file';
import { roleOf, type FileRole } from './harness';
import { hashProject } from './standing';
import { fileVersionsSchema, load, type FileVersions } from './versions';

/** Where tests begin in a file that holds code too. */
const INLINE_TESTS = /^\s*(#\[cfg\(test\)\]|#\[(\w+::)?test\]|if \(import\.meta\.vitest\))/;
const SAYS_NOTHING = /^\s*($|\/\/|\/\*|\*( |\/|$)|#( |$))/;
const IMPORTS = /^\s*(import|from|use|using)\b|\brequire\(|^[\w\s,:*$]*$/;
const BUILD_OUTPUT = ['dist/', 'build/', 'lib/', 'out/'];
const RUNS_AT_ALL = /\b(function|const|let|var|class|enum|default)\b/;

const changedFileSchema = fileVersionsSchema.extend({
  role: z.enum(['code', 'test', 'config']),
  /** The blobs with only the edits that are tests, and with only the others. */
  testsOnly: z.string().nullable(),
  fixOnly: z.string().nullable(),
  /** The lines, from 1, that the fix adds, and the text that the tests add. */
  fixLines: z.array(z.object({ line: z.number(), text: z.string() })),
  testText: z.string(),
  /** It takes lines out of existing tests. */
  rewritesTests: z.boolean(),
  /** The fix changes code that does something, so a check has to load it. */
  mustLoad: z.boolean(),
  isIgnored: z.boolean(),
  /** Its package has build output that git ignores. */
  isBuilt: z.boolean(),
  /** What the fix makes public. A test that uses one of these fails on the unfixed code whatever the bug is. */
  newNames: z.array(z.string()),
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
export const SIDES = { original: 'base', before: 'testsOnly', fixOnly: 'fixOnly', after: 'result' } as const;
export type Side = keyof typeof SIDES;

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
      testScriptsIn((await project.read(path).catch(() => undefined))?.text ?? ''),
    ),
  );
  const files = await Promise.all(
    versions.map(async (file) => {
      const [base, result] = [load(draft.log, file, 'base'), load(draft.log, file, 'result')];
      const role = await roleOf(
        file.path,
        [base?.text ?? '', result?.text ?? ''],
        [...commands, ...scripts].join(' '),
        project,
      );
      const isIgnored = !!base && !!result && !listed.includes(file.path);
      return {
        ...file,
        role,
        isIgnored,
        isBuilt: hasIgnoredBuild(file.path, project, listed),
        ...split(draft, file, role, base, result),
      };
    }),
  );
  const paths = files.map(({ path }) => path);
  return { files, tree: digestWithout(hashes, []), rest: digestWithout(hashes, paths) };
}

function hasIgnoredBuild(path: string, project: Project, listed: string[]): boolean {
  const manifests = listed.filter((file) => posix.basename(file) === 'package.json');
  const folder = manifests
    .map((file) => file.slice(0, -'package.json'.length))
    .filter((each) => path.startsWith(each))
    .sort()
    .at(-1);
  const isIgnoredOutput = (name: string): boolean =>
    existsSync(project.absolute(folder + name)) && !listed.some((file) => file.startsWith(folder + name));
  return folder !== undefined && BUILD_OUTPUT.some(isIgnoredOutput);
}

const testScriptsIn = (manifest: string): string =>
  manifest.match(/^\t.*|"[\w:-]*(test|check)[\w:-]*": *".*/gm)?.join(' ') ?? '';

function split(
  draft: Draft,
  file: FileVersions,
  role: FileRole,
  base: TextFile | undefined,
  result: TextFile | undefined,
): Omit<ChangedFile, keyof FileVersions | 'role' | 'isIgnored' | 'isBuilt'> {
  const [old, fresh] = [base?.lines ?? [], result?.lines ?? []];
  const marked = draft.entries
    .find(({ path }) => path === file.path)
    ?.reasons.flatMap(({ test, text }) => (test ? text : []))
    .join('\n');
  const [oldStart, freshStart] = [old, fresh].map(
    (lines) => (base && result ? lines.findIndex((line) => INLINE_TESTS.test(line)) : -1) >>> 0,
  );
  const hunks = differences(base?.rawLines ?? [], result?.rawLines ?? []).map((hunk) => {
    const come = fresh.slice(hunk.resultStart, hunk.resultStart + hunk.added);
    const first =
      hunk.resultStart +
      Math.max(
        0,
        come.findIndex((line) => line.trim()),
      );
    const isInline = hunk.start >= oldStart! || first >= freshStart!;
    const isMarked = !!marked && hunk.added > 0 && come.every((line) => marked.includes(line.trim()));
    const lines = result?.rawLines.slice(hunk.resultStart, hunk.resultStart + hunk.added) ?? [];
    return {
      ...hunk,
      lines,
      come,
      gone: old.slice(hunk.start, hunk.start + hunk.removed),
      isTest: role !== 'code' || isInline || isMarked,
    };
  });
  const [tests, fix] = [hunks.filter(({ isTest }) => isTest), hunks.filter(({ isTest }) => !isTest)];
  const isAllTests = role !== 'code' || (tests.length > 0 && !fix.length);
  const withOnly = (some: Splice[]): string => draft.log.store(base!.withRawLines(splice(base!.rawLines, some)).bytes);
  const [testsOnly, fixOnly] =
    tests.length && fix.length
      ? [withOnly(tests), withOnly(fix)]
      : isAllTests
        ? [file.result, file.base]
        : [file.base, file.result];

  const isTypes =
    /\.d\.[cm]?ts$/.test(file.path) || (/\.[cm]?ts$/.test(file.path) && !RUNS_AT_ALL.test(result?.text ?? ''));
  const doesSomething = fix.some(({ come, gone }) => ![...come, ...gone].every((line) => SAYS_NOTHING.test(line)));
  return {
    testsOnly,
    fixOnly,
    fixLines: fix.flatMap(({ come, resultStart }) => come.map((text, at) => ({ line: resultStart + at + 1, text }))),
    testText: tests.flatMap(({ come }) => come).join('\n'),
    rewritesTests: role !== 'config' && tests.some(({ gone }) => !gone.every((line) => IMPORTS.test(line))),
    mustLoad: !!result && isCode(file.path) && !isTypes && doesSomething,
    newNames: publicNames(fix.flatMap(({ come }) => come).join('\n')).filter(
      (name) => !publicNames(base?.text ?? '').includes(name),
    ),
  };
}

const PUBLIC_NAME =
  /\bexports\.([\w$]+) *=|^export (?:async )?(?:function\*?|const|let|var|class) +([\w$]+)|^(?:(?:async )?def|class|func|pub \w+) +(\w+)|^([A-Za-z]\w*) *= /gm;
const EXPORT_LIST = /(?:\bmodule\.exports *= *|^export *)\{([^}]*)\}/gm;

function publicNames(code: string): string[] {
  const listed = [...code.matchAll(EXPORT_LIST)].flatMap(
    ([, list]) => list!.match(/(?<=(?:^|,|\bas)\s*)[\w$]+(?=\s*(?:[,:(]|$))/g) ?? [],
  );
  return [...listed, ...[...code.matchAll(PUBLIC_NAME)].map((match) => match.slice(1).join(''))];
}
