import { Run } from '../fleet/run';
import { readOptions, wrongUsage, type Arguments } from './arguments';
import type { CliResult } from './output';
import { carryThrough } from './run-task';
import { findRun } from './stored-runs';
import { terminalHistory } from './terminal-host';

const CAN_GO_ON = ['interrupted', 'stopped', 'failed'];

/** Resumes a run, or follows it up. What its own command line allowed is still allowed. */
export function run(args: Arguments, signal: AbortSignal): Promise<CliResult> {
  if (args.values.check ?? args.values.trace ?? args.values.brain)
    throw wrongUsage('A run keeps its brain, check and trace. Start a new run to change them.');
  const options = readOptions(args);
  const history = terminalHistory();
  const log = history.open(findRun(args, history));
  const { task, brain } = log.state;
  const message = args.words.slice(1).join(' ').trim();
  const request = { ...options, task, brain: brain.id, allowed: [...(task.allowed ?? []), ...options.allowed] };

  return carryThrough(request, signal, (host) => {
    const stored = Run.open(log, host);
    const { status, budgetUsd } = stored.view;
    stored.refuseIfElsewhere();
    if (!message && !CAN_GO_ON.includes(status))
      throw wrongUsage('This run has ended. Give a message to follow it up.');
    if (options.budgetUsd && options.budgetUsd !== budgetUsd)
      stored.log.append('budgetRaised', { budgetUsd: options.budgetUsd });
    if (message) stored.say(message);
    else if (status === 'interrupted') stored.resume();
    else stored.retry();
    return stored;
  });
}
