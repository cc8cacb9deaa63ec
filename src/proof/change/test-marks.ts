// What a file's own name and text say of whether it is the tests'.
import { posix } from 'node:path';
import { isCode } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import { isTestFile } from '../../runners/test-files';
import { GO_TEST } from './added-tests';
import { inlineTestLines } from './inline-tests';

/** A file without the change and with it. */
export type Texts = [string, string];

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
const DATA_FOLDER =
  /(^|\/)_*(data|test_?data|fixtures?|cases|functional|resources|snapshots|expected|golden|regrtest_data)_*\//;

/** What tests read, as opposed to what a runner runs. It may well be code. */
export const isTestData = (path: string): boolean =>
  isTestFile(path) && (!isCode(path) || (DATA_FOLDER.test(path) && !isTestFile(posix.basename(path))));

export const filesDeclaringTests = (project: Project): Promise<string[]> =>
  project.find(['--files-with-matches', `--regexp=${DECLARES_TEST.source}`]);

export const hasHelperName = (path: string): boolean =>
  [EXPECTED_DATA, HELPER, TEST_SETTINGS].some((mark) => mark.test(path));

export const hasDataName = (path: string): boolean => EXPECTED_DATA.test(path) || TEST_SETTINGS.test(path);

/** It holds tests, or the change is to what it asserts. */
export const holdsTests = (path: string, texts: Texts): boolean =>
  path.endsWith('_test.go') ||
  (isTestFile(path) && texts.some((text) => DECLARES_TEST.test(text))) ||
  (!texts[0] && GO_TEST.test(texts[1])) ||
  editsAssertion(texts);

export const editsExamples = ([old, fresh]: Texts): boolean => examplesIn(old) !== examplesIn(fresh);

/** Python runs these from a README or a manual too. */
const examplesIn = (prose: string): string => prose.match(/^\s*>>> .*(\r?\n.*\S.*)*/gm)?.join() ?? '';

/** Python functions that assert and give nothing back. */
const onlyAsserts = (text: string): boolean =>
  /^ +assert /m.test(text) && !/^class |\b(return|yield|raise)\b/m.test(text);

/** It asserts or uses a test library, and holds no test of its own. */
export const isBuiltOnTests = (text: string): boolean =>
  (ASSERTION.test(text) || IMPORTS_RUNNER.test(text) || onlyAsserts(text)) &&
  !inlineTestLines(text.split('\n'), [])[0]!.size;

/** Tests inside a source file do not count: they are told from its code line by line. */
function editsAssertion(texts: Texts): boolean {
  const [old, fresh] = texts.map((text) => text.split(/\r?\n/)) as [string[], string[]];
  const [kept, [inline]] = [new Set(fresh), inlineTestLines(old, fresh)];
  return old.some((line, at) => ASSERTION.test(line) && !kept.has(line) && !inline?.has(at));
}
