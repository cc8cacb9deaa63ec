import { writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import * as z from 'zod';
import { asset } from '../../assets';
import { toAbsolute, toProjectPath } from '../../project/roots';
import { preloading } from '../../runners/adapters/node-probes';
import { standIn } from '../../runners/adapters/shim';
import { bareTitle, type FailedTest } from '../../runners/failed-tests';
import { readRecords, withProbes, withRecords } from '../../runners/probes';
import type { RunnableCheck } from '../../runners/runnable-check';
import type { CommandResult } from '../../schemas/command-result';
import { readSamples, watchers, type Sample } from '../running/watch';
import type { FailingTest } from './failing-test';

/** What the probes in media/probes write: one of these for each test, and for what runs between tests. */
const recordSchema = z.object({
  test: z.string().optional(),
  functions: z.array(
    z.object({
      file: z.string(),
      startLine: z.number(),
      endLine: z.number(),
      /** The line and column of each statement or branch that ran. */
      steps: z.array(z.tuple([z.number(), z.number()])),
    }),
  ),
});
export type ExecutedFunction = z.infer<typeof recordSchema>['functions'][number];

export interface Coverage {
  failing: ExecutedFunction[];
  /** One list for each passing neighbour. */
  passing: ExecutedFunction[][];
}

interface ProbePlan {
  /** The only test file to run. */
  file?: string;
  /** The only tests to run, or none for all. */
  titles: string[];
  /** The files of an experiment. With these, the probes leave out what imports run. */
  scratch?: string[];
  /** Also record the values with which each error is thrown. */
  watchesErrors?: boolean;
}

type Failures = Record<'failed' | 'meant', FailedTest[]>;

const PYTHON_PROBE = {
  PYTHONPATH: { add: asset('media/probes/python'), separator: delimiter },
  PYTEST_PLUGINS: { add: 'fleet_probe', separator: ',' },
};
const QUICK_SECONDS = 5;
const MAX_NEIGHBOURS = 6;
const MAX_FAILED = 5;

/**
 * Runs a failed check again under the probes, narrowed to the failing test and its neighbours. The first run is left
 * unprobed, so that its result is the command's own.
 */
export async function recordCoverage(
  check: RunnableCheck,
  firstRun: CommandResult,
  { failed, meant }: Failures,
  test: FailingTest | undefined,
  watchesErrors: boolean,
): Promise<{ coverage?: Coverage; thrown: Sample[] } | undefined> {
  const [first] = failed;
  if (firstRun.ending !== 'exited' || (first && !first.runner.hasCoverageProbe)) return undefined;
  const canNarrow = first && test;
  if (!canNarrow && firstRun.seconds > QUICK_SECONDS) return undefined;

  const chosen = test ? [...test.parents, ...test.neighbours.slice(0, MAX_NEIGHBOURS)].map(({ title }) => title) : [];
  const { records, thrown } = await runProbed(check, {
    watchesErrors,
    file: test && toAbsolute(check.copyRoots, test.source.file),
    titles: canNarrow ? [...meant.slice(0, MAX_FAILED).map(bareTitle), ...chosen] : [],
  });
  return { coverage: sortByOutcome(records, { failed, meant }), thrown };
}

/** Runs the check once under every probe. Paths in the plan are the copy's, and those in the records the project's. */
export function runProbed(
  check: Omit<RunnableCheck, 'observe'>,
  choice: ProbePlan,
): Promise<{ result: CommandResult; records: ProbeRecord[]; thrown: Sample[] }> {
  return withRecords(async (folder) => {
    const plan = { ...choice, records: folder, roots: check.copyRoots.map((root) => root.folder) };
    await writeFile(join(folder, 'plan.json'), JSON.stringify(plan));
    const probes = [preloading('coverage.cjs'), PYTHON_PROBE, await standIn(plan, 'go', 'go/coverage.cjs')];
    if (choice.watchesErrors) probes.push(...watchers('crash', folder, check.copyRoots));
    const result = await check.run(
      ...withProbes(check.command, folder, [...probes, { FLEET_PROBE: JSON.stringify(plan) }]),
    );
    const records = (await readRecords(folder, recordSchema)).map(({ test, functions }) => ({
      test,
      functions: functions.flatMap((executed) => {
        const file = toProjectPath(check.copyRoots, executed.file);
        return file ? { ...executed, file } : [];
      }),
    }));
    return { result, records, thrown: choice.watchesErrors ? await readSamples(folder, check.copyRoots) : [] };
  });
}

type ProbeRecord = z.infer<typeof recordSchema>;

function sortByOutcome(records: ProbeRecord[], { failed, meant }: Failures): Coverage | undefined {
  const byTest = new Map<string | undefined, ExecutedFunction[]>();
  for (const { test, functions } of records) byTest.set(test, [...(byTest.get(test) ?? []), ...functions]);
  const outsideTests = byTest.get(undefined) ?? [];
  byTest.delete(undefined);

  const isAmong = (tests: FailedTest[], name = ''): boolean => tests.some(({ title }) => name.endsWith(title));
  const inFailed = [...byTest].filter(([name]) => isAmong(meant, name)).flatMap(([, functions]) => functions);
  // A plain script has no tests, and a test may only look at what its set-up did.
  const failing = inFailed.length ? inFailed : outsideTests;
  const passing = [...byTest].filter(([name]) => !isAmong(failed, name)).map(([, functions]) => functions);
  return failing.length ? { failing, passing } : undefined;
}
