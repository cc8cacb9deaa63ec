import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import * as z from 'zod';
import { asset } from '../../assets';
import { toAbsolute, toProjectPath, type Root } from '../../project/roots';
import { bareTitle, type FailedTest } from '../../runners/failed-tests';
import type { CommandResult } from '../../schemas/command-result';
import type { FailingTest } from './failing-test';

export interface RunnableCheck {
  command: string;
  cwd?: string;
  copyRoots: Root[];
  /** Runs a command in the private copy. */
  run(command: string, env?: Record<string, string>): Promise<CommandResult>;
}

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

type Failures = Record<'failed' | 'meant', FailedTest[]>;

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
): Promise<Coverage | undefined> {
  const [first] = failed;
  if (firstRun.ending !== 'exited' || (first && !first.runner.hasCoverageProbe)) return undefined;
  const canNarrow = first && test;
  if (!canNarrow && firstRun.seconds > QUICK_SECONDS) return undefined;

  const records = await mkdtemp(join(tmpdir(), 'fleet-coverage-'));
  try {
    const chosen = test ? [...test.parents, ...test.neighbours.slice(0, MAX_NEIGHBOURS)].map(({ title }) => title) : [];
    const plan = {
      records,
      roots: check.copyRoots.map(({ folder }) => folder),
      file: test && toAbsolute(check.copyRoots, test.source.file),
      titles: canNarrow ? [...meant.slice(0, MAX_FAILED).map(bareTitle), ...chosen] : [],
    };
    await check.run(keepingProbes(check.command), probeEnvironment(plan));
    return sortByOutcome(await readRecords(records, check.copyRoots), { failed, meant });
  } finally {
    await rm(records, { recursive: true, force: true });
  }
}

/** A command that sets one of the probes' variables is made to add to it. The shell joins the two parts. */
function keepingProbes(command: string): string {
  if (process.platform === 'win32') return command;
  return command
    .replace(/(?<=^|\s)NODE_OPTIONS=/g, () => 'NODE_OPTIONS="$NODE_OPTIONS "')
    .replace(/(?<=^|\s)PYTHONPATH=/g, () => 'PYTHONPATH="$PYTHONPATH":');
}

function probeEnvironment(plan: object): Record<string, string> {
  const before = (name: string, value: string, separator: string): Record<string, string> => ({
    [name]: [value, process.env[name]].filter(Boolean).join(separator),
  });
  return {
    FLEET_PROBE: JSON.stringify(plan),
    ...before('NODE_OPTIONS', `--require ${JSON.stringify(asset('media/probes/node.cjs'))}`, ' '),
    ...before('PYTHONPATH', asset('media/probes/python'), delimiter),
    ...before('PYTEST_PLUGINS', 'fleet_probe', ','),
    PYTHONDONTWRITEBYTECODE: '1',
  };
}

type ProbeRecord = z.infer<typeof recordSchema>;

async function readRecords(folder: string, roots: Root[]): Promise<ProbeRecord[]> {
  const records: ProbeRecord[] = [];
  for (const name of await readdir(folder)) {
    // A process that was killed may have left half a line at the end.
    for (const line of (await readFile(join(folder, name), 'utf8')).split('\n').slice(0, -1)) {
      const { test, functions } = recordSchema.parse(JSON.parse(line));
      const inProject = functions.map((executed) => ({ ...executed, file: toProjectPath(roots, executed.file) ?? '' }));
      records.push({ test, functions: inProject.filter(({ file }) => file) });
    }
  }
  return records;
}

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
