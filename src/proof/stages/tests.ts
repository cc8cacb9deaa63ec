import { posix } from 'node:path';
import { isCode } from '../../project/fingerprint';
import { readObservation } from '../../round/commands';
import { pathsIn, selectionIn } from '../../runners/command-line';
import { hasFailed, type Selected } from '../../schemas/results';
import { isTestEdit } from '../change/change';
import { isTestData } from '../change/test-marks';
import { hasTitle } from '../verdict/facts';
import { relatedTests } from './related-tests';
import { reproduction, suiteFor, sameCommand, type Stage, type PlannedCheck, type Planning } from './stage';

/** A reproducing command slower than this is narrowed at first, and run whole while the user reviews. */
const SLOW_SECONDS = 15;
const FEW_RED_FILES = 2;

/** The command that showed the problem, the tests that the change adds or touches or that the brain names, and the brain's own commands. */
export const tests: Stage = {
  isLate: false,
  async plan(planning) {
    const { state, work, files, project, isAllowed } = planning;
    const ran = reproduction(state);
    const edited = files
      .filter((file) => isTestEdit(file) && file.role !== 'config' && isCode(file.path) && !isTestData(file.path))
      .map(({ path }) => path);
    const narrowed = async (paths: string[]): Promise<PlannedCheck | undefined> => {
      const suite = await suiteFor(planning, paths[0]);
      const only = [...new Set(paths)].map((file) => ({ file }));
      // Where everyone tests from the top of a monorepo, a package's own script may long have been broken.
      const outer = suite?.cwd ? await suiteFor(planning, posix.dirname(suite.cwd)) : undefined;
      return (
        suite && { ...suite, only, otherwise: outer && !sameCommand(outer, suite) ? { ...outer, only } : undefined }
      );
    };

    const checks: PlannedCheck[] = ran ? [ran] : [];
    for (const given of work.checks) {
      const own = { ...given, source: 'brain' as const };
      // A model's command line for a runner lacks the project's flags, so it only says which tests to run.
      const typed = selectionIn(own.command)?.files ?? [];
      const paths = await Promise.all(
        typed.map((file) => project.resolve(posix.join(own.cwd ?? '', file)).catch(() => file)),
      );
      const built = paths.length && !sameCommand(own, ran) ? await narrowed(paths) : undefined;
      const isUsable = built && (isAllowed(built.command) || !isAllowed(own.command));
      checks.push(isUsable ? { ...built, failsWith: own.failsWith, otherwise: own } : own);
    }
    const covered = checks.flatMap((check) => (check.source === 'brain' ? pathsIn(check) : []));
    const named = [...edited, ...work.tests.flatMap(({ file }) => file ?? [])];
    // Without a command of the user's, these stand in for the whole suite until the hunks are open.
    const near = ran
      ? []
      : [
          ...(await relatedTests(
            planning.log,
            project,
            files.filter(({ mustLoad }) => mustLoad),
          )),
          ...redFiles(planning),
        ];
    const readers = await relatedTests(
      planning.log,
      project,
      files.filter(({ path }) => isTestData(path)),
    );
    for (const path of [...named, ...readers, ...near].filter((each) => !covered.includes(each))) {
      const check = await narrowed([path]);
      if (check) checks.push(check);
    }

    // Where its time is the problem, or its failures are many, only the whole command can tell.
    const isOfWhole = state.evidence?.evidence.sights?.some(({ kind }) => ['hang', 'profile', 'groups'].includes(kind));
    const isSlow = !isOfWhole && (state.evidence?.check?.result.seconds ?? 0) > SLOW_SECONDS;
    const failing = isSlow ? failingFiles(planning) : [];
    if (ran && isSlow && (failing.length || checks.length > 1))
      checks.splice(0, 1, ...(failing.length ? [{ ...ran, only: failing }] : []));
    return merged(checks);
  },
};

/** A few tests that are red already may be about this very bug. */
function redFiles({ state, log }: Planning): string[] {
  const results = state.baseline?.seen ? readObservation(log, state.baseline.seen).results : [];
  const files = new Set(
    results.flatMap(({ kind, file, status }) => (kind === 'test' && file && hasFailed(status) ? file : [])),
  );
  return files.size <= FEW_RED_FILES ? [...files] : [];
}

/** The files of the reported failures, where the runner named them. */
function failingFiles({ state, log }: Planning): Selected[] {
  const seen = state.evidence?.check?.seen;
  const failed = seen ? readObservation(log, seen).results.filter(({ status }) => hasFailed(status)) : [];
  const meant = failed.filter((result) => state.evidence!.evidence.meant?.some((title) => hasTitle(result, title)));
  return (meant.length ? meant : failed).flatMap(({ kind, file, name }) =>
    file ? { file } : kind === 'test' ? { name } : [],
  );
}

/** One check for each command, which runs all that any of them would. */
function merged(checks: PlannedCheck[]): PlannedCheck[] {
  return checks.flatMap((check, index) => {
    const alike = checks.filter((other) => sameCommand(other, check));
    if (checks.indexOf(alike[0]!) < index) return [];
    const only = alike.every((each) => each.only)
      ? [...new Map(alike.flatMap((each) => each.only!).map((each) => [JSON.stringify(each), each])).values()]
      : undefined;
    const otherwise = alike.find((each) => each.otherwise)?.otherwise;
    return {
      ...check,
      only,
      failsWith: alike.find((each) => each.failsWith)?.failsWith,
      otherwise: otherwise?.only ? { ...otherwise, only } : otherwise,
    };
  });
}
