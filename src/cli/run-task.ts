import { DEFAULT_BUDGET_USD, Run } from '../fleet/run';
import { providerNameOf } from '../models/catalogue';
import { keyInEnvironment, SERVICES } from '../providers';
import { Refusal } from '../refusal';
import { briefingAsMarkdown } from '../wording/markdown';
import { describeObstacle } from '../wording/sandbox';
import { readRequest, type Arguments } from './arguments';
import { narrate } from './narrate';
import { progress, type CliResult } from './output';
import { resultOf } from './result';
import { terminalHost } from './terminal-host';

export async function run(args: Arguments, signal: AbortSignal): Promise<CliResult> {
  const request = await readRequest(args, signal);
  const service = SERVICES.find(({ name }) => name === providerNameOf(request.brain)) ?? SERVICES[0];
  const { keyVariable, urlVariable = '' } = service;
  if (keyVariable && !keyInEnvironment(service)) throw new Refusal(`Set ${keyVariable} to your API key.`);
  const address = process.env[urlVariable]?.trim();
  if (address) checked(urlVariable, address);
  void service.preload?.();
  await honourProxy();
  signal.throwIfAborted();
  const budgetUsd = request.budgetUsd ?? DEFAULT_BUDGET_USD;
  const host = terminalHost(request);
  const runsCommands = request.task.mode !== 'orchestrate' && request.allowed.length > 0;
  const obstacle = runsCommands && host.unattended && (await host.copy.sandboxObstacle());
  if (obstacle)
    throw new Refusal(`${describeObstacle(obstacle)} To run a model's code without one, give --no-sandbox.`);
  const runs = [Run.start(request.task, { brain: request.brain, budgetUsd }, host)];
  signal.addEventListener('abort', () => runs.at(-1)!.stop());

  for (const current of runs) {
    narrate(current);
    await current.idle;
    progress(`\n${briefingAsMarkdown(current.view)}`);
    if (current.successor && !signal.aborted) runs.push(current.handOver(current.successor));
  }
  return resultOf(runs, request.task);
}

function checked(name: string, address: string): string {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return address;
  throw new Refusal(`${name} must be an address that starts with http:// or https://.`);
}

function proxyIn(variable: string): string | undefined {
  const name = [variable, variable.toUpperCase()].find((each) => process.env[each]?.trim());
  const address = name && process.env[name]!.trim();
  // curl and git take a bare host and port, so that is how many people set it.
  return address && checked(name, address.includes('://') ? address : `http://${address}`);
}

async function honourProxy(): Promise<void> {
  const [httpProxy, httpsProxy] = [proxyIn('http_proxy'), proxyIn('https_proxy')];
  if (!httpProxy && !httpsProxy) return;
  // The package is CommonJS, so a bundled import has only its default export.
  const undici = (await import('undici')).default as unknown as typeof import('undici');
  // Its warning that the agent is experimental is of no use to a user.
  process.removeAllListeners('warning');
  undici.setGlobalDispatcher(new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy }));
}
