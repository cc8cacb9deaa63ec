// Finds the commit that broke a check, in the private copy. The user's repository is only read.
import { git } from '../../project/git';
import { prefixOf } from '../../project/roots';
import { pathsIn } from '../../runners/command-line';
import { MISSING_CODE } from '../../runners/messages';
import type { CheckOutcome, RunnableCheck } from '../../runners/runnable-check';
import { isTestFile } from '../../runners/test-files';
import { succeeded } from '../../schemas/command-result';
import { hasFailed, type Result } from '../../schemas/results';
import type { SightOf } from '../../schemas/sights';
import type { Sources } from '../code/source';
import type { Good } from '../suspects/history';
import { changesBetween } from './changes';
import { filesAt } from './old-files';

const MAX_RUNS = 30;
const MAX_TESTS = 5;
const MAX_COMMITS = 50;
/** An old commit that takes this much longer than today's does not pass. */
const LONGEST = { times: 10, seconds: 10 };
const GOLDEN_SECTION = 0.382;
const DOES_NOT_BUILD =
  /\berror(?: TS\d+|\[E\d+\])|\[(?:build|setup) failed\]|\.\w+:\d+:\d+: (?:fatal )?error:|COMPILATION ERROR/;

const ERROR_TYPE = /^\w*(?:Error|Exception)(?=:| \[)/m;

type Finding = 'good' | 'bad' | 'skipped';

/** `failed` are the tests that the user means, where a runner has named any. */
export async function bisect(
  check: RunnableCheck,
  good: Good,
  { today, failed }: { today: CheckOutcome; failed: Result[] },
  sources: Sources,
): Promise<SightOf<'bisection'> | undefined> {
  const { signal, project } = sources;
  const read = async (...args: string[]): Promise<string[]> =>
    (await git(good.root.folder, args, { signal })).split('\n').filter(Boolean);
  const tests = failed.slice(0, MAX_TESTS);
  // The test or script that shows the problem may be newer than the problem.
  const prefix = prefixOf(project.roots, good.root);
  const old = new Set((await read('ls-tree', '-r', '--name-only', good.commit)).map((path) => prefix + path));
  const named = pathsIn(check);
  const isKept = (path: string): boolean => isTestFile(path) || (named.includes(path) && !old.has(path));
  const timeLimitSeconds =
    today.ending === 'timedOut' ? today.seconds : Math.max(LONGEST.seconds, LONGEST.times * today.seconds);

  const findings = new Map<string, Finding>();
  const tryAt = async (commit: string): Promise<Finding> => {
    const files = await filesAt(commit, { root: good.root, roots: project.roots }, isKept, signal);
    const only = tests.length ? tests.map(({ file, name }) => ({ file, name })) : undefined;
    const patience = { timeLimitSeconds, extend: undefined };
    const finding = files.size ? judge(await check.observe({ files, only, patience }), today, tests) : 'bad';
    findings.set(commit, finding);
    return finding;
  };
  const commitsThatWere = (wanted: Finding): string[] =>
    [...findings].flatMap(([commit, finding]) => (finding === wanted ? commit : []));

  let [bad] = await read('rev-parse', 'HEAD');
  if (!bad) return undefined;
  const range = (): string[] => [bad!, '--not', good.commit, ...commitsThatWere('good')];
  for (let misses = 0; findings.size < MAX_RUNS;) {
    // Git lists first the commits that best halve what is left.
    const open = (await read('rev-list', '--bisect-all', ...range()))
      .map((row) => row.split(' ')[0]!)
      .filter((commit) => commit !== bad && !findings.has(commit));
    // Commits that cannot run the check come in stretches, so each miss is followed by a leap.
    const next = open[Math.floor(((misses * GOLDEN_SECTION) % 1) * open.length)];
    if (!next) break;
    const finding = await tryAt(next);
    misses = finding === 'skipped' ? misses + 1 : 0;
    if (finding === 'bad') bad = next;
  }

  // The two ends are taken on trust, unless the search has come up against one of them.
  const isUncommitted = !commitsThatWere('bad').length && (await tryAt(bad)) === 'good';
  const failsThereToo = !commitsThatWere('good').length && (await tryAt(good.commit)) === 'bad';
  const rows = isUncommitted || failsThereToo ? [] : await read('log', '--format=%h%x09%as%x09%p%x09%s', ...range());
  const commits = rows
    .slice(0, MAX_COMMITS)
    .map((row) => row.split('\t'))
    .reverse();
  const parent = rows.at(-1)?.split('\t')[2]!.split(' ')[0];
  const span = isUncommitted ? [bad] : parent ? [parent, bad] : undefined;
  return {
    kind: 'bisection',
    good: good.name,
    outcome: isUncommitted ? 'uncommitted' : failsThereToo ? 'failsThereToo' : 'found',
    commits: commits.map(([hash = '', date = '', , subject = '']) => ({
      hash,
      date,
      subject: project.secrets.mask(subject),
    })),
    runs: findings.size,
    skipped: commitsThatWere('skipped').length,
    changes: span ? await changesBetween(span, good.root, sources) : [],
  };
}

/** A commit that fails for want of something, where today's does not, says nothing of the problem. */
function judge(old: CheckOutcome, today: CheckOutcome, tests: Result[]): Finding {
  const results = tests.map(({ file, name }) => old.results.find((each) => each.file === file && each.name === name));
  if (tests.length ? results.every((result) => result?.status === 'passed') : succeeded(old)) return 'good';
  // A fault may have hung the check before it came to crash it.
  if (old.ending === 'timedOut') return 'bad';
  if (old.ending !== today.ending) return 'skipped';
  const failed = results.filter((result) => hasFailed(result?.status));
  const textOf = (run: CheckOutcome, some: (Result | undefined)[]): string =>
    tests.length ? some.map((result) => result?.message).join('\n') : run.output;
  const lacks = (pattern: RegExp): boolean =>
    pattern.exec(textOf(old, failed))?.[0] !== pattern.exec(textOf(today, tests))?.[0];
  if ((tests.length && !failed.length) || lacks(MISSING_CODE) || lacks(DOES_NOT_BUILD)) return 'skipped';
  // A script stops at its first error, which may be another fault's. A test is about one thing.
  const [was, is] = [old, today].map(({ output }) => ERROR_TYPE.exec(output)?.[0]);
  return !tests.length && was && is && was !== is ? 'skipped' : 'bad';
}
