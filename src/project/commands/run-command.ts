import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../refusal';
import type { CommandResult } from '../../schemas/command-result';
import { Output } from './output';
import { CommandClock, type Patience } from './patience';
import { startTree, type SpawnContext } from './process-tree';
import { couldNotStart } from './unstartable';

/** How long to wait for the last output, should a process that could not be ended still hold the pipe. */
const DRAIN_MS = 400;

export interface Limits extends Patience {
  signal: AbortSignal;
  /** How the test runners begin a failure, which long output must keep. */
  failureStart?: RegExp;
}

/** Runs a shell command and leaves none of its processes behind. Rejects with the signal's reason on abort. */
export async function runCommand(
  command: string,
  context: SpawnContext,
  limits: Limits,
  rewrite: (output: string) => string,
): Promise<CommandResult> {
  const started = performance.now();
  const output = new Output(limits.failureStart);
  const clock = new CommandClock();
  const tree = await startTree(command, context, (text) => {
    clock.noteOutput();
    output.write(text);
  });
  const drained = Promise.allSettled(tree.output.map((stream) => finished(stream)));

  const over = new AbortController();
  let end: (Pick<CommandResult, 'ending' | 'exitCode'> & { seconds?: number }) | undefined;
  try {
    end = await Promise.race([
      tree.exited.then(
        (exitCode) => ({ ending: 'exited', exitCode }) as const,
        (error) => {
          output.write(messageOf(error));
          return { ending: 'unstartable', exitCode: null } as const;
        },
      ),
      clock.runOut(limits, over.signal).then((seconds) => ({ ending: 'timedOut', exitCode: null, seconds }) as const),
      limits.signal.aborted ? undefined : once(limits.signal, 'abort', { signal: over.signal }).then(() => undefined),
    ]);
  } finally {
    over.abort();
    await tree.kill();
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of tree.output) stream.destroy();
  }
  if (!end || limits.signal.aborted) throw limits.signal.reason;

  const text = output.text(rewrite);
  const ending = couldNotStart(end.exitCode, text) ? 'unstartable' : end.ending;
  const { exitCode, seconds = (performance.now() - started) / 1000 } = end;
  const digest = output.digestFor(text);
  return { ending, exitCode, output: text, ...(digest && { digest }), seconds: Math.round(seconds * 1000) / 1000 };
}
