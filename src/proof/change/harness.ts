// Which files judge the code, as opposed to being judged.
import * as z from 'zod';
import { posix } from 'node:path';
import { isCode } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import { locate } from '../../project/roots';
import { foldersAbove, parseManifest } from '../../runners/folders';
import { isTestFile, isInTestFolder, stemOf } from '../../runners/test-files';
import { asPattern } from '../../text';
import { GO_TEST } from './added-tests';
import { inlineTestLines } from './inline-tests';
import { changesRunner, holdsSettings, isLoadedBySettings, isSettings, startsTests } from './settings';

const DECLARES_TEST =
  /\b(test|it|describe|suite|specify|context)(\.\w+)*(\(| ['"])|\bdef test|\bfunc (Test|Example|Fuzz)|#\[(\w+::)?test|@\w*Test|\[(Fact|Theory|Test)|function test|\bassert|\bexpect\(/;
const EXPECTED_DATA =
  /(^|[/._-])(goldens?|snap|snapshots?|expected|fixtures?|approved|want|cases|test[-_]?(utils?|helpers?)|testing)([/._-]|$)/i;
/** What stands in for the product or sets it up, outside the folders where products keep helpers of their own. */
const HELPER =
  /(^|[/._-])(mocks?|fakes?|stubs?|matchers?|harness)([/._-]|$)|^(support|helpers?|factories|testlib|qa|e2e)([/._-]|$)/i;
const TEST_SETTINGS = /(settings|config|env)\w*[/._-]tests?\.\w+$|\btest[._-](settings|config|env)/i;
const IMPORTS_RUNNER =
  /(from |require\()['"](node:test|vitest|chai|sinon|@jest\/globals)['"]|^(import|from) (pytest|unittest)\b|^(import |\t)"testing"|^expect\.extend\(/m;
/** As tests write them. A bare `assert` is as often the product's own. */
const ASSERTION =
  /\bassert['")]*\.\w*([eE]qual|throws|match)\w*\(|\bexpect\(.*\)\.(to|not)|\bassert[A-Z]\w+\(|\bassert_(eq|ne)!|\bassert_(allclose|\w*equal)\(/;
const ENTRY_POINT = /^(index|main|__init__)$/;
const CHECK_SCRIPT = /check|repro|verify|test|spec|bench|smoke|sanity|e2e|acceptance|regress/i;

const DATA_FOLDER =
  /(^|\/)_*(data|test_?data|fixtures?|cases|functional|resources|snapshots|expected|golden|regrtest_data)_*\//;

/** What tests read, as opposed to what a runner runs. It may well be code. */
export const isTestData = (path: string): boolean =>
  isTestFile(path) && (!isCode(path) || (DATA_FOLDER.test(path) && !isTestFile(posix.basename(path))));

export const hasHelperName = (path: string): boolean =>
  [EXPECTED_DATA, HELPER, TEST_SETTINGS].some((mark) => mark.test(path));

export type FileRole = 'code' | 'test' | 'config';

/** `texts` are the file without the change and with it. `commands` is the text of all that runs checks. */
export async function roleOf(
  path: string,
  texts: [string, string],
  commands: string,
  project: Project,
): Promise<FileRole> {
  const { base, name, dir } = posix.parse(path);
  if (base === 'package.json') return changesRunner(texts) ? 'config' : 'code';
  if (isSettings(path) || holdsSettings(path, texts[0])) return 'config';
  // A program that a check runs may well hold the bug, unless it is new or its name says that it is the check.
  const words = new Set(commands.split(/[\s/\\"',]+/));
  const isRun = (file: string): boolean => words.has(posix.basename(file));
  const isCheckScript = (file: string): boolean => isRun(file) && CHECK_SCRIPT.test(posix.basename(file));
  if (await startsTests(path, isRun, project)) return 'config';
  if (isCheckScript(path) || (isRun(path) && !texts[0])) return 'test';

  const usersOf = async (pattern: string): Promise<{ byTests: boolean; byProduct: boolean }> => {
    const users = (await project.find(['--files-with-matches', `--regexp=${pattern}`])).filter(
      (file) => file !== path && isCode(file) && !isSettings(file),
    );
    const others = users.filter((file) => !isTestFile(file) && !isCheckScript(file));
    // A set-up file is no more the product than a test is.
    const isSetUp = others.length === 1 && (await isLoadedBySettings(others[0]!, project));
    return { byTests: isSetUp || users.length > others.length, byProduct: !isSetUp && others.length > 0 };
  };
  // A plugin's own settings may load the plugin, which is then known by its name or by its other users.
  if (!ENTRY_POINT.test(name) && (await isLoadedBySettings(path, project))) {
    const { byTests, byProduct } = await usersOf(`[/'"]${asPattern(name)}(\\.\\w+)?['"]`);
    if (!byTests && !byProduct) return 'config';
  }
  if (!isCode(path) && !texts.some((text) => text.startsWith('#!'))) {
    if (examplesIn(texts[0]) !== examplesIn(texts[1])) return 'test';
    if (isInTestFolder(path) || (isRun(path) && /\b(diff|cmp)\b/.test(commands))) return 'test';
    const { byTests, byProduct } = await usersOf(asPattern(base));
    return !byProduct && (byTests || EXPECTED_DATA.test(path) || TEST_SETTINGS.test(path)) ? 'test' : 'code';
  }
  if (path.endsWith('_test.go')) return 'test';
  if (isTestFile(path) && texts.some((text) => DECLARES_TEST.test(text))) return 'test';
  if (editsAssertion(texts) || (!texts[0] && GO_TEST.test(texts[1]))) return 'test';
  const isTested = (file: string): boolean => file !== path && isTestFile(file) && stemOf(file) === stemOf(path);
  const isAmongTests = isInTestFolder(path) && !(await isInSpecPackage(path, project));
  if (!isAmongTests && (await project.files()).some(isTested)) return 'code';
  const mayBeHelper = isAmongTests || hasHelperName(path) || isBuiltOnTests(texts[0]);
  if (!mayBeHelper || (!isAmongTests && (await isEntryPoint(path, project)))) return 'code';
  // A helper of the tests, unless the product imports it.
  const imported = isAmongTests ? `${asPattern(posix.basename(dir))}[./]${asPattern(name)}` : asPattern(name);
  const imports =
    path.endsWith('.go') && dir
      ? `"[^"]+/${asPattern(posix.basename(dir))}"`
      : `\\b(import|from|require|use|include)\\b.*\\b${imported}\\b`;
  return (await usersOf(imports)).byProduct ? 'code' : 'test';
}

const entryPointsSchema = z
  .object({ main: z.unknown(), module: z.unknown(), bin: z.unknown(), exports: z.unknown() })
  .partial();

/** A package may itself be a mock or a fake. Its manifest then names the file, or the build of it. */
async function isEntryPoint(path: string, project: Project): Promise<boolean> {
  const { root, within } = locate(project.roots, path)!;
  const named = new RegExp(`["/]${asPattern(posix.parse(path).name)}[."]`);
  for (const folder of await foldersAbove(project, root, within)) {
    const entries = parseManifest(await folder.text('package.json'), JSON.parse, entryPointsSchema);
    if (entries) return named.test(JSON.stringify(Object.values(entries)));
  }
  return false;
}

/** A folder named `spec` that holds no test is about some other specification. */
async function isInSpecPackage(path: string, project: Project): Promise<boolean> {
  const [, above = '', name, below = ''] = /^(.*\/)?(specs?\/)(.*)/.exec(path) ?? [];
  if (!name || isTestFile(above + below)) return false;
  const declaring = await project.find(['--files-with-matches', `--regexp=${DECLARES_TEST.source}`]);
  return !declaring.some((file) => file.startsWith(above + name));
}

/** Python runs these from a README or a manual too. */
const examplesIn = (prose: string): string => prose.match(/^\s*>>> .*(\r?\n.*\S.*)*/gm)?.join() ?? '';

/** Python functions that assert and give nothing back. */
const onlyAsserts = (text: string): boolean =>
  /^ +assert /m.test(text) && !/^class |\b(return|yield|raise)\b/m.test(text);

/** It asserts or uses a test library, and holds no test of its own. */
const isBuiltOnTests = (text: string): boolean =>
  (ASSERTION.test(text) || IMPORTS_RUNNER.test(text) || onlyAsserts(text)) &&
  !inlineTestLines(text.split('\n'), [])[0]!.size;

/** Tests inside a source file do not count: they are told from its code line by line. */
function editsAssertion(texts: [string, string]): boolean {
  const [old, fresh] = texts.map((text) => text.split(/\r?\n/)) as [string[], string[]];
  const [kept, [inline]] = [new Set(fresh), inlineTestLines(old, fresh)];
  return old.some((line, at) => ASSERTION.test(line) && !kept.has(line) && !inline?.has(at));
}
