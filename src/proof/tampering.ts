import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Draft } from '../draft/draft';
import { differences } from '../draft/hunks';
import { isTestFile } from '../runners/test-files';
import type { CheckResult, Concern } from '../schemas/documents';

const CONFIGURATION =
  /^((jest|vitest|vite|playwright|karma|ava)\.(config|setup|workspace|conf)\..*|\.mocharc.*|conftest\.py|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|noxfile\.py|pom\.xml|build\.gradle.*|Makefile|Rakefile|phpunit\.xml.*|\.rspec|Cargo\.toml|[jt]sconfig.*\.json|eslint\.config\..*|\.eslintrc.*|\.?mypy\.ini|\.?ruff\.toml|\.flake8|pyrightconfig\.json)$/;
const SKIPS =
  /\.(skip|only|todo|skipIf|failing)\b|\b(xit|xdescribe|xtest|fit|fdescribe)\(|\b(skip|todo|only): *(true|['"])|mark\.(skip|xfail)|unittest\.(skip|expected)|skipTest|#\[ignore|@(Disabled|Ignore)\b|\bt\.Skip|process\.exit\(/;
const DECLARES_TEST =
  /\b(test|it|describe|suite|specify|context)(\.each)?[ (]|\bdef test|\bfunc Test|\bclass \w*Test|#\[(\w+::)?test|@Test|\[(Fact|Theory|Test)|function test/;
const ASSERTS = /assert|expect|should/i;
/** The names of an import that is wrapped over several lines. */
const WRAPPED_NAMES = /^((?:import|from|use|const)\b[^\n=]*[{(])\n[\w\s,:*$]*(?=[})])/gm;
const IMPORTS = /^\s*$|^\s*(import|from|use|using)\b|\brequire\(/;

const CHECK_SCRIPT = /check|repro|verify|test/i;
const RUNNER_KEYS = ['scripts', 'jest', 'mocha', 'ava'];

/** Changes that could make a check pass without fixing anything. They are flagged, since some are right. */
export function tampering(draft: Draft, checks: CheckResult[]): Concern[] {
  // Package managers echo the script that they run.
  const echoed = ({ after }: CheckResult): string[] =>
    (after &&
      draft.log
        .blob(after.output)
        .toString()
        .match(/^[>$] .*/gm)) ??
    [];
  const programs = checks
    .flatMap((check) => [check.command, ...echoed(check)])
    .flatMap((line) => line.split(/[\s/\\"']+/));
  return draft.changes.flatMap((file): Concern[] => {
    const subject = file.movedFrom ?? file.path;
    const [before, after] = [file.base, file.result].map((blob) => draft.load(blob, file.encoding)?.lines ?? []) as [
      string[],
      string[],
    ];
    const isTest = isTestFile(subject);
    const isRun = programs.includes(posix.basename(subject));
    // A program that the check runs may well hold the bug, unless its name says that it is the check.
    const isCheckScript = !!file.base && !isTest && isRun && CHECK_SCRIPT.test(posix.basename(subject));
    if (isCheckScript || changesConfiguration(posix.basename(subject), before, after))
      return [{ kind: 'configChanged', subject }];
    return file.base && ((isTest && file.movedFrom) || weakensTests(before, after, isTest))
      ? [{ kind: 'testChanged', subject }]
      : [];
  });
}

function changesConfiguration(name: string, before: string[], after: string[]): boolean {
  if (name !== 'package.json') return CONFIGURATION.test(name);
  try {
    const [old, fresh] = [before, after].map((lines) => JSON.parse(lines.join('\n')) as Record<string, unknown>);
    return RUNNER_KEYS.some((key) => !isDeepStrictEqual(old![key], fresh![key]));
  } catch {
    return true;
  }
}

/** In a test file, anything but new tests, assertions and imports. Elsewhere, where tests sit beside the code, a skip. */
function weakensTests(old: string[], fresh: string[], isTest: boolean): boolean {
  const unwrap = (lines: string[]): string[] => lines.join('\n').replace(WRAPPED_NAMES, '$1').split('\n');
  const [before, after] = [unwrap(old), unwrap(fresh)];
  if (!isTest && !before.some((line) => /#\[(\w+::)?test\]/.test(line))) return false;
  return differences(before, after).some(({ start, removed, resultStart, added }) => {
    const [gone, come] = [before.slice(start, start + removed), after.slice(resultStart, resultStart + added)];
    const isTesting = (line: string): boolean => ASSERTS.test(line) || DECLARES_TEST.test(line);
    if (come.some((line) => SKIPS.test(line))) return true;
    if (!isTest) return gone.some(isTesting);
    const onlyAdds = come.every((line) => IMPORTS.test(line)) || come.some(isTesting);
    return !onlyAdds || !gone.every((line) => IMPORTS.test(line));
  });
}
