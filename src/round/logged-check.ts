import type { Overlay } from '../project/copy/private-copy';
import type { CheckOutcome, RunnableCheck } from '../runners/runnable-check';
import type { Thread } from '../runs/thread';
import type { Command } from '../schemas/task';
import { readObservation } from './commands';
import type { Job } from './job';

/** `seen` names the blob of its observation. */
export type LoggedOutcome = CheckOutcome & { seen?: string };

/** An allowed command whose every run is a step of the thread. `files` are laid over the copy for each. */
export function loggedCheck(
  { host, user, commands }: Pick<Job, 'host' | 'user' | 'commands'>,
  thread: Thread,
  check: Command & { serve?: string; files?: Overlay },
): RunnableCheck {
  const { command, cwd, serve, files } = check;
  const execution = { command, cwd, serve, files, purpose: 'reproduce', isClean: true } as const;
  const askIfStuck = (seconds: number, withdrawn: AbortSignal): Promise<boolean> =>
    user.agreesUntil(withdrawn, thread, { kind: 'stuck', command, seconds });
  return {
    command,
    cwd,
    copyRoots: host.copy.roots,
    askIfStuck: host.unattended ? undefined : askIfStuck,
    run: (command, env, patience) => commands.run(thread, { ...execution, command, env, patience }),
    async observe(variation): Promise<LoggedOutcome> {
      const { result, seen } = await commands.observe(thread, {
        ...execution,
        ...variation,
        ...(variation?.files && { purpose: 'bisect' }),
      });
      return { ...result, seen, results: seen ? readObservation(thread.log, seen).results : [] };
    },
  };
}
