// The tools that need the user's permission or attention.
import * as z from 'zod';
import { tool, type Tool } from '../agent/tool';
import { editSchema, placed } from '../agent/tools/edit-input';
import { diffBetween } from '../draft/diff-text';
import type { Draft } from '../draft/draft';
import { overlayOf } from '../draft/overlay-of';
import { stage } from '../draft/staging';
import { traceExperiment } from '../evidence/experiment';
import { describeBlocked } from '../evidence/failure/blocked';
import { trimFailure } from '../evidence/failure/test-report';
import { aboutShell } from '../project/commands/powershell';
import type { Project } from '../project/project';
import { Refusal } from '../refusal';
import type { CommandResult } from '../schemas/command-result';
import { agreed } from '../schemas/questions';
import { modeSchema, type Mode } from '../schemas/task';
import type { Commands } from './commands';
import type { Round } from './round';
import type { User } from './user';

/** Output up to this long is passed on whole, since an experiment's logging is what it was run for. */
const WHOLE_OUTPUT = 1500;

export function runTool(draft: Draft, commands: Commands): Tool {
  const input = z.object({
    command: z.string().min(1),
    cwd: z.string().optional(),
    scratch: z.array(editSchema).overwrite(placed).default([]),
    trace: z.boolean().optional(),
  });
  const description =
    `Run a command in a private copy, if the user allows. scratch edits last for this command only. trace also lists the functions that ran. ${aboutShell()}`.trim();
  return tool('run', description, input, async ({ command, cwd: folder, scratch, trace }, { agent, thread }) => {
    const cwd = folder && (await draft.project.resolve(folder));
    const staged = await stage(draft, scratch, { agent });
    const experiment = diffBetween(draft, (path) => draft.entry(path).blob, staged).join('') || undefined;
    const allowed = await commands.permit(thread, { command, cwd: cwd || undefined, purpose: 'agent', experiment });
    if (!allowed) throw new Refusal('The user has not allowed that command.');
    const files = overlayOf(draft.log, [...draft.entries, ...staged]);
    const run = (command: string, env?: Record<string, string>): Promise<CommandResult> =>
      commands.run(thread, { command, cwd, files, env, purpose: 'agent' });
    const { problem, trace: given = '' } = thread.state.task;
    const { result, text } = trace
      ? await traceExperiment({
          project: draft.project,
          report: `${problem}\n${given}`,
          check: { command: allowed, cwd, copyRoots: await commands.copyRoots(), run },
          scratchFiles: staged.flatMap(({ path }) => (draft.entry(path).blob ? [] : path)),
          signal: thread.signal,
        })
      : { result: await run(allowed), text: '' };
    const changed = allowed !== command && `The user changed the command to: ${allowed}`;
    return [changed, await describeResult(result, draft.project), describeBlocked(result), text]
      .filter(Boolean)
      .join('\n');
  });
}

async function describeResult({ ending, exitCode, output }: CommandResult, project: Project): Promise<string> {
  const how = { exited: `Exit ${exitCode}`, timedOut: 'Timed out', unstartable: 'Could not start' }[ending];
  return `${how}\n${output.length > WHOLE_OUTPUT ? await trimFailure(output, project) : output}`.trimEnd();
}

export function askUserTool(user: User): Tool {
  return tool('ask', 'Ask the user.', z.object({ question: z.string().min(1) }), async ({ question }, { thread }) => {
    const answer = await user.ask(thread, { kind: 'brain', text: question });
    return (agreed(answer) && answer.text) || 'The user gave no answer.';
  });
}

/** Hands the job to a new run in another mode (R3). A symptom goes to Diagnose & Fix at once; the user decides the rest. */
export function switchTool(round: Round, user: User, description: string): Tool {
  const { task, brain } = round.thread.state;
  const others = modeSchema.options.filter((mode) => mode !== task.mode) as [Mode, Mode];
  return tool(
    'switch',
    description,
    z.object({ to: z.enum(others), why: z.string() }),
    async ({ to, why }, { thread }) => {
      if (to !== 'fix' && !(await user.agrees(thread, { kind: 'mode', mode: to, why })))
        return 'The user wants you to stay. Go on here.';
      throw round.stop({ outcome: 'handedOver', cause: why, successor: { mode: to, brain: brain.id } });
    },
  );
}
