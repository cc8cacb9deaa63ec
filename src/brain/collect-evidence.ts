import { gatherEvidence } from '../evidence/gather';
import { isLocalRequest } from '../project/commands/server';
import type { Project } from '../project/project';
import { digestProject } from '../proof/change/standing';
import { aboutShell } from '../project/commands/powershell';
import { matchesReport } from '../proof/verdict/reported';
import type { Host } from '../round/host';
import type { Job } from '../round/job';
import { loggedCheck, type LoggedOutcome } from '../round/logged-check';
import { startCommand } from '../runners/start-command';
import { testCommand } from '../runners/test-command';
import type { RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import { commandResultSchema } from '../schemas/command-result';
import type { EventOf } from '../schemas/events';
import type { Command } from '../schemas/task';
import { reproducingCommand } from './reproducing-command';

/** Reproduces the failure, if the user allows, and logs all that code can find out before a model is paid. */
export function collectEvidence(
  job: Pick<Job, 'host' | 'user' | 'given' | 'draft' | 'commands'>,
  thread: Thread,
): Promise<EventOf<'evidence'>> {
  const { host, given, draft, commands } = job;
  return thread.step('evidence', async (inner) => {
    const proposed = await reproducingCommand(thread.state.task, draft.project, (command) =>
      commands.isAllowed(command),
    );
    const command = proposed && (await commands.permit(inner, { ...proposed, purpose: 'reproduce' }));
    const cwd = proposed?.cwd;
    const serve = command && (await permitServer(job, inner, { command, cwd }));
    const canRun = command && !(await commands.prepare());
    const tree = canRun ? treeOf(draft.project) : undefined;
    const { evidence, checkResult } = await gatherEvidence({
      ...given,
      project: draft.project,
      check: canRun ? loggedCheck(job, inner, { command, cwd, serve }) : undefined,
      diagnostics: host.diagnostics?.bind(host),
      signal: inner.signal,
    });
    if (!command || !checkResult) return { evidence };
    const { seen } = checkResult as LoggedOutcome;
    const result = commandResultSchema.parse(checkResult);
    return { evidence, serve, check: { command, cwd, result, seen, tree: seen && (await tree) } };
  });
}

/** A request to a local address would otherwise reach the user's own server, which has none of the change. */
async function permitServer(
  { draft, commands }: Pick<Job, 'draft' | 'commands'>,
  thread: Thread,
  { command: request, cwd }: Command,
): Promise<string | undefined> {
  const { serve } = thread.state.task;
  const command = serve ?? (isLocalRequest(request) ? await startCommand(draft.project, cwd) : undefined);
  return command && commands.permit(thread, { command, cwd, purpose: 'serve' });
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

/** What the brain needs to know to choose its checks. */
export function aboutChecks(state: RunState, host: Host): string {
  const check = state.evidence?.check;
  const allowed = host.permissions().commands.map(({ command }) => `\`${command}\``);
  const lines = [
    check && `Fleet already has the check \`${check.command}\`${check.cwd ? ` in ${check.cwd}` : ''}.`,
    state.evidence?.serve && 'It starts the server for each command that names localhost.',
    check?.result.ending === 'exited' &&
      check.result.exitCode !== 0 &&
      !check.result.blocked &&
      matchesReport(`${state.task.problem}\n${state.task.trace ?? ''}`, check.result.output) === false &&
      'It failed otherwise than reported, so it proves a fix only if you give its failsWith.',
    aboutShell(),
    host.unattended && (allowed.length ? `Only ${allowed.join(' and ')} may run.` : 'No command may run.'),
  ];
  return lines.filter(Boolean).join(' ');
}
