import { posix } from 'node:path';
import { differences } from '../../draft/hunks';
import { outline } from '../../evidence/code/outline';
import { searchFiles } from '../../evidence/code/search';
import { holds } from '../../evidence/code/source';
import { queryOf } from '../../evidence/code/terms';
import { isCode } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import { isTestFile, stemOf } from '../../runners/test-files';
import type { RunLog } from '../../runs/log';
import { shorten } from '../../text';
import { filesDeclaringTests, isTestData } from '../change/test-marks';
import { load, type FileVersions } from '../change/versions';

const MOST_FILES = 3;
const MOST_NAMES = 8;
const MOST_CHARACTERS = 2000;

/** The few test files that are likeliest to reach these changes: named after them, naming what they change, or
 * using the words of the report. */
export async function relatedTests(log: RunLog, project: Project, changed: FileVersions[]): Promise<string[]> {
  const data = changed.map(({ path }) => path).filter(isTestData);
  const code = changed.filter(({ path }) => isCode(path) && !isTestData(path));
  const tests = await testsOf(project);
  const stems = code.map(({ path }) => stemOf(path));
  // A test finds its data by the file's name, or by walking one of the folders above it.
  const dataNames = data.flatMap((path) => path.split('/').slice(1).reverse());
  const functions = (await Promise.all(code.map((file) => changedFunctions(log, file)))).flat();

  const scores = new Map(tests.map((path) => [path, 0]));
  const credit = (paths: string[], weight: number): void => {
    // What many tests have in common says little about any of them.
    for (const path of paths) scores.set(path, scores.get(path)! + weight / Math.sqrt(paths.length));
  };
  for (const stem of [...stems, ...dataNames])
    credit(
      tests.filter((path) => stemOf(path) === stem),
      3,
    );
  for (const { path } of code)
    credit(
      tests.filter((test) => posix.dirname(test) === posix.dirname(path)),
      1,
    );
  await Promise.all(
    [...new Set([...dataNames, ...stems, ...functions])].slice(0, MOST_NAMES).map(async (name) => {
      const naming = await project.find([
        '--files-with-matches',
        '--word-regexp',
        '--fixed-strings',
        `--regexp=${name}`,
      ]);
      credit(
        naming.filter((path) => scores.has(path)),
        1,
      );
    }),
  );
  const worded = code.length ? await usingWordsOf(log.state.task.problem, project, (path) => scores.has(path)) : [];
  for (const [place, path] of worded.slice(0, MOST_FILES).entries()) credit([path], 2 / (1 + place));
  const inline = code
    .filter((file) => /#\[(cfg\(test\)|test)\]/.test(load(log, file, 'result')?.text ?? ''))
    .map(({ path }) => path);
  const ranked = [...scores]
    .filter(([, score]) => score > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([path]) => path);
  return [...new Set([...inline, ...ranked])].slice(0, MOST_FILES);
}

/** Without the helpers and the programs that live among them. */
async function testsOf(project: Project): Promise<string[]> {
  const all = (await project.files()).filter((path) => isCode(path) && isTestFile(path) && !isTestData(path));
  const declaring = new Set(await filesDeclaringTests(project));
  return all.filter((path) => declaring.has(path) || isTestFile(posix.basename(path)));
}

const usingWordsOf = (report: string, project: Project, isTest: (path: string) => boolean): Promise<string[]> =>
  searchFiles(
    { project, signal: new AbortController().signal },
    queryOf([{ text: shorten(report, MOST_CHARACTERS), weight: 1 }]),
    isTest,
  );

async function changedFunctions(log: RunLog, file: FileVersions): Promise<string[]> {
  const [base, result] = [load(log, file, 'base'), load(log, file, 'result')];
  if (!result) return [];
  const lines = differences(base?.rawLines ?? [], result.rawLines).map(({ resultStart }) => resultStart + 1);
  const definitions = await outline(file.path, result.text);
  return definitions
    .filter((definition) => lines.some((line) => holds(definition, line)))
    .flatMap(({ name }) => /[\w$]{3,}$/.exec(name) ?? []);
}
