// What the command that reproduced the problem means for the proof.
import type { Draft } from '../draft/draft';
import { testEdits } from '../draft/test-edits';
import { failsOtherwise, lacksNewCode } from '../evidence/failure/same-failure';
import { readFailedTests } from '../runners/failed-tests';
import { ruleFor } from '../runners/permission';
import { testCommand } from '../runners/test-command';
import type { RunState } from '../runs/state';
import { succeeded, type CommandResult } from '../schemas/command-result';
import type { Check, Work } from '../schemas/documents';
import type { EditedFile } from '../schemas/events';
import type { Command } from '../schemas/task';
import type { Expectation } from './judge';

/** A reproducing command slower than this waits for the end, if there is a narrower check. */
export const SLOW_SECONDS = 15;

export const sameCommand = (a: Command, b?: Command): boolean =>
  a.command === b?.command && (a.cwd ?? '') === (b.cwd ?? '');

function reproduction({ evidence }: RunState): { check: Command; result: CommandResult; isSlow: boolean } | undefined {
  const ran = evidence?.check;
  return (
    ran && {
      check: { command: ran.command, cwd: ran.cwd },
      result: ran.result,
      isSlow: ran.result.seconds > SLOW_SECONDS,
    }
  );
}

/** The brain's checks, which are the narrowest, and then the command that reproduced the problem. */
export function checksFor(state: RunState, { checks }: Work): Check[] {
  const ran = reproduction(state);
  const isNeeded = ran && !checks.some((check) => sameCommand(check, ran.check)) && !(ran.isSlow && checks.length);
  return isNeeded ? [...checks, ran.check] : checks;
}

/** What gives a command its environment: an activation, or variables. */
const SET_UP = /^(?:(?:\.|source) [^&;|]+ && |conda run -n \S+ |\w+=\S+ )+/;

/** The whole suite, in the environment and under the runner that the reproducing command had, if it named one. */
export async function suiteCommand(draft: Draft): Promise<Command | undefined> {
  const ran = reproduction(draft.log.state);
  if (ran?.isSlow) return ran.check;
  const usual = await testCommand(draft.project, draft.entries[0]?.path);
  const setUp = ran && SET_UP.exec(ran.check.command)?.[0];
  if (!setUp) return usual;
  const runner = ruleFor(ran.check.command.slice(setUp.length));
  const suite = runner.anySelector ? { ...ran.check, command: runner.command } : usual;
  return suite && { ...suite, command: setUp + suite.command };
}

/** The evidence's own run of a check, while it still stands for the unfixed code. */
export function firstRunOf(draft: Draft, check: Command): CommandResult | undefined {
  const ran = reproduction(draft.log.state);
  const isCurrent = !testEdits(draft).length && draft.log.state.round === 1 && !draft.log.state.proposals.length;
  return isCurrent && sameCommand(check, ran?.check) ? ran?.result : undefined;
}

const reportOf = ({ task }: RunState): string => `${task.problem}\n${task.trace ?? ''}`;

/** The command failed, but not with the user's error: the copy may lack what the terminal had, or the failure is another's. */
export function failedOtherwise(state: RunState): boolean {
  const result = reproduction(state)?.result;
  return (
    !!result && !succeeded(result) && result.ending !== 'timedOut' && failsOtherwise(reportOf(state), result.output)
  );
}

export function expectationOf(draft: Draft, check: Command): Expectation {
  const { task, evidence } = draft.log.state;
  const ran = reproduction(draft.log.state);
  const isOwn = !!ran && sameCommand(check, ran.check);
  const didFail = isOwn && !succeeded(ran.result);
  // A feature has no reported way to fail, so any failure without it counts.
  if (task.mode === 'advise') return { reproduced: true, required: didFail };
  const unreproduced = {
    reproduced: false,
    required: false,
    isNewTestsFailure: (output: string) => isNewTestsFailure(draft, output),
  };
  if (!isOwn || failedOtherwise(draft.log.state)) return { ...unreproduced, failedOtherwise: isOwn };
  // The user's own command fails because of the problem, even if it happened to pass when Fleet first ran it.
  if (!didFail && (!task.check || testEdits(draft).length)) return unreproduced;

  const { failingTest } = evidence!.evidence;
  const isNamed = !!failingTest && reportOf(draft.log.state).includes(titleOf(failingTest));
  return { reproduced: true, required: !!task.check || isNamed, failingTest };
}

/** Whether a test that the change adds has failed, and not merely for want of code that the change adds too. */
function isNewTestsFailure(draft: Draft, output: string): boolean {
  const holds = (entry: EditedFile, title: string): boolean =>
    !!draft.load(entry.blob, draft.encodingOf(entry))?.text.includes(title);
  const isNew = (title: string): boolean =>
    testEdits(draft).some((entry) => holds(entry, title) && !holds(draft.untouched(entry.path), title));
  return readFailedTests(output).some(({ title }) => isNew(title)) && !lacksNewCode(reportOf(draft.log.state), output);
}

const titleOf = (testName: string): string => testName.split(/ [>›] |::/).at(-1)!;
