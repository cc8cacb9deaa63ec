import { gatherEvidence } from '../evidence/gather';
import { readTrace } from '../evidence/trace';
import { digestWithout } from '../project/fingerprint';
import type { Project } from '../project/project';
import { hashProject } from '../proof/change/standing';
import { matchesReport } from '../proof/verdict/reported';
import type { Host } from '../round/host';
import type { Job } from '../round/job';
import { testCommand } from '../runners/test-command';
import type { RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import type { CommandResult } from '../schemas/command-result';
import type { EventOf } from '../schemas/events';
import type { Command, Task } from '../schemas/task';

/** Reproduces the failure, if the user allows, and logs all that code can find out before a model is paid. */
export function collectEvidence(
  { host, given, draft, commands, mask }: Pick<Job, 'host' | 'given' | 'draft' | 'commands' | 'mask'>,
  thread: Thread,
): Promise<EventOf<'evidence'>> {
  return thread.step('evidence', async (inner) => {
    const proposed = await reproducingCommand(thread.state.task, draft.project, commands);
    const command = proposed && (await commands.permit(inner, { ...proposed, purpose: 'reproduce' }));
    const canRun = command && !(await commands.prepare());
    const cwd = proposed?.cwd;
    const tree = canRun
      ? hashProject(draft.project).then(
          (hashes) => digestWithout(hashes, []),
          () => undefined,
        )
      : undefined;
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
      evidence: { ...evidence, text: mask(evidence.text) },
      check:
        command && checkResult ? { command, cwd, result: checkResult, seen, tree: seen && (await tree) } : undefined,
    };
  });
}

/** A command that the user quotes, as in "`cargo run` takes a minute". */
const QUOTED_COMMAND =
  /`((?:(?:npm|pnpm|yarn|npx|bun|deno|node|python3?|pytest|cargo|go|mvn|gradle|make|dotnet|bundle|ruby|php) |\.\/\w)[^`\n]*)`/;

/** The one that failed or that the user quotes, else the test command of the folder that the failure lies in. */
async function reproducingCommand(
  task: Task,
  project: Project,
  commands: Job['commands'],
): Promise<Command | undefined> {
  if (task.check || task.mode !== 'fix') return task.check;
  const quoted = QUOTED_COMMAND.exec(task.problem)?.[1];
  // A quoted path is more often a file than a program.
  if (quoted && !/^\.\/\S*\.(?!sh$)\w+$/.test(quoted)) return { command: quoted };
  const origin =
    task.places?.[0] ??
    (project.roots.length > 1 ? (await readTrace(task.trace ?? task.problem, project)).origin : null);
  return testCommand(project, origin?.file, (command) => commands.isAllowed(command));
}

/** What the brain needs to know to choose its checks. */
export function aboutChecks(state: RunState, host: Host): string {
  const check = state.evidence?.check;
  const allowed = host.permissions().commands.map(({ command }) => `\`${command}\``);
  const lines = [
    check && `Fleet already has the check \`${check.command}\`${check.cwd ? ` in ${check.cwd}` : ''}.`,
    check?.result.ending === 'exited' &&
      check.result.exitCode !== 0 &&
      matchesReport(`${state.task.problem}\n${state.task.trace ?? ''}`, check.result.output) === false &&
      'It failed otherwise than reported, so it proves a fix only if you give its failsWith.',
    host.unattended && (allowed.length ? `Only ${allowed.join(' and ')} may run.` : 'No command may run.'),
  ];
  return lines.filter(Boolean).join(' ');
}
