import { DEFAULT_BUDGET_USD, Run } from '../fleet/run';
import { Refusal } from '../refusal';
import type { Host } from '../round/host';
import { briefingAsMarkdown } from '../wording/markdown';
import { describeObstacle } from '../wording/sandbox';
import { readRequest, type Arguments, type TaskRequest } from './arguments';
import { prepareModels } from './models';
import { narrate } from './narrate';
import { prepareNetwork } from './network';
import { progress, type CliResult } from './output';
import { resultOf } from './result';
import { terminalHost } from './terminal-host';

export async function run(args: Arguments, signal: AbortSignal): Promise<CliResult> {
  const request = await readRequest(args, signal);
  const { task, brain, budgetUsd = DEFAULT_BUDGET_USD } = request;
  return carryThrough(request, signal, (host) => Run.start(task, { brain, budgetUsd }, host));
}

/** Checks the set-up, sets a run to work, and tells of it until it and any that take over have ended. */
export async function carryThrough(
  request: TaskRequest,
  signal: AbortSignal,
  start: (host: Host) => Run,
): Promise<CliResult> {
  prepareNetwork();
  prepareModels(request);
  signal.throwIfAborted();
  const host = terminalHost(request);
  const runsCommands = request.task.mode !== 'orchestrate' && host.permissions().commands.length > 0;
  const obstacle =
    runsCommands && host.unattended && !host.permissions().unsandboxed && (await host.copy.sandboxObstacle());
  if (obstacle)
    throw new Refusal(`${describeObstacle(obstacle)} To run a model's code without one, give --no-sandbox.`);
  const runs = [start(host)];
  signal.addEventListener('abort', () => runs.at(-1)!.stop());

  for (const current of runs) {
    narrate(current);
    await current.idle;
    progress(`\n${briefingAsMarkdown(current.view)}`);
    if (current.successor && !signal.aborted) runs.push(current.handOver(current.successor));
  }
  progress(`Run ${runs.at(-1)!.view.id}`);
  return resultOf(runs, request.task);
}
