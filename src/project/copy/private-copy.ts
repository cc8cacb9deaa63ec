import { t } from '@vscode/l10n';
import { errorCode, Refusal } from '../../refusal';
import type { Obstacle } from '../../schemas/access';
import { whyUnwritable } from '../disk-trouble';
import { ProjectSecrets } from '../project-secrets';
import type { Root } from '../roots';
import { findSandbox } from '../sandbox/detect';
import { layOut, type Layout } from './layout';
import type { Overlay } from './overlay';
import { toProject } from './path-text';
import { runInCopy, type CommandOptions, type CopyResult } from './run-in-copy';
import { evictCopies, leaseCopy, usualFolder, type Lease } from './store';
import { fill, isMounted, surveyOf, undoChanges, type Survey, type Synced, type SyncOptions } from './sync';

export type { CommandOptions, CopyResult, Overlay, SyncOptions };

/** A full copy of the workspace in which commands run, within a sandbox where there is one. */
export class PrivateCopy {
  private readonly secrets: ProjectSecrets;
  private readonly wantsSandbox: boolean;
  private queue: Promise<unknown> = Promise.resolve();
  private lease?: Lease;
  private survey?: Survey;
  private synced?: Synced;
  private tool?: ReturnType<typeof findSandbox>;

  /** Touches nothing. `home` is Fleet's own data folder. */
  constructor(
    private readonly originals: Root[],
    private readonly home: string,
    { secrets = new ProjectSecrets(originals), wantsSandbox = true } = {},
  ) {
    [this.secrets, this.wantsSandbox] = [secrets, wantsSandbox];
  }

  /** Why commands would run without the sandbox that is wanted, if they would. */
  async sandboxObstacle(): Promise<Obstacle | undefined> {
    const found = await this.findTool();
    return typeof found === 'string' ? found : undefined;
  }

  async hasSandbox(): Promise<boolean> {
    return typeof (await this.findTool()) === 'object';
  }

  /** Where commands find each root's copy. Read it after `sync`, which may have had to take a spare copy. */
  get roots(): Root[] {
    return (this.survey?.inside ?? this.layout).roots;
  }

  /** The folders and files beside the project that it names, and that were too large to copy. Read it after `sync`. */
  get missingSiblings(): string[] {
    return this.survey?.tooLarge ?? [];
  }

  private get layout(): Layout {
    return this.survey?.layout ?? layOut(this.originals, usualFolder(this.home, this.originals));
  }

  /** The answer holds until the copy is released, so that no command goes without a sandbox that was promised. */
  private findTool(): ReturnType<typeof findSandbox> | undefined {
    return this.wantsSandbox ? (this.tool ??= findSandbox()) : undefined;
  }

  /** Takes the lock, and makes the copy equal to the project with its unsaved typing, whatever commands did to it. */
  sync(options: SyncOptions): Promise<void> {
    return this.update(options, false);
  }

  /**
   * Returns the copy to the state of its last sync, whatever the user has changed since. Only a file that a command or
   * an overlay has replaced comes from the project again. Once the lock has been given up or lost, this is a sync.
   */
  restore(options: SyncOptions): Promise<void> {
    return this.update(options, true);
  }

  /** Runs a shell command, one at a time in call order. Rejects with the signal's reason on abort. */
  run(command: string, options: CommandOptions): Promise<CopyResult> {
    return this.inTurn(options.signal, async () => {
      if (!this.synced) throw new Refusal(t('The private copy is not ready, so no command can run.'));
      return runInCopy(this.synced, command, options, (output) => this.clean(output, options.secrets));
    });
  }

  /** Does to a text what `run` does to output: shows the project's own paths, and masks secrets. */
  clean(text: string, secrets: string[] = []): string {
    this.secrets.addKeys(secrets);
    return this.secrets.mask(toProject(this.layout, text));
  }

  /** Gives up the lock, once everything asked before has ended. A later `sync` takes it again. */
  release(): Promise<void> {
    return this.inTurn(undefined, async () => {
      const { lease } = this;
      this.lease = this.synced = this.tool = undefined;
      await lease?.release();
    });
  }

  private update(options: SyncOptions, isRestoring: boolean): Promise<void> {
    return this.inTurn(options.signal, async () => {
      const earlier = isRestoring ? this.synced : undefined;
      this.synced = undefined;
      const found = await this.findTool();
      const tool = typeof found === 'string' ? undefined : found;
      try {
        if (!this.lease || this.lease.lost.aborted) {
          await this.lease?.release();
          this.lease = await leaseCopy(this.home, this.originals, isMounted(tool));
          await evictCopies(this.home, this.lease.folder, options.signal);
        }
        const signal = AbortSignal.any([options.signal, this.lease.lost]);
        if (this.survey?.lease !== this.lease) this.survey = await surveyOf(this.originals, this.lease, tool, signal);
        this.synced = await (earlier?.lease === this.lease
          ? undoChanges(earlier, signal)
          : fill(this.survey, this.home, { ...options, signal }));
        if (!earlier) this.secrets.refresh();
      } catch (error) {
        if (options.signal.aborted || !errorCode(error)) throw error;
        throw new Refusal(t('Fleet could not make its private copy: {0}', whyUnwritable(error, this.home)));
      }
    });
  }

  /** Work that is aborted while it waits rejects at once, and never starts. */
  private inTurn<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal?.reason as Error);
      if (signal?.aborted) return giveUp();
      signal?.addEventListener('abort', giveUp);
      this.queue = this.queue.then(() => {
        signal?.removeEventListener('abort', giveUp);
        return signal?.aborted ? undefined : work().then(resolve, reject);
      });
    });
  }
}
