import { t } from '@vscode/l10n';
import { untilAborted } from '../abort';
import type { Draft } from '../draft/draft';
import type { Patience } from '../project/commands/patience';
import { isLocalRequest } from '../project/commands/server';
import type { CopyResult, Overlay } from '../project/copy/private-copy';
import type { Root } from '../project/roots';
import { messageOf, Refusal } from '../refusal';
import type { Narrowing } from '../runners/adapters/reporter';
import { blockedAsWhole } from '../runners/blocked';
import { FAILURE_START } from '../runners/failed-tests';
import { observe } from '../runners/observe';
import type { RunLog } from '../runs/log';
import type { Progress } from '../runs/progress';
import type { Thread } from '../runs/thread';
import { hasNetwork } from '../schemas/access';
import { commandResultSchema, type CommandResult } from '../schemas/command-result';
import type { EventOf, Fields } from '../schemas/events';
import type { Proof } from '../schemas/proof';
import { agreed } from '../schemas/questions';
import { observationSchema, type Observation } from '../schemas/results';
import type { Command } from '../schemas/task';
import { CommandPermissions, type CommandRequest } from './command-permissions';
import type { Host } from './host';
import { mayRunModelsCode, openSandbox } from './sandbox-permissions';
import type { User } from './user';

export const TIME_LIMIT_SECONDS = 300;
const HEAD_START_MS = 200;

interface Execution extends Command {
  purpose: EventOf<'commandStarted'>['purpose'];
  files?: Overlay;
  /** Other files of which to tell whether it reads or rewrites them. */
  watched?: string[];
  env?: Record<string, string>;
  /** What earlier commands left in the copy is cleared first. */
  isClean?: boolean;
  /** In place of the usual time limit and its question. */
  patience?: Partial<Patience>;
  /** Starts the server to which it makes a request. Once the evidence has one, every such command gets that. */
  serve?: string;
}

export type Ended = Omit<Fields<'commandEnded'>, 'id'>;

export const readObservation = (log: RunLog, blob: string): Observation =>
  observationSchema.parse(JSON.parse(log.blob(blob).toString()));

/** The only way to run a command: with the user's permission, in the private copy. */
export class Commands {
  /** Settles with why there is no copy, if there is none. */
  private copy?: Promise<string | undefined>;
  /** A command has run since the copy was made. What it built or wrote must not sway a check. */
  private isUsed = false;
  private runsModelsCode = true;
  private readonly foreground = new AbortController();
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

  /** Settles whether there is a sandbox. Copying starts with the run, but lets the evidence and the first request go ahead. */
  async open(): Promise<void> {
    // Check again is the way back from keeping a check blocked.
    if (this.thread.state.isRecheck && this.host.permissions().refused?.length)
      this.host.savePermissions({ ...this.host.permissions(), refused: [] });
    this.runsModelsCode = await mayRunModelsCode(this.thread, this.host, this.user);
    this.headStart = setTimeout(() => void this.prepare(), HEAD_START_MS);
  }

  /** Begins to copy. Only commands wait for it. */
  prepare(): Promise<string | undefined> {
    return (this.copy ??= this.update('sync'));
  }

  /** The next command gets a copy of the user's files as they are then. */
  invalidate(): void {
    // The copy cannot be renewed while the baseline runs in it.
    this.foreground.abort();
    [this.copy, this.isUsed] = [undefined, false];
  }

  /** The command as the user allows it, or undefined. */
  permit(thread: Thread, request: CommandRequest): Promise<string | undefined> {
    const isUsersOwn = ['reproduce', 'serve', 'baseline'].includes(request.purpose);
    return isUsersOwn || this.runsModelsCode ? this.permissions.permit(thread, request) : Promise.resolve(undefined);
  }

  async copyRoots(): Promise<Root[]> {
    await this.prepare();
    return this.host.copy.roots;
  }

  /** How commands have been confined. */
  async sandbox(): Promise<Proof['sandbox']> {
    if (!(await this.host.copy.hasSandbox())) return 'off';
    return hasNetwork(this.host.permissions().granted ?? []) ? 'withNetwork' : 'on';
  }

  isAllowed(command: string): boolean {
    return this.permissions.isAllowed(this.thread.state, command);
  }

  /** Runs a command that `permit` has returned, in the copy as the last one left it. */
  async run(thread: Thread, execution: Execution): Promise<CommandResult> {
    const { result } = await this.step(thread, execution, async (inner) => {
      const ran = await this.execute(inner, execution);
      return { result: commandResultSchema.parse({ ...ran, blocked: await blockedAsWhole(ran) }) };
    });
    return result;
  }

  /** Runs a check in a clean copy, with its runners reporting test by test. If the sandbox blocks it, the user is asked. */
  async observe(thread: Thread, execution: Execution & Narrowing): Promise<Ended> {
    const ended = await this.observeOnce(thread, execution);
    const { blocked, mayNeed } = ended.result;
    const needs = ['baseline', 'bisect'].includes(execution.purpose) ? undefined : (blocked?.needs ?? mayNeed);
    const isOpened = needs && (await openSandbox(thread, this.host, this.user, execution.command, needs));
    return isOpened ? this.observe(thread, execution) : ended;
  }

  private observeOnce(
    thread: Thread,
    { only, skipsLinters, isClean = true, ...execution }: Execution & Narrowing,
  ): Promise<Ended> {
    const { copy } = this.host;
    return this.step(thread, { ...execution, isClean }, async (inner) => {
      const { results, stoppedIn, usage, ...result } = await observe(
        { command: execution.command, cwd: execution.cwd, copyRoots: copy.roots, only, skipsLinters },
        (command, env) => this.execute(inner, { serve: this.serverFor(execution), ...execution, command, env }),
        (text) => copy.clean(text, this.host.secrets()),
      );
      const seen = inner.log.store(Buffer.from(JSON.stringify({ results, stoppedIn, usage })));
      return { result: commandResultSchema.parse(result), seen };
    });
  }

  /** Aborts when a command that someone waits for needs the copy. */
  get idle(): AbortSignal {
    return AbortSignal.any([this.foreground.signal, this.thread.signal]);
  }

  private step(
    thread: Thread,
    { command, cwd, purpose, isClean }: Execution,
    work: (inner: Thread) => Promise<Ended>,
  ): Promise<Ended> {
    if (purpose !== 'baseline') this.foreground.abort();
    return thread.step('commandEnded', async (inner) => {
      const id = inner.name;
      const wasInterrupted = inner.state.startedCommands.has(id);
      if (
        wasInterrupted &&
        !(await this.user.agrees(inner, {
          kind: 'command',
          command,
          cwd,
          purpose: 'interrupted',
          isSandboxed: await this.host.copy.hasSandbox(),
        }))
      ) {
        return { id, result: notStarted(t('It was interrupted, and was not run again.')) };
      }
      if (isClean && this.isUsed) [this.copy, this.isUsed] = [this.update('restore'), false];
      const obstacle = await untilAborted(this.prepare(), inner.signal);
      if (obstacle) return { id, result: notStarted(obstacle) };
      inner.log.append('commandStarted', { id, command, purpose });
      this.isUsed = true;
      return { id, ...(await work(inner)) };
    });
  }

  /** Resolves once every process has ended and the copy is free for another run. */
  async release(): Promise<void> {
    clearTimeout(this.headStart);
    await this.copy;
    await this.host.copy.release();
  }

  private async execute(thread: Thread, execution: Execution): Promise<CopyResult> {
    const { command, cwd, files, watched, env, patience, serve = this.serverFor(execution) } = execution;
    const { timeLimitSeconds = TIME_LIMIT_SECONDS } = this.host;
    let seconds = 0;
    const extend = (withdrawn: AbortSignal): Promise<boolean> =>
      this.user.agreesUntil(withdrawn, thread, { kind: 'moreTime', command, seconds: (seconds += timeLimitSeconds) });
    const { signal } = thread;
    const { granted, commands } = this.host.permissions();
    return this.host.copy
      .run(command, {
        cwd,
        files,
        watched,
        env,
        signal,
        extend,
        failureStart: FAILURE_START,
        timeLimitSeconds,
        ...patience,
        serve,
        granted,
        ownCommands: [thread.state.task.check ?? [], commands].flat().map((own) => own.command),
        secrets: this.host.secrets(),
      })
      .catch((error: unknown) => {
        signal.throwIfAborted();
        return notStarted(messageOf(error));
      });
  }

  /** A project's tests start their own, on what may be the same port. */
  private serverFor({ command }: Command): string | undefined {
    const { serve, check } = this.thread.state.evidence ?? {};
    return check && (command === check.command || isLocalRequest(command)) ? serve : undefined;
  }

  private async update(how: 'sync' | 'restore'): Promise<string | undefined> {
    const { log, state, signal } = this.thread;
    try {
      await this.host.copy[how]({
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
