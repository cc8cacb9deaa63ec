// Whether a failure is the reported one.
import { stripVTControlCharacters } from 'node:util';
import { launchIn } from '../../runners/command-line';
import { failedTests } from '../../runners/failed-tests';
import { isTestFile } from '../../runners/test-files';
import { MISSING_CODE } from '../../runners/messages';
import type { Check } from '../../schemas/proof';
import { hasFailed, type Result } from '../../schemas/results';
import { shorten } from '../../text';
import { resultIn, hasTitle, type CheckFacts, type CheckRun, type Case } from './facts';
import { onlyMirrorsFix } from './new-tests';

const ERROR = /\b(\w*(?:Error|Exception))\b(?: \[\w+\])?: (.{3,40})/g;
const COMPILER_CODE = /\b(E0\d{3}|TS\d{4,5})\b/g;
const PLACE = /([\w-]+\.[a-z]{1,4})(?::|", line |\()(\d+)/g;
const INNERMOST_FRAME = /^ +at (?:.* \()?(.+?):\d+:\d+\)?$/m;
const NOT_THE_PROJECTS = /node_modules|site-packages|dist-packages|node:|lib[\\/]python|conftest/;
/** Enough of a huge log to know its errors by. */
const ENDS = 100_000;

const letters = (text: string): string => text.replace(/\P{L}+/gu, '').toLowerCase();
const squeeze = (text: string): string => text.replace(/\s+/g, '').toLowerCase();

const placesIn = (text: string): string[] =>
  text
    .split('\n')
    .filter((line) => line.length < 1000 && !NOT_THE_PROJECTS.test(line))
    .flatMap((line) => [...line.matchAll(PLACE)].map(([, file, number]) => `${file}:${number}`));

/** Whether a failure has the user's error: its message, its test or its place. Undefined where they gave no error. */
export function matchesReport(report: string, failure: string): boolean | undefined {
  const given = stripVTControlCharacters(shorten(report, 2 * ENDS, 0.5));
  // A message of figures alone, such as `5 != 10`, is known by the error's type.
  const errors = [...given.matchAll(ERROR)].map(([, type, message]) =>
    letters(letters(message!).length > 3 ? message! : type!),
  );
  const marks = [...errors, ...failedTests(given).map(letters)].filter(Boolean);
  if (!marks.length) return undefined;
  const [words, places] = [letters(failure), new Set(placesIn(shorten(failure, 2 * ENDS, 0.5)))];
  if (marks.some((mark) => words.includes(mark))) return true;
  return !lacksCode(report, failure) && placesIn(given).some((place) => places.has(place));
}

/** Code that is not there shows no bug, unless that is the error reported. */
function lacksCode(report: string, failure: string): boolean {
  const missing = MISSING_CODE.exec(failure)?.[0];
  return !!missing && !report.includes(missing);
}

/** A name that the product's own code lacks, as by a typo, is a bug. One that only the test lacks is not. */
function aroseInProduct({ files }: Case, { file }: Result, failure: string): boolean {
  const thrownIn = INNERMOST_FRAME.exec(failure)?.[1];
  if (file && thrownIn && !thrownIn.endsWith(file) && !isTestFile(thrownIn)) return true;
  return placesIn(failure).some((place) =>
    files.some(
      ({ path, mustLoad, role }) => mustLoad && role === 'code' && `/${path}`.endsWith(`/${place.split(':')[0]}`),
    ),
  );
}

/** The check failed, but not with the user's error: the copy may lack what the terminal had, or the failure is another's. */
export const failedOtherwise = ({ report, isFeature }: Case, { check, original }: CheckFacts): boolean =>
  !isFeature &&
  check.source !== 'brain' &&
  !!original?.results.some(({ status, needs }) => status === 'failed' && !needs) &&
  matchesReport(report, original.output) === false;

/** A test, file or step that failed in a run on the unfixed code. */
export interface Failure {
  check: Check;
  run: CheckRun;
  /** The first run of its check, on the user's own code and tests. */
  original: CheckRun;
  subject: Result;
  /** It takes none of the change's tests to see it. */
  isOld: boolean;
  /** Its check `failedOtherwise`. */
  isOtherwise: boolean;
}

export const textOf = (run: CheckRun, subject: Result): string =>
  subject.kind === 'step' && run.results.length === 1 ? run.output : (resultIn(run, subject)?.message ?? '');

const isPredicted = ({ failsWith }: Check, failure: string): boolean =>
  !!failsWith && squeeze(failure).includes(squeeze(failsWith));

export const isNamed = ({ named }: Case, subject: Result): boolean =>
  named.some(({ file, name }) => file === subject.file && !!name && hasTitle(subject, name));

/** Of the failures that a check had from the start, those that the report fits best. */
function isMeant({ meant }: Case, original: CheckRun, subject: Result): boolean {
  const fits = (result: Result): boolean => meant.some((title) => hasTitle(result, title));
  return fits(subject) || !original.results.some((result) => hasFailed(result.status) && fits(result));
}

/** Whether something that failed on the user's own code and tests has to pass, as the user or the brain points at it. */
export function isRequired(about: Case, { check, run, original, subject, isOld, isOtherwise }: Failure): boolean {
  if (!isOld || check.source === 'gate') return false;
  if (isNamed(about, subject) || isPredicted(check, textOf(run, subject))) return true;
  if (check.source === 'brain') return subject.kind === 'step' && !launchIn(check.command);
  if (isOtherwise || !isMeant(about, original, subject)) return false;
  return (
    check.source === 'user' ||
    (subject.kind === 'test' && about.report.includes(subject.name.split(' > ').at(-1)!) && about.meant.length > 0)
  );
}

/** Where the bug is that good code does not compile or load, no test of it can start. */
const failsToLoadAsReported = (report: string, failure: string): boolean =>
  !!matchesReport(report, failure) || !!report.match(COMPILER_CODE)?.some((code) => failure.includes(code));

export function showsBug(about: Case, { check, run, original, subject, isOld, isOtherwise }: Failure): boolean {
  if (check.source === 'gate') return false;
  if (about.isFeature) return true;
  const failure = textOf(run, subject);
  const isOwnCheck = isOld && check.source !== 'brain' && !isOtherwise;
  if (isOwnCheck && isMeant(about, original, subject)) return true;
  if (lacksCode(about.report, failure) && (isOld || !aroseInProduct(about, subject, failure))) return false;
  if (!isOld)
    return (
      (subject.kind !== 'file' || failsToLoadAsReported(about.report, failure)) && !onlyMirrorsFix(about, run, subject)
    );
  return (
    isPredicted(check, failure) ||
    isNamed(about, subject) ||
    (check.source === 'brain' && !!matchesReport(about.report, failure))
  );
}
