import type { AgentRuntime } from '../agent/request';
import { Draft } from '../draft/draft';
import type { Progress } from '../runs/progress';
import type { RunState } from '../runs/state';
import type { RunView } from '../runs/view';
import type { Task } from '../schemas/task';
import { Budget } from './budget';
import { Commands } from './commands';
import type { Host } from './host';
import { Recovery } from './recovery';
import type { Round } from './round';
import { User } from './user';

/** The parts of a round. A mode has them all, and gives each function those that it needs. */
export interface Job extends AgentRuntime {
  round: Round;
  state: RunState;
  host: Host;
  /** The task as the user gave it, for the evidence to search whole. */
  given: Task;
  user: User;
  budget: Budget;
  recovery: Recovery;
  progress: Progress;
  draft: Draft;
  commands: Commands;
}

export async function openJob(
  round: Round,
  view: RunView,
  parts: Pick<Job, 'host' | 'given' | 'progress'>,
): Promise<Job> {
  const { log, state } = round.thread;
  const { host, progress } = parts;
  const user = new User(host, round);
  const draft = new Draft(log, await host.openProject(), (thread, path) => user.askToRead(thread, path));
  return {
    ...parts,
    round,
    state,
    user,
    draft,
    models: host.models,
    notBefore: new Map(),
    mask: host.projectSecrets.mask,
    budget: new Budget(view, user),
    recovery: new Recovery(user, round, host),
    commands: new Commands(round.thread, host, user, draft, progress),
  };
}
