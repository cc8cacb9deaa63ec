import { t } from '@vscode/l10n';
import { untilAborted } from '../abort';
import type { Draft } from '../draft/draft';
import type { Overlay } from '../project/copy/private-copy';
import { messageOf, Refusal } from '../refusal';
import type { Progress } from '../runs/progress';
import type { Thread } from '../runs/thread';
import type { CommandResult } from '../schemas/command-result';
import type { EventOf } from '../schemas/events';
import { agreed } from '../schemas/questions';
import type { Command } from '../schemas/task';
import { CommandPermissions, type CommandRequest } from './command-permissions';
import type { Host } from './host';
import type { User } from './user';

export const TIME_LIMIT_SECONDS = 300;
const HEAD_START_MS = 200;

interface Execution extends Command {
  purpose: EventOf<'commandStarted'>['purpose'];
  files?: Overlay;
  env?: Record<string, string>;
}

/** The only way to run a command: with the user's permission, in the private copy. */
export class Commands {
  /** Settles with why there is no copy, if there is none. */
  private copy?: Promise<string | undefined>;
  /** The last command to have seen a change. What it built or wrote must not sway a different check. */
  private taint?: Execution;
  private headStart?: NodeJS.Timeout;
  private readonly permissions: CommandPermissions;

  constructor(
    /** The round's own. The copy outlasts the step that first needs it. */
    private readonly thread: Thread,
    private readonly host: Host,
    private readonly user: User,
    private readonly draft: Draft,
    private readonly progress: Progress,
  ) {
    this.permissions = new CommandPermissions(host, user);
  }

  /** Copying starts with the run, but lets the evidence and the first request go ahead of it. */
  prepareSoon(): void {
    this.headStart = setTimeout(() => void this.prepare(), HEAD_START_MS);
  }

  /** Begins to copy. Only commands wait for it. */
  prepare(): Promise<string | undefined> {
    return (this.copy ??= this.sync());
  }

  /** The next command gets a copy of the user's files as they are then. */
  invalidate(): void {
    this.copy = this.taint = undefined;
  }

  /** The command as the user allows it, or undefined. */
  permit(thread: Thread, request: CommandRequest): Promise<string | undefined> {
    return this.permissions.permit(thread, request);
  }

  /** Runs a command that `permit` has returned. Repeats of a check pass the same `execution`. */
  async run(thread: Thread, execution: Execution): Promise<CommandResult> {
    const { command, cwd, purpose } = execution;
    const { result } = await thread.step('commandEnded', async (inner) => {
      const id = inner.name;
      const wasInterrupted = inner.state.startedCommands.has(id);
      if (
        wasInterrupted &&
        !(await this.user.agrees(inner, { kind: 'command', command, cwd, purpose: 'interrupted' }))
      ) {
        return { id, result: notStarted(t('It was interrupted, and was not run again.')) };
      }
      if (this.taint && purpose !== 'agent' && this.taint !== execution) this.invalidate();
      if (purpose !== 'reproduce' && purpose !== 'before') this.taint = execution;
      const obstacle = await untilAborted(this.prepare(), inner.signal);
      if (obstacle) return { id, result: notStarted(obstacle) };
      inner.log.append('commandStarted', { id, command, purpose });
      return { id, result: await this.execute(inner, execution) };
    });
    return result;
  }

  /** Resolves once every process has ended and the copy is free for another run. */
  async release(): Promise<void> {
    clearTimeout(this.headStart);
    await this.copy;
    await this.host.copy.release();
  }

  private async execute(thread: Thread, { command, cwd, files, env }: Execution): Promise<CommandResult> {
    let seconds = 0;
    const extend = async (signal: AbortSignal): Promise<boolean> => {
      const question = { kind: 'moreTime', command, seconds: (seconds += TIME_LIMIT_SECONDS) } as const;
      return this.user
        .agrees(thread.branch('more', AbortSignal.any([signal, thread.signal])), question)
        .catch(() => false);
    };
    const { signal } = thread;
    return this.host.copy
      .run(command, {
        cwd,
        files,
        env,
        signal,
        extend,
        timeLimitSeconds: TIME_LIMIT_SECONDS,
        secrets: this.host.secrets(),
      })
      .catch((error: unknown) => {
        signal.throwIfAborted();
        return notStarted(messageOf(error));
      });
  }

  private async sync(): Promise<string | undefined> {
    const { log, state, signal } = this.thread;
    try {
      await this.host.copy.sync({
        unsaved: this.draft.project.unsaved,
        signal,
        onProgress: (done, total) => this.progress.showCopying({ done, total }),
        confirmLarge: async (size) =>
          agreed(
            state.answersTo('largeCopy')[0]?.answer ??
              (await this.user.ask(this.thread.branch('copy'), { kind: 'largeCopy', ...size })),
          ),
      });
      return undefined;
    } catch (error) {
      const cause =
        error instanceof Refusal ? error.message : t('Fleet could not make its private copy: {0}', messageOf(error));
      const text = t('{0} The run goes on without checks.', cause);
      if (!signal.aborted && state.lastNote !== text) log.append('noted', { text });
      return cause;
    } finally {
      this.progress.showCopying(undefined);
    }
  }
}

const notStarted = (output: string): CommandResult => ({ ending: 'unstartable', exitCode: null, output, seconds: 0 });
