import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { finished } from 'node:stream/promises';
import { version } from '../assets';
import { DEFAULT_BUDGET_USD } from '../fleet/run';
import { serve } from '../mcp/server';
import { fleetHome } from '../project/home';
import { realPath } from '../project/disk';
import { messageOf, Refusal } from '../refusal';
import type { Host } from '../round/host';
import { applyRun } from './apply';
import { readOptions, wrongUsage, type Arguments } from './arguments';
import { isSetUp, prepareModels } from './models';
import { prepareNetwork } from './network';
import { EXIT, type CliResult } from './output';
import { terminalHost } from './terminal-host';

/** Standard input and output carry the protocol, so this ends when the client closes them. */
export async function run(args: Arguments, signal: AbortSignal): Promise<CliResult> {
  const [folder = '.', ...more] = args.words;
  if (more.length || args.values.check || args.values.trace) throw wrongUsage('mcp takes a folder, and no task.');
  try {
    process.chdir(folder);
  } catch (error) {
    throw new Refusal(`Cannot work in ${folder}: ${messageOf(error)}`);
  }
  const options = readOptions(args);
  const connectedBrain = args.values.brain || isSetUp(options.brain) ? options.brain : undefined;
  prepareNetwork();
  prepareModels({ ...options, brain: connectedBrain });

  const here = realPath('.');

  function openHost(): Host {
    // Some agents start their servers there, whatever project is open.
    if (here === realPath(homedir()) || here === dirname(here))
      throw new Refusal(`Fleet was started in ${here}, which is no project. Start it as: fleet mcp FOLDER`);
    return terminalHost(options);
  }

  const end = serve({
    version: await version(),
    budgetUsd: options.budgetUsd ?? DEFAULT_BUDGET_USD,
    connectedBrain,
    folder: here,
    home: fleetHome(),
    openHost,
    write: applyRun,
  });
  await finished(process.stdin, { signal }).catch(() => undefined);
  await end();
  return { exit: EXIT.done, text: '' };
}
