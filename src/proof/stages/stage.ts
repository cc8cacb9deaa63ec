import { posix } from 'node:path';
import type { Project } from '../../project/project';
import { selectionIn, startSameRunner } from '../../runners/command-line';
import { ruleFor } from '../../runners/permission';
import { testCommand } from '../../runners/test-command';
import type { RunLog } from '../../runs/log';
import type { RunState } from '../../runs/state';
import type { Work } from '../../schemas/documents';
import type { Check } from '../../schemas/proof';
import type { Command } from '../../schemas/task';
import type { ChangedFile } from '../change/change';
import type { CheckFacts, CheckRun } from '../verdict/facts';

/** A check that a stage wants, and the one to run in its place if it turns out to run none of its tests. */
export type PlannedCheck = Check & { otherwise?: Check };

/** Whether a check has left nothing for the one that would take its place. */
export function hasRunTestsOf({ command, only }: Check, { original, after: [after] }: CheckFacts): boolean {
  const hasRunAny = (run?: CheckRun): boolean =>
    !!run?.results.some(({ kind, status }) => kind === 'test' || status === (kind === 'step' ? 'passed' : 'failed'));
  if (only) return hasRunAny(original) || hasRunAny(after);
  const hasRun = (file: string): boolean =>
    !!after?.results.some((result) => result.file?.endsWith(posix.normalize(file)));
  return !!selectionIn(command)?.files.every(hasRun);
}

/** A runner may know its tests by one file that imports them all, and then finds none in a file that is chosen. */
export const cannotNarrow = (suite: Check, checks: CheckFacts[]): boolean =>
  checks.some(
    (each) =>
      each.check.only && sameCommand(each.check, suite) && each.after.length && !hasRunTestsOf(each.check, each),
  );

export interface Planning {
  project: Project;
  log: RunLog;
  state: RunState;
  work: Pick<Work, 'tests' | 'checks'>;
  files: ChangedFile[];
  /** Whether a command may run without a question. */
  isAllowed: (command: string) => boolean;
  /** With nobody there to ask, a runner that is allowed stands in for a test command that is not. */
  standIn?: string;
  /** The commands that were allowed for this very run, as typed after `--allow`. */
  listed: string[];
}

export interface Stage {
  /** Its checks run while the user reviews the hunks, and can be skipped. */
  isLate: boolean;
  /** `earlier` are the checks of the stages before it. */
  plan(planning: Planning, earlier: Check[]): Promise<PlannedCheck[]>;
}

export const pathsOf = ({ files }: Planning): string[] => files.map(({ path }) => path);

export const sameCommand = (a: Command, b?: Command): boolean =>
  a.command === b?.command && (a.cwd ?? '') === (b.cwd ?? '');

/** The command that ran before the first request, as a check. */
export function reproduction({ evidence, task }: RunState): Check | undefined {
  const ran = evidence?.check;
  return ran && { command: ran.command, cwd: ran.cwd, source: task.check ? 'user' : 'project' };
}

/** A package's suite, started in the words that are allowed where those start the same runner. */
export function asAllowed({ isAllowed, standIn }: Planning, { command, cwd }: Command): Check {
  const takesPlace = standIn && !isAllowed(command) && startSameRunner(standIn, command);
  return { command: takesPlace ? standIn : command, cwd, source: 'project' };
}

/** What gives a command its environment: an activation, or variables. */
const SET_UP = /^(?:(?:\.|source) [^&;|]+ && |conda run -n \S+ |\w+=\S+ )+/;

/** The project's test command for a file, in the environment and under the runner that the reproducing command had. */
export async function suiteFor(planning: Planning, near?: string): Promise<Check | undefined> {
  const { project, state, isAllowed, standIn } = planning;
  const ran = reproduction(state);
  const usual = await testCommand(project, near, isAllowed);
  const setUp = ran && SET_UP.exec(ran.command)?.[0];
  const runner = setUp ? ruleFor(ran.command.slice(setUp.length)) : undefined;
  const suite = runner?.anySelector ? { ...ran, command: runner.command } : usual;
  const check = suite && asAllowed(planning, { command: (setUp ?? '') + suite.command, cwd: suite.cwd });
  const chosen =
    standIn && !(check && isAllowed(check.command)) ? { command: standIn, source: 'project' as const } : check;
  return chosen && sameCommand(chosen, ran) ? ran : chosen;
}
