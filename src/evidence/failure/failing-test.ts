import type { Project } from '../../project/project';
import { bareTitle, type FailedTest } from '../../runners/failed-tests';
import { isTestFile } from '../../runners/test-files';
import { TEST_CALL, type Definition } from '../code/outline';
import { holds, type FileLine, type Source, type Sources } from '../code/source';

interface TestDefinition extends Definition {
  title: string;
}

export interface FailingTest {
  source: Source;
  /** Where it is written. A test that a loop or a table makes may have no place of its own. */
  definition?: TestDefinition;
  /** The line at which it failed. */
  line?: number;
  /** The tests that it is a subtest of. */
  parents: TestDefinition[];
  /** The file's tests that did not fail, nearest first. */
  neighbours: TestDefinition[];
}

const TEST_FUNCTION = /(?:^|\.)([Tt]est\w*)$/;
const DATA = /\.(?:json|ya?ml|txt|md|snap)$/;
const MAX_FILES = 5;

/** Finds the first failed test in the project, by the trace's places, the report's file name, its title or its suite's. */
export async function findFailingTest(
  failed: FailedTest[],
  places: FileLine[],
  sources: Sources,
): Promise<FailingTest | undefined> {
  const [first] = failed;
  let fallback: FailingTest | undefined;
  for await (const file of likelyFiles(first, places, sources)) {
    const source = await sources.open(file);
    if (!source) continue;
    const lines = places.filter((place) => place.file === file).map(({ line }) => line);
    const found = describe(source, lines, failed);
    if (!first || found.definition?.title === bareTitle(first)) return found;
    fallback ??= found;
  }
  return fallback;
}

async function* likelyFiles(
  test: FailedTest | undefined,
  places: FileLine[],
  { project }: Sources,
): AsyncGenerator<string> {
  if (test?.file) {
    const reported = `/${test.file.replace(/\\+/g, '/').replace(/^\.\//, '')}`;
    const isMeant = (file: string): boolean => reported.endsWith(`/${file}`) || file.endsWith(reported);
    const isTraced = (file: string): number => Number(places.some((place) => place.file === file));
    const files = (await project.files())
      .filter(isMeant)
      .sort((a, b) => isTraced(b) - isTraced(a) || b.length - a.length);
    yield* files.slice(0, MAX_FILES);
    if (files.some(isTraced)) return;
  }
  const traced = [...new Set(places.map(({ file }) => file))];
  yield* traced.filter(isTestFile).slice(0, MAX_FILES);
  if (!test) return;
  const titled = await testFilesHolding(bareTitle(test), project);
  // A title that comes from a data file is written in no test.
  yield* titled.length || !test.suite ? titled : await testFilesHolding(test.suite, project);
}

async function testFilesHolding(text: string, project: Project): Promise<string[]> {
  const files = await project.find([
    '--files-with-matches',
    '--fixed-strings',
    `--regexp=${text.replaceAll('\0', '')}`,
  ]);
  // Rust keeps its tests beside the code.
  return files.filter((file) => (isTestFile(file) && !DATA.test(file)) || file.endsWith('.rs')).slice(0, MAX_FILES);
}

function describe(source: Source, tracedLines: number[], failed: FailedTest[]): FailingTest {
  const failedTitles = failed.map(bareTitle);
  const tests = source.definitions.flatMap((definition) => {
    const method = definition.name.split('.').at(-1)!;
    const title =
      TEST_CALL.exec(definition.name)?.[1]!.replace(/^['"`]|['"`]$|\\(['"`\\])/g, '$1') ??
      (failedTitles.includes(method) ? method : TEST_FUNCTION.exec(definition.name)?.[1]);
    return title && !definition.isClass ? { ...definition, title } : [];
  });
  const titled = tests.filter(({ title }) => title === failedTitles[0]);
  const traced = tracedLines.flatMap((line) => tests.findLast((test) => holds(test, line)) ?? []);
  const definition = traced.find((test) => titled.includes(test)) ?? titled[0] ?? traced[0];
  const line = tracedLines.find((candidate) => !definition || holds(definition, candidate));

  const centre = definition ?? { startLine: line ?? 1, endLine: line ?? 1 };
  const distance = (test: Definition): number =>
    Math.max(centre.startLine - test.endLine, test.startLine - centre.endLine);
  return {
    source,
    definition,
    line,
    parents: tests.filter((test) => test !== definition && holds(test, centre.startLine)),
    neighbours: tests
      .filter((test) => distance(test) > 0 && !failedTitles.includes(test.title))
      .sort((a, b) => distance(a) - distance(b)),
  };
}
