import type { Patience } from '../project/commands/patience';
import type { CommandOptions, CopyResult, Overlay, PrivateCopy } from '../project/copy/private-copy';
import type { Root } from '../project/roots';
import type { CommandResult } from '../schemas/command-result';
import type { Result, Selected } from '../schemas/results';
import type { Command } from '../schemas/task';
import { observe } from './observe';

export interface CheckOutcome extends CommandResult {
  results: Result[];
}

interface Variation {
  /** The project in another state, as these files make it. */
  files?: Overlay;
  only?: Selected[];
  patience?: Partial<Patience>;
}

/** A command that the user has allowed, to be run as often as it takes to understand it, each time in a clean copy. */
export interface RunnableCheck extends Command {
  copyRoots: Root[];
  /** Runs it with its runners reporting test by test. */
  observe(variation?: Variation): Promise<CheckOutcome>;
  /** Runs it as the probes have rewritten it. */
  run(command: string, env: Record<string, string>, patience?: Partial<Patience>): Promise<CommandResult>;
  /** Absent where there is nobody to ask. */
  askIfStuck?: (seconds: number, signal: AbortSignal) => Promise<boolean>;
}

/** A check outside any run, so with no log and no questions. The copy must be synced. */
export function checkInCopy(copy: PrivateCopy, check: Command, options: CommandOptions): RunnableCheck {
  const { roots: copyRoots } = copy;
  let isUsed = false;
  const run = async (command: string, more: Partial<CommandOptions>): Promise<CopyResult> => {
    if (isUsed)
      await copy.restore({ unsaved: new Map(), signal: options.signal, confirmLarge: () => Promise.resolve(true) });
    isUsed = true;
    return copy.run(command, { ...options, cwd: check.cwd, ...more });
  };
  return {
    ...check,
    copyRoots,
    run: (command, env, patience) => run(command, { env, ...patience }),
    observe: ({ files, only, patience } = {}) =>
      observe(
        { ...check, copyRoots, only },
        (command, env) => run(command, { env, files, ...patience }),
        (text) => copy.clean(text, options.secrets),
      ),
  };
}
