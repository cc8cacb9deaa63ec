import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { errorCode, messageOf, Refusal } from '../../refusal';
import type { CommandResult } from '../../schemas/command-result';
import { runCommand, type Limits } from '../commands/run-command';
import { realPath } from '../disk';
import { toAbsolute, type Root } from '../roots';
import { maskSecrets, secretsOfEnvFile, secretValues } from '../secrets';
import { commandToCopy } from './command-paths';
import { environmentFor } from './environment';
import { approveFirstCopy, type Approver } from './first-copy';
import { isInCopy, layOut, type Layout } from './layout';
import type { MirrorJob } from './mirror';
import { Layer, type Overlay } from './overlay';
import { toProject } from './path-text';
import { findSiblings } from './siblings';
import {
  CACHES,
  evictCopies,
  leaseCopy,
  MANIFEST,
  recordedSize,
  recordSize,
  SIZE,
  usualFolder,
  type Lease,
} from './store';
import { withTempFolder } from './temp-folder';
import { keepsAccessTimes, watchUsage, type Usage } from './usage';

export type { Overlay };

export interface SyncOptions extends Approver {
  unsaved: Map<string, Buffer>;
  onProgress?(done: number, total: number): void;
}

export interface CommandOptions extends Limits {
  /** Laid over the synced state, in place of any earlier overlay. */
  files?: Overlay;
  /** A project path, which may lead up into the monorepo around a root. The default is the first root. */
  cwd?: string;
  env?: Record<string, string>;
  /** Exact values to mask and to keep out of the environment. */
  secrets?: string[];
}

export interface CopyResult extends CommandResult {
  /** Undefined where the disk keeps no access times. */
  usage?: Usage;
}

/** What is found out once for each lease. */
interface Survey {
  lease: Lease;
  layout: Layout;
  tooLarge: string[];
  seesReads: boolean;
}

/** The state that the last sync gave the copy, and what lies over it now. */
interface Synced extends Survey {
  baseline: Uint8Array;
  unsaved: SyncOptions['unsaved'];
  layer: Layer;
}

/** A full copy of the workspace in which commands run, so that none of them touches the user's files. */
export class PrivateCopy {
  private queue: Promise<unknown> = Promise.resolve();
  private lease?: Lease;
  private survey?: Survey;
  private synced?: Synced;
  private envSecrets: string[] = [];

  /** Touches nothing. `home` is Fleet's own data folder. */
  constructor(
    private readonly originals: Root[],
    private readonly home: string,
  ) {}

  /** Where each root's copy is. Read it after `sync`, which may have had to take a spare copy. */
  get roots(): Root[] {
    return this.layout.roots;
  }

  /** The folders and files beside the project that it names, and that were too large to copy. Read it after `sync`. */
  get missingSiblings(): string[] {
    return this.survey?.tooLarge ?? [];
  }

  private get layout(): Layout {
    return this.survey?.layout ?? layOut(this.originals, usualFolder(this.home, this.originals));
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
      const { layout, lease, layer, seesReads } = this.synced;
      lease.lost.throwIfAborted();
      await layer.lay(options.files);
      const cwd = folderAt(layout, options.cwd);
      const { secrets = [] } = options;
      const limits = { ...options, signal: AbortSignal.any([options.signal, lease.lost]) };
      return withTempFolder(lease, async (temp) => {
        const env = environmentFor(layout, cwd, { TMPDIR: temp, TMP: temp, TEMP: temp, ...options.env }, secrets);
        const usage = seesReads ? await watchUsage(layer.locate(options.files)) : undefined;
        const clean = (output: string): string => this.clean(output, secrets);
        const result = await runCommand(commandToCopy(layout, command), { cwd, env }, limits, clean);
        return usage ? { ...result, usage: await usage() } : result;
      });
    });
  }

  /** Does to a text what `run` does to output: shows the project's own paths, and masks secrets. */
  clean(text: string, secrets: string[] = []): string {
    return maskSecrets(toProject(this.layout, text), [...secrets, ...this.envSecrets, ...secretValues(process.env)]);
  }

  /** Gives up the lock, once everything asked before has ended. A later `sync` takes it again. */
  release(): Promise<void> {
    return this.inTurn(undefined, async () => {
      const { lease } = this;
      this.lease = this.synced = undefined;
      await lease?.release();
    });
  }

  private update(options: SyncOptions, isRestoring: boolean): Promise<void> {
    return this.inTurn(options.signal, async () => {
      const earlier = isRestoring ? this.synced : undefined;
      this.synced = undefined;
      try {
        if (!this.lease || this.lease.lost.aborted) {
          await this.lease?.release();
          this.lease = await leaseCopy(this.home, this.originals);
          await evictCopies(this.home, this.lease.folder, options.signal);
        }
        const signal = AbortSignal.any([options.signal, this.lease.lost]);
        if (this.survey?.lease !== this.lease) this.survey = await surveyOf(this.originals, this.lease, signal);
        this.synced = await (earlier?.lease === this.lease
          ? undoChanges(earlier, signal)
          : this.fill(this.survey, { ...options, signal }));
      } catch (error) {
        if (options.signal.aborted || !errorCode(error)) throw error;
        throw new Refusal(t('Fleet could not make its private copy in {0}: {1}', this.home, messageOf(error)));
      }
    });
  }

  private async fill(survey: Survey, options: SyncOptions): Promise<Synced> {
    const { lease, layout } = survey;
    const { folder } = lease;
    const recorded = await recordedSize(folder);
    const expected = recorded ?? (await approveFirstCopy(layout, lease, options));
    if (!recorded) await recordSize(folder, expected);

    let done = 0;
    const { baseline, ...copied } = await lease.thread.run('mirror', mirrorJob(survey), options.signal, (files) => {
      done += files;
      options.onProgress?.(done, Math.max(done, expected.files));
    });
    await recordSize(folder, copied);
    options.onProgress?.(copied.files, copied.files);
    this.envSecrets = await secretsIn(copied.envFiles);
    return withUnsaved({ ...survey, baseline, unsaved: options.unsaved });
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

async function surveyOf(roots: Root[], lease: Lease, signal: AbortSignal): Promise<Survey> {
  const { copied, tooLarge } = await findSiblings(roots, lease, signal);
  const layout = layOut(roots, lease.folder, copied);
  return { lease, layout, tooLarge, seesReads: await keepsAccessTimes(lease.folder) };
}

const mirrorJob = ({ layout, lease: { folder } }: Survey): MirrorJob => ({
  layout,
  folder,
  manifest: join(folder, MANIFEST),
  kept: [MANIFEST, SIZE, CACHES],
});

async function undoChanges(synced: Synced, signal: AbortSignal): Promise<Synced> {
  const job = { ...mirrorJob(synced), baseline: synced.baseline };
  return withUnsaved({ ...synced, baseline: await synced.lease.thread.run('restore', job, signal) });
}

async function withUnsaved(synced: Omit<Synced, 'layer'>): Promise<Synced> {
  const layerOn = (shelf: string): Layer => new Layer(synced.layout.roots, join(synced.lease.folder, 'shelf', shelf));
  await layerOn('saved').lay(synced.unsaved);
  return { ...synced, layer: layerOn('synced') };
}

function folderAt(layout: Layout, path: string | undefined): string {
  const folder = path && path !== '.' ? toAbsolute(layout.roots, path) : layout.roots[0]?.folder;
  if (folder && existsSync(folder) && isInCopy(realPath(folder), layout)) return folder;
  throw new Refusal(t('{0} is not a folder of the project.', path ?? '.'));
}

async function secretsIn(envFiles: string[]): Promise<string[]> {
  const secrets: string[] = [];
  for (const file of envFiles) {
    const text = new TextDecoder().decode(await readFile(file).catch(() => undefined));
    secrets.push(...secretsOfEnvFile(text));
  }
  return secrets;
}
