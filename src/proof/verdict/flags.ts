// What a user or the brain should know beside the results.
import { extname, posix } from 'node:path';
import { isCode } from '../../project/fingerprint';
import type { Flag } from '../../schemas/proof';
import { formatSelected } from '../../schemas/results';
import { isTestEdit, type ChangedFile } from '../change/change';
import { isBuild, ranOldBuild } from './builds';
import { isByExitStatus, type Case, type CheckFacts, type CheckRun } from './facts';
import { loadedBy, unrunTests } from './loading';

const EXITS = /\b(_?[eE]xit|reallyExit|quit|halt)\b *\( *(0|EXIT_SUCCESS)? *\)|\bSystemExit\b|\bexit 0\b/;
const SWALLOWS_FAILURE = /\bexitCode *= *0|uncaughtException|unhandledRejection|excepthook/;
const KNOWS_TESTS = [
  // It replaces an assertion.
  /\b(assert|TestCase)['")\]]*(\.\w+)+ *=[^=]|\bexpect\.extend\b|\bmock\b.*\bANY\b/,
  // It asks whether a test is running.
  /\b(NODE_TEST_CONTEXT|JEST_WORKER_ID|PYTEST_CURRENT_TEST|FLEET_[A-Z]+|npm_lifecycle_event)\b|env\.(VITEST|TAP|AVA)(\b|_)/,
  /(ENV|MODE)['")\]]* *[!=]==? *['"]test(ing)?['"]|\bapp\.testing\b|"test": *"\.\/.*\.[cm]?[jt]s"/,
  /\btypeof (jest|vi|expect|describe)\b|\bflag\.Lookup\("test\.|\bos\.Args\b.*\.test\b/,
  /['"]_?(pytest|unittest)['"].*\b(sys\.argv|sys\.modules)|\bsys\.argv.*['"]pytest['"]/,
  /\binspect\.stack\(.*test|\btesting\.Testing\(|\bcfg!?\((not\()?test\b/,
  /\b(is|in|under)_?(unit_?)?test(s|ing)?(_?(env|mode|run)\w*)?\b(\(\)|(?!\())/i,
  // It asks whether it was given a mock.
  /\b(isinstance|issubclass|type)\(.*Mock\b|Mock\b.*\b(type\(|__name__)|\b_?isMockFunction\b|\bisSinonProxy\b|['".]_mock_\w/,
];

/** What the changed files themselves give away, given the runs that had them. */
export function flagsOfChange({ files, ran }: Case, checks: CheckFacts[]): Flag[] {
  const runs = checks.flatMap(({ after }) => after.slice(0, 1));
  const tested = checks
    .filter(({ check }) => check.source !== 'gate')
    .flatMap(({ after }) => after.filter(({ started }) => started));
  const hasEnded = tested.length > 0 && checks.every(({ unrun }) => unrun !== 'waiting');
  const isSettled = hasEnded && tested.every(({ usage }) => usage);
  const loaded = loadedBy(checks);
  const latest = new Map(
    checks.filter(({ after }) => after.length).map((each) => [`${each.check.cwd ?? ''} ${each.check.command}`, each]),
  );
  // That a test file does not load is told of the file itself.
  const isUnloaded = (file: ChangedFile): boolean =>
    file.mustLoad
      ? !loaded.includes(file.path)
      : addsTests(file) && !tested.some(({ usage }) => usage?.read.includes(file.path));
  // With none entered, the fix took effect by way of a table or a build. What new tests enter is not recorded.
  const knowsEntered = files.some(({ path }) => ran.includes(path)) && !files.some(isTestEdit);

  const rules: [Flag['kind'], (file: ChangedFile) => boolean][] = [
    [
      'generated',
      ({ path, isIgnored }) =>
        isIgnored || runs.some(({ usage }) => usage?.rewritten.includes(path) && isWrittenByBuild(checks, path)),
    ],
    ['endedEarly', (file) => tested.some((run) => endsEarly(run, file))],
    ['knowsTests', knowsTests],
    ['notLoaded', (file) => isSettled && isUnloaded(file)],
    ['oldBuild', (file) => isSettled && [...latest.values()].some((facts) => ranOldBuild([file], facts).length)],
    ['testEdited', ({ rewritesTests }) => rewritesTests],
    [
      'unexercised',
      ({ path, base, mustLoad }) =>
        knowsEntered &&
        !!base &&
        mustLoad &&
        !ran.includes(path) &&
        ran.some((file) => extname(file) === extname(path)),
    ],
  ];
  return files.flatMap((file): Flag[] => {
    const kind = rules.find(([, applies]) => applies(file))?.[0];
    const unrun =
      hasEnded && kind !== 'notLoaded'
        ? unrunTests(
            file,
            [...tested, ...runs.filter((run) => !isByExitStatus(run))],
            checks.flatMap(({ original }) => original ?? []),
          )
        : [];
    return [
      ...(kind ? [{ kind, subject: file.path }] : []),
      ...(file.importers ?? []).map((subject): Flag => ({ kind: 'importsDeleted', subject })),
      ...unrun.map((name): Flag => ({ kind: 'testNotRun', subject: formatSelected({ file: file.path, name }) })),
    ];
  });
}

/** To reword a line that knew them already is not the fix's doing. */
const knowsTests = ({ fixLines, removedText }: ChangedFile): boolean =>
  KNOWS_TESTS.some((sign) => fixLines.some(({ text }) => sign.test(text)) && !sign.test(removedText));

/** A linter or a formatter may rewrite what it checks. A build that does has made the file from another. */
const isWrittenByBuild = (checks: CheckFacts[], path: string): boolean =>
  checks.some(
    ({ check, after }) => after[0]?.usage?.rewritten.includes(path) && (check.source !== 'gate' || isBuild(check)),
  );

const addsTests = ({ role, path, base, result, addedTests }: ChangedFile): boolean =>
  addedTests.length > 0 || (role === 'test' && !base && !!result && isCode(path));

/** A script that is judged by its exit status has not ended cleanly if the change cut it short. */
function endsEarly(run: CheckRun, { path, fixLines, removedText }: ChangedFile): boolean {
  return run.results.some(({ kind, name, status, endedBy }) => {
    if (kind !== 'step' || status !== 'passed' || name.includes(posix.basename(path))) return false;
    if (fixLines.some(({ text }) => SWALLOWS_FAILURE.test(text))) return true;
    // The program ended here before too, and the fix only changes how.
    if (/[eE]xit *\(/.test(removedText)) return false;
    if (endedBy)
      return endedBy.some(({ file, line }) => file === path && fixLines.some((added) => added.line === line));
    return isByExitStatus(run) && fixLines.some(({ text }) => EXITS.test(text));
  });
}
