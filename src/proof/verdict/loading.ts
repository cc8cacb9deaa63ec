// What of the change the checks came to: the files that they loaded, and the new tests that they ran.
import { isCode } from '../../project/fingerprint';
import { hasFailed, type Result } from '../../schemas/results';
import type { ChangedFile } from '../change/change';
import { hasTitle, idOf, resultIn, type CheckFacts, type CheckRun } from './facts';

/** As media/probes/node/unhandled.cjs names an error that no test owns, and maybe no file. */
const UNHANDLED = 'Unhandled error';

/** A test file that failed before any of its tests could start. */
export const didNotLoad = ({ results }: CheckRun, { kind, file, name, status }: Result): boolean =>
  kind === 'file' &&
  hasFailed(status) &&
  !name.startsWith(UNHANDLED) &&
  !results.some((other) => other.kind === 'test' && other.file === file);

/** Some runners also import the files that were not chosen. One of those that does not load is reported as skipped. */
const unloadedIn = (run: CheckRun): Result[] =>
  run.results.filter((result) => didNotLoad(run, result) || (result.kind === 'file' && result.status === 'skipped'));

/** What a run must be without, to show what the other tests load. Narrowing alone does not keep a runner from them. */
export const brokenTestFiles = (run: CheckRun, changed: ChangedFile[]): string[] =>
  unloadedIn(run)
    .flatMap(({ file }) => file ?? [])
    .filter((file) => isCode(file) && !changed.some(({ path, mustLoad }) => mustLoad && path === file));

/** To be read by a test file that does not load is not to be loaded. */
export const loadedBy = (checks: CheckFacts[]): string[] =>
  checks
    .filter(({ check }) => check.source !== 'gate')
    .flatMap(({ after, loading }) => [...after.filter((run) => !unloadedIn(run).length), ...(loading ? [loading] : [])])
    .flatMap(({ usage }) => usage?.read ?? []);

/** The titles of the tests that the change adds to this file, and that no runner spoke of. */
export function unrunTests({ path, addedTests }: ChangedFile, runs: CheckRun[], originals: CheckRun[]): string[] {
  const results = runs.flatMap((run) => run.results);
  const own = results.filter(({ kind, file, name }) => kind === 'test' && file === path && name !== path);
  // A script, or a runner that Fleet does not know, runs its tests unseen.
  if (!own.length && results.some(({ kind, file }) => kind === 'step' || file === path)) return [];
  // An older test of the same title does not speak for it, unless that was a todo.
  const hasRunBefore = (result: Result): boolean =>
    originals.some((run) => (resultIn(run, result)?.status ?? 'skipped') !== 'skipped');
  const fresh = (own.length ? own : results).filter((result) => !hasRunBefore(result));
  // In Python, a second function of the same name takes the place of the first.
  const timesRun = (title: string): number => new Set(fresh.filter((each) => hasTitle(each, title)).map(idOf)).size;
  return addedTests.filter((title) => timesRun(title) < addedTests.filter((each) => each === title).length);
}
