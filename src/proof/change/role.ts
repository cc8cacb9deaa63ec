// Which files judge the code, as opposed to being judged.
import { posix } from 'node:path';
import { isCode } from '../../project/fingerprint';
import type { Project } from '../../project/project';
import { isInTestFolder, isTestFile } from '../../runners/test-files';
import { asPattern } from '../../text';
import { changesRunner, holdsSettings, isLoadedBySettings, isSettings, startsTests } from './settings';
import {
  editsExamples,
  filesDeclaringTests,
  hasDataName,
  hasHelperName,
  holdsTests,
  isBuiltOnTests,
  type Texts,
} from './test-marks';
import type { Users } from './users';

const ENTRY_POINT = /^(index|main|__init__)$/;

export type FileRole = 'code' | 'test' | 'config';

type Question = (path: string, texts: Texts, users: Users) => Promise<boolean>;

export async function roleOf(path: string, texts: Texts, users: Users): Promise<FileRole> {
  const is = (question: Question): Promise<boolean> => question(path, texts, users);
  if (posix.basename(path) === 'package.json') return changesRunner(texts) ? 'config' : 'code';
  if (await is(settings)) return 'config';
  if (users.isCheckScript(path) || (users.isRun(path) && !texts[0])) return 'test';
  if (await is(setUp)) return 'config';
  const isProgram = isCode(path) || texts.some((text) => text.startsWith('#!'));
  return (await is(isProgram ? testCode : testData)) ? 'test' : 'code';
}

const settings: Question = async (path, [old], { isRun, project }) =>
  isSettings(path) || holdsSettings(path, old) || startsTests(path, isRun, project);

/** Only settings load it. A plugin's own may load the plugin, which is then known by its name or by its other users. */
const setUp: Question = async (path, _, users) => {
  const { name } = posix.parse(path);
  if (ENTRY_POINT.test(name) || !(await isLoadedBySettings(path, users.project))) return false;
  const { byTests, byProduct } = await users.of(path, `[/'"]${asPattern(name)}(\\.\\w+)?['"]`);
  return !byTests && !byProduct;
};

const testData: Question = async (path, texts, users) => {
  const isCompared = users.isRun(path) && /\b(diff|cmp)\b/.test(users.commands);
  if (editsExamples(texts) || isInTestFolder(path) || isCompared) return true;
  const { byTests, byProduct } = await users.of(path, asPattern(posix.basename(path)));
  return !byProduct && (byTests || hasDataName(path));
};

/** It holds tests, or it looks like their helper and the product makes no use of it. */
const testCode: Question = async (path, texts, users) => {
  if (holdsTests(path, texts) || (await users.isTestModule(path))) return true;
  if (isInTestFolder(path) && !(await isInSpecPackage(path, users.project)))
    return !(await users.isImportedByProduct(path, true));
  const looksLikeHelper = hasHelperName(path) || isBuiltOnTests(texts[0]);
  return (
    looksLikeHelper &&
    !(await users.hasOwnTest(path)) &&
    !(await users.isEntryPoint(path)) &&
    !(await users.isImportedByProduct(path, false))
  );
};

/** A folder named `spec` that holds no test is about some other specification. */
async function isInSpecPackage(path: string, project: Project): Promise<boolean> {
  const [, above = '', name, below = ''] = /^(.*\/)?(specs?\/)(.*)/.exec(path) ?? [];
  if (!name || isTestFile(above + below)) return false;
  const declaring = await filesDeclaringTests(project);
  return !declaring.some((file) => file.startsWith(above + name));
}
