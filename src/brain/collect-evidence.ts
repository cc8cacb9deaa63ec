import { gatherEvidence } from '../evidence/gather';
import { readTrace } from '../evidence/trace';
import type { Project } from '../project/project';
import { digestProject } from '../proof/change/standing';
import { isWindows } from '../project/commands/shell';
import { matchesReport } from '../proof/verdict/reported';
import type { Host } from '../round/host';
import type { Job } from '../round/job';
import { failedTests } from '../runners/failed-tests';
import { testCommand } from '../runners/test-command';
import { isTestFile } from '../runners/test-files';
import type { RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import type { CommandResult } from '../schemas/command-result';
import type { EventOf } from '../schemas/events';
import type { Command, Task } from '../schemas/task';
import { shorten } from '../text';

/** Reproduces the failure, if the user allows, and logs all that code can find out before a model is paid. */
export function collectEvidence(
  { host, given, draft, commands }: Pick<Job, 'host' | 'given' | 'draft' | 'commands'>,
  thread: Thread,
): Promise<EventOf<'evidence'>> {
  return thread.step('evidence', async (inner) => {
    const proposed = await reproducingCommand(thread.state.task, draft.project, commands);
    const command = proposed && (await commands.permit(inner, { ...proposed, purpose: 'reproduce' }));
    const canRun = command && !(await commands.prepare());
    const cwd = proposed?.cwd;
    const tree = canRun ? treeOf(draft.project) : undefined;
    let seen: string | undefined;
    const run = async (command: string, env?: Record<string, string>): Promise<CommandResult> => {
      if (env) return commands.run(inner, { command, cwd, env, purpose: 'reproduce' });
      const ended = await commands.observe(inner, { command, cwd, purpose: 'reproduce' });
      ({ seen } = ended);
      return ended.result;
    };
    const { evidence, checkResult } = await gatherEvidence({
      ...given,
      project: draft.project,
      check: canRun ? { command, cwd, copyRoots: host.copy.roots, run } : undefined,
      diagnostics: host.diagnostics?.bind(host),
      signal: inner.signal,
    });
    return {
      evidence,
      check:
        command && checkResult ? { command, cwd, result: checkResult, seen, tree: seen && (await tree) } : undefined,
    };
  });
}

const treeOf = (project: Project): Promise<string | undefined> => digestProject(project).catch(() => undefined);

/**
 * Where the user pointed at no command, the project's tests are only a baseline. They run while the brain works, give way
 * to any other command, and stay out of the evidence.
 */
export function startBaseline({
  round,
  state,
  draft,
  commands,
}: Pick<Job, 'round' | 'state' | 'draft' | 'commands'>): void {
  const { evidence, task, works } = state;
  const thread = round.thread.branch('baseline');
  const run = async (): Promise<void> => {
    const suite = await testCommand(
      draft.project,
      evidence?.evidence.origin?.file ?? evidence?.evidence.index[0]?.file,
      (command) => commands.isAllowed(command),
    );
    const command = suite && (await commands.permit(thread, { ...suite, purpose: 'baseline' }));
    if (!command) return;
    const tree = treeOf(draft.project);
    const { result, seen } = await commands.observe(thread.branch(`run-${thread.log.events.length}`, commands.idle), {
      ...suite,
      command,
      purpose: 'baseline',
    });
    // A proof runs it again, and can then ask for what it needs.
    if (!result.blocked)
      thread.log.append('baseline', { check: { ...suite, command, result, seen, tree: await tree } });
  };
  // Only a stop can reject it, and then nothing is missed: the suite runs again when it is needed.
  if (!evidence?.check && !task.check && !state.baseline && !works.length) run().catch(() => undefined);
}

const MAX_WORDS = 20_000;
const MAX_REPORT = 300_000;
const SPEAKS_OF_TESTS =
  /\b(npm|pnpm|yarn|cargo|go|make|mvn) (run )?test\b|\b(tests?|suite|CI)\b[^.\n]{0,80}\b(fail|red\b|brok|crash|hang)|\b(fail\w*|red|broken) (\w+ )?tests?\b|测试.{0,20}(失败|不通过|没过|报错)/i;

/** A command that the user quotes, as in "`cargo run` takes a minute". */
const QUOTED_COMMAND =
  /`((?:(?:npm|pnpm|yarn|npx|bun|deno|node|python3?|pytest|cargo|go|mvn|gradle|make|dotnet|bundle|ruby|php) |\.\/\w)[^`\n]*)`/;

/** The one that failed or that the user quotes, else, where the failure is a test's, the test command of its folder. */
async function reproducingCommand(
  task: Task,
  project: Project,
  commands: Job['commands'],
): Promise<Command | undefined> {
  if (task.check || task.mode !== 'fix') return task.check;
  const quoted = QUOTED_COMMAND.exec(task.problem)?.[1];
  // A quoted path is more often a file than a program.
  if (quoted && !/^\.\/\S*\.(?!sh$)\w+$/.test(quoted)) return { command: quoted };
  const report = `${task.problem}\n${task.trace ?? ''}`;
  const frames = [...(task.places ?? []), ...(await readTrace(task.trace ?? task.problem, project)).frames];
  const isOfTests =
    SPEAKS_OF_TESTS.test(shorten(task.problem, MAX_WORDS)) ||
    frames.some(({ file }) => isTestFile(file)) ||
    failedTests(shorten(report, MAX_REPORT)).length > 0;
  return isOfTests ? testCommand(project, frames[0]?.file, (command) => commands.isAllowed(command)) : undefined;
}

/** What the brain needs to know to choose its checks. */
export function aboutChecks(state: RunState, host: Host): string {
  const check = state.evidence?.check;
  const allowed = host.permissions().commands.map(({ command }) => `\`${command}\``);
  const lines = [
    check && `Fleet already has the check \`${check.command}\`${check.cwd ? ` in ${check.cwd}` : ''}.`,
    check?.result.ending === 'exited' &&
      check.result.exitCode !== 0 &&
      !check.result.blocked &&
      matchesReport(`${state.task.problem}\n${state.task.trace ?? ''}`, check.result.output) === false &&
      'It failed otherwise than reported, so it proves a fix only if you give its failsWith.',
    isWindows() && 'Commands run on Windows, in cmd.exe.',
    host.unattended && (allowed.length ? `Only ${allowed.join(' and ')} may run.` : 'No command may run.'),
  ];
  return lines.filter(Boolean).join(' ');
}
