// A new test may fail on the unfixed code only because that code is not yet written as the test expects.
import { posix } from 'node:path';
import { isCode } from '../../project/fingerprint';
import type { Result } from '../../schemas/results';
import { asPattern } from '../../text';
import type { ChangedFile } from '../change/change';
import type { Widened } from '../change/new-interface';
import type { Case, CheckRun } from './facts';
import { textOfTest, wordsIn } from './test-text';

const READS_TEXT =
  /\b(readFile(Sync)?|ReadFile|open|read_text|readString|read_to_string|include_str!|getsource)\(|go:embed/;
const READS_SIGNATURE = /\b(inspect\.signature|getfullargspec|co_varnames)\b/;
const RUNS_TEXT = /\b(eval|exec|compile|Function|runIn\w+|JSDOM|spawn\w*|subprocess)\b/;
/** A test that expects a new one fails because nothing is thrown. */
const KIND_OF_ERROR = /(Error|Exception)$|^[eE]rr[A-Z]/;
const KEY = /\w+(?=['"]? *[:=])/g;
const STRING = /(['"`])(?:\\.|(?!\1).)*\1/g;
const INNERMOST_BRACKETS = /\([^()[\]{}]*\)|\[[^()[\]{}]*\]|\{[^()[\]{}]*\}/;

/** It uses a name or a parameter that the fix adds and the user did not ask for, or it reads the fix as text. */
export function onlyMirrorsFix({ files, report }: Case, run: CheckRun, subject: Result): boolean {
  // Helpers and data may be in files of their own.
  const drawnOn = files.filter(({ path, addedTests }) => !subject.file || path === subject.file || !addedTests.length);
  const isData = ({ path }: ChangedFile): boolean => path !== subject.file && !isCode(path);
  const added = drawnOn.flatMap((file) => (isData(file) ? [] : file.testText)).join('\n');
  const results = run.results.filter(({ file }) => file === subject.file);
  const code = textOfTest(added, subject, results);
  const data = drawnOn.filter((file) => isData(file) && code.includes(posix.basename(file.path)));
  const own = [code, ...data.flatMap(({ testText }) => testText.match(KEY) ?? [])].join('\n');
  const words = wordsIn(own);
  const isUnasked = (name: string): boolean => !report.includes(name);
  return files.some(
    ({ path, mustLoad, newNames, newFields, widened, functions }) =>
      newNames.some((name) => words.has(name) && isUnasked(name) && !KIND_OF_ERROR.test(name)) ||
      newFields.some((name) => isUnasked(name) && own.includes(`.${name} = `)) ||
      widened.some((each) => each.names.every(isUnasked) && passesNewArgument(own, each)) ||
      functions.some((name) => printsFunction(own, name)) ||
      (mustLoad && isCode(path) && readsSource(own, added, path)),
  );
}

function passesNewArgument(test: string, { callee, arity, names }: Widened): boolean {
  const [, ...calls] = test.replace(STRING, '0').split(new RegExp(String.raw`(?<![\w$])${asPattern(callee)}\(`));
  const newKey = new RegExp(String.raw`[{(,]\s*(${names.map(asPattern).join('|')}) *[:=}]`);
  if (READS_SIGNATURE.test(test)) return true;
  return calls.some((call) => countArguments(call) > arity) || (calls.length > 0 && newKey.test(test));
}

/** `rest` follows a call's opening bracket. */
function countArguments(rest: string): number {
  let flat = rest;
  while (INNERMOST_BRACKETS.test(flat)) flat = flat.replace(INNERMOST_BRACKETS, '0');
  return flat
    .split(')')[0]!
    .split(',')
    .filter((argument) => argument.trim()).length;
}

/** JavaScript gives a function's source for its text. A variable of the test's may have the same name. */
function printsFunction(test: string, name: string): boolean {
  const own = String.raw`(?<![\w$])${asPattern(name)}`;
  const asText = new RegExp(
    String.raw`${own}\.toString\(\)|\b(String|toString\.call)\([\w$.]*${own}\)|\$\{[\w$.]*${own}\}`,
  );
  return asText.test(test) && !new RegExp(String.raw`${own}(\(| *=[^=])`).test(test);
}

/** A temporary file is not the source. */
function readsSource(test: string, added: string, path: string): boolean {
  const namesFile = new RegExp(
    String.raw`(?<!(from |require\(|import\()['"][^'"]*|(\btmp|[tT]emp(_|[dD]ir)).*)(?<![\w.-])${asPattern(posix.basename(path))}['"\`]|getsource|\w\.__file__|go:embed .*\.go$`,
    'm',
  );
  return namesFile.test(added) && READS_TEXT.test(test) && !RUNS_TEXT.test(added);
}
