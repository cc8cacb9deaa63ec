import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CopyResult } from '../project/copy/private-copy';
import { toAbsolute, type Root } from '../project/roots';
import { succeeded, type CommandResult } from '../schemas/command-result';
import type { Observation, Result } from '../schemas/results';
import type { Command } from '../schemas/task';
import { RUNNERS } from './adapters';
import { runEventSchema, type Narrowing, type Plan } from './adapters/reporter';
import { blockedIn, withNeeds } from './blocked';
import { loadedOf } from './loaded';
import { readRecords, shellProbe, withProbes, withRecords } from './probes';
import { resultsOf, withoutMarks } from './results';
import { isRunnerScript } from './runner-script';

export { selectionIn } from './command-line';

export interface Observed extends CommandResult, Pick<Observation, 'stoppedIn' | 'usage'> {
  /** Never empty. If all have passed or were skipped, the command exited with 0. */
  results: Result[];
  /** The runners that reported. */
  runners: string[];
}

/**
 * Runs a command with its test runners reporting test by test. `only` narrows them from within, so the command keeps
 * its flags. `clean` does to a message what `run` does to output.
 */
export function observe(
  { command, cwd, copyRoots, only, skipsLinters }: Command & Narrowing & { copyRoots: Root[] },
  run: (command: string, env: Record<string, string>) => Promise<CopyResult>,
  clean: (text: string) => string,
): Promise<Observed> {
  return withRecords(async (records) => {
    const plan: Plan = {
      records,
      roots: copyRoots.map(({ folder }) => folder),
      only: only?.map(({ file, name }) => ({ file: file && toAbsolute(copyRoots, file), name })),
      skipsLinters,
    };
    const FLEET_RESULTS = join(records, 'plan.json');
    await writeFile(FLEET_RESULTS, JSON.stringify(plan));
    const reporters = [...new Set(RUNNERS.flatMap(({ reporter }) => reporter ?? []))];
    const variables = await Promise.all(reporters.map(async (reporter) => reporter.prepare(plan)));
    const steps = shellProbe().planSteps(command, records);

    const ran = await run(
      ...withProbes(steps.command, records, [...variables, { FLEET_RESULTS, FLEET_STEP: steps.step }]),
    );

    const translated = await Promise.all(reporters.map(async (reporter) => reporter.read?.(plan) ?? []));
    const events = [...(await readRecords(records, runEventSchema)), ...translated.flat()];
    const deferred = succeeded(ran) ? events.find((event) => event.type === 'deferred') : undefined;
    const ending = { ...ran, exitCode: deferred?.code ?? ran.exitCode };
    const { results: reported, stoppedIn } = resultsOf(events, ending, copyRoots, clean, (step) =>
      isRunnerScript({ command: step, cwd }, copyRoots),
    );
    const results = await withNeeds(reported, ran);
    return {
      ...ending,
      usage: ran.usage && { ...ran.usage, read: loadedOf(ran.usage, events, results, copyRoots) },
      output: withoutMarks(ran.output),
      results,
      stoppedIn,
      blocked: blockedIn(results),
      mayNeed: results.find(({ mayNeed }) => mayNeed)?.mayNeed,
      runners: [...new Set(events.flatMap((event) => (event.type === 'begin' ? event.runner : [])))],
    };
  });
}
