import { stripVTControlCharacters } from 'node:util';
import { failedTests } from '../../runners/failed-tests';
import { shorten } from '../../text';

const ERROR = /\b\w*(?:Error|Exception)\b(?: \[\w+\])?: .{3,40}/g;
const PLACE = /([\w-]+\.[a-z]{1,4})(?::|", line |\()(\d+)/g;
const NOT_THE_PROJECTS = /node_modules|site-packages|dist-packages|node:|lib[\\/]python|conftest/;
/** Enough of a huge log to know its errors by. */
const MAX_CHARACTERS = 200_000;

/** What tells one failure from another, on any machine and in any run. */
function marksOf(failure: string): { errors: string[]; places: string[] } {
  const text = stripVTControlCharacters(shorten(failure, MAX_CHARACTERS, 0.5));
  const own = text.split('\n').filter((line) => line.length < 1000 && !NOT_THE_PROJECTS.test(line));
  return {
    errors: [
      ...(text.match(ERROR) ?? []).map((error) => essence(error.slice(error.indexOf(': ')))),
      ...failedTests(text).map(essence),
    ],
    places: own.flatMap((line) => [...line.matchAll(PLACE)].map(([, file, number]) => `${file}:${number}`)),
  };
}

const essence = (text: string): string => text.replace(/\P{L}+/gu, '').toLowerCase();

/** Whether a run failed with nothing in common with an error that the user gave: no message, no test and no place. */
export function failsOtherwise(report: string, output: string): boolean {
  const reported = marksOf(report);
  if (!reported.errors.length) return false;
  const [seen, words] = [marksOf(output), essence(output)];
  return (
    !reported.errors.some((error) => words.includes(error)) &&
    !reported.places.some((place) => seen.places.includes(place))
  );
}

const MISSING_CODE =
  /ImportError|ModuleNotFoundError|NameError|SyntaxError|ReferenceError|has no attribute|Cannot find (module|package|name)|cannot find (symbol|function|value)|does not provide an export|is not a (function|constructor)|undefined: |undefined method/;

/** A test that fails only for want of code that the fix adds shows no bug, unless that is the error reported. */
export function lacksNewCode(report: string, output: string): boolean {
  const missing = MISSING_CODE.exec(output)?.[0];
  return !!missing && !report.includes(missing);
}
