import { DEFAULT_BUDGET_USD, Run } from '../fleet/run';
import { Refusal } from '../refusal';
import type { Host } from '../round/host';
import { briefingAsMarkdown } from '../wording/markdown';
import { describeObstacle } from '../wording/sandbox';
import { readRequest, type Arguments, type TaskRequest } from './arguments';
import { checkedAddress, prepareModels } from './models';
import { narrate } from './narrate';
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
  prepareModels(request);
  await honourProxy();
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

function proxyIn(variable: string): string | undefined {
  const name = [variable, variable.toUpperCase()].find((each) => process.env[each]?.trim());
  const address = name && process.env[name]!.trim();
  // curl and git take a bare host and port, so that is how many people set it.
  return address && checkedAddress(name, address.includes('://') ? address : `http://${address}`);
}

export async function honourProxy(): Promise<void> {
  const [httpProxy, httpsProxy] = [proxyIn('http_proxy'), proxyIn('https_proxy')];
  if (!httpProxy && !httpsProxy) return;
  // The package is CommonJS, so a bundled import has only its default export.
  const undici = (await import('undici')).default as unknown as typeof import('undici');
  // Its warning that the agent is experimental is of no use to a user.
  process.removeAllListeners('warning');
  undici.setGlobalDispatcher(new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy }));
}
