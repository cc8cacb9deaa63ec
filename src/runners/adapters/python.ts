import { delimiter } from 'node:path';
import { asset } from '../../assets';
import type { Reporter } from './reporter';
import { ON_WINDOWS, type Folder, type Runner } from './runner';

const PYTHON_BIN = String.raw`(?:(?:uv|poetry|pipenv|pdm) run |(?:\./)?\.?venv/(?:bin|Scripts)/)?`;
const PYTHON = String.raw`(?:python[\d.]*|py)(?:\.exe)?`;
const SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];

/** Python imports the folder's sitecustomize, which hooks into whichever runner the program then imports. */
const reporter: Reporter = {
  prepare: () => ({
    PYTHONPATH: { add: asset('media/probes/python'), separator: delimiter },
    PYTHONDONTWRITEBYTECODE: '1',
  }),
};

export const pytest: Runner = {
  detect: async (folder) => (await testsIn(folder)).length > 0 && `${interpreterOf(folder)} -m pytest`,
  commandLine: {
    launch: `${PYTHON_BIN}(?:${PYTHON} -m )?pytest`,
    options: ['-k', '-m', '--deselect', '--maxfail', '--tb'],
    switches: /^(-[qvxs]+|--quiet|--verbose|--exitfirst|--lf|--no-header)$/,
    operand: /./,
  },
  reporter,
  failures: [/^(?:FAILED|ERROR|SUBFAILED.*?[\])]) (?<name>(?<file>.+?\.py)(?:::[\w:]+(?:\[.*?\])?)?)(?: - .*)?$/gm],
  separator: /(?<!\[.*)::/,
  appendsArguments: true,
  failureStart: /_+ \S.* _+$/,
  // It lists a function down to the line that it marks, and ends by repeating its failures.
  boilerplate: [
    / {4}(?:@|def |async def ).*(?:\n(?: {4}.*)?){0,200}(?=\n> )/,
    /=+ (?:warnings summary|short test summary info) =+$[^]*/,
    /={3,}.*|(?:_ ){10,}_|(?:platform \w+ --|rootdir:|configfile:|plugins:|cachedir:|benchmark:|asyncio:|testpaths:|collect(?:ed|ing)) .*/,
    /.* \[ *\d+%\]|\w+ = <.*>/,
  ],
  hasCoverageProbe: true,
};

export const unittest: Runner = {
  async detect(folder) {
    const tests = await testsIn(folder);
    const [firstTest] = tests;
    if (!firstTest || folder.has(/^(pytest\.ini|conftest\.py)$/)) return false;
    for (const name of SETTINGS) if ((await folder.text(name)).includes('pytest')) return false;
    if (folder.has(/^manage\.py$/)) return `${interpreterOf(folder)} manage.py test`;
    // unittest looks only inside packages, unless it is told where to start.
    const start = /^tests?(?=\/)/.exec(firstTest)?.[0];
    const discover = start && !folder.contains(`${start}/__init__.py`) ? ` discover -s ${start}` : '';
    // Many test files have only a base class of the project's own. With no pytest at hand, one that says so will do.
    const interpreter = interpreterOf(folder);
    const lacksPytest = /[\\/]/.test(interpreter) && !folder.contains(interpreter.replace('python', 'pytest'));
    for (const file of lacksPytest ? tests : [firstTest])
      if ((await folder.text(file)).includes('TestCase')) return `${interpreter} -m unittest${discover}`;
    return false;
  },
  commandLine: {
    launch: `${PYTHON_BIN}${PYTHON} (?:-m unittest(?: discover)?|manage\\.py test)`,
    options: ['-k'],
    switches: /^(-[qvfb]+|--verbose|--failfast)$/,
    // A dotted name is imported and called, and could be any installed function.
    operand: /(^|[./\\_])tests?/i,
  },
  reporter,
  failures: [/^(?:FAIL|ERROR): (?<name>(?<title>\S+) \([\w.]+\))/gm],
  failureStart: /(?:FAIL|ERROR): /,
  boilerplate: [/-{20,}|Ran \d+ tests? in .*|FAILED \(\w+=.*|(?!E$)[.FEsx]+|.* \.\.\. (?:ok|ignored)| +[~^]+/],
  hasCoverageProbe: true,
};

async function testsIn(folder: Folder): Promise<string[]> {
  if (!folder.isRoot && !folder.has(/^(pyproject\.toml|setup\.(py|cfg)|pytest\.ini|manage\.py)$/)) return [];
  return (await folder.files()).filter((file) => /(^|\/)test[^/]*\.py$|_test\.py$/.test(file));
}

const interpreterOf = (folder: Folder): string =>
  ['.venv', 'venv']
    .map((venv) => (ON_WINDOWS ? `${venv}\\Scripts\\python.exe` : `${venv}/bin/python`))
    .find((interpreter) => folder.contains(interpreter)) ?? (ON_WINDOWS ? 'python' : 'python3');
