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
import { offThread } from './off-thread';
import { Layer, type Overlay } from './overlay';
import { toProject } from './path-text';
import { evictCopies, leaseCopy, recordedSize, recordSize, usualFolder, type Lease } from './store';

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

/** A full copy of the workspace in which commands run, so that none of them touches the user's files. */
export class PrivateCopy {
  private queue: Promise<unknown> = Promise.resolve();
  private lease?: Lease;
  private layout?: Layout;
  private synced?: { layout: Layout; lease: Lease; layer: Layer; secrets: string[] };

  /** Touches nothing. `home` is Fleet's own data folder. */
  constructor(
    private readonly originals: Root[],
    private readonly home: string,
  ) {}

  /** Where each root's copy is. Read it after `sync`, which may have had to take a spare copy. */
  get roots(): Root[] {
    return (this.layout ?? layOut(this.originals, usualFolder(this.home, this.originals))).roots;
  }

  /** Takes the lock, and makes the copy equal to the project with its unsaved typing, whatever commands did to it. */
  sync(options: SyncOptions): Promise<void> {
    return this.inTurn(options.signal, async () => {
      this.synced = undefined;
      try {
        if (!this.lease || this.lease.lost.aborted) {
          this.lease = await leaseCopy(this.home, this.originals);
          await evictCopies(this.home, this.lease.folder, options.signal);
        }
        await this.fill(this.lease, options);
      } catch (error) {
        if (options.signal.aborted || !errorCode(error)) throw error;
        throw new Refusal(t('Fleet could not make its private copy in {0}: {1}', this.home, messageOf(error)));
      }
    });
  }

  /** Runs a shell command, one at a time in call order. Rejects with the signal's reason on abort. */
  run(command: string, options: CommandOptions): Promise<CommandResult> {
    return this.inTurn(options.signal, async () => {
      if (!this.synced) throw new Refusal(t('The private copy is not ready, so no command can run.'));
      const { layout, lease, layer } = this.synced;
      lease.lost.throwIfAborted();
      await layer.lay(options.files);
      const cwd = folderAt(layout, options.cwd);
      const env = environmentFor(layout, cwd, options.env ?? {}, options.secrets ?? []);
      const secrets = [...(options.secrets ?? []), ...this.synced.secrets, ...secretValues(process.env)];
      const signal = AbortSignal.any([options.signal, lease.lost]);
      return runCommand(commandToCopy(layout, command), { cwd, env }, { ...options, signal }, (output) =>
        maskSecrets(toProject(layout, output), secrets),
      );
    });
  }

  /** Gives up the lock, once everything asked before has ended. A later `sync` takes it again. */
  release(): Promise<void> {
    return this.inTurn(undefined, async () => {
      const { lease } = this;
      this.lease = this.synced = undefined;
      await lease?.release();
    });
  }

  private async fill(lease: Lease, options: SyncOptions): Promise<void> {
    const signal = AbortSignal.any([options.signal, lease.lost]);
    const layout = (this.layout = layOut(this.originals, lease.folder));
    const expected = (await recordedSize(lease.folder)) ?? (await approveFirstCopy(layout, lease.folder, options));
    await recordSize(lease.folder, expected);

    const shelf = join(lease.folder, 'shelf');
    const job = { layout, manifest: join(lease.folder, 'manifest'), shelf };
    let done = 0;
    const copied = await offThread('mirror', job, signal, (files) => {
      done += files;
      options.onProgress?.(done, Math.max(done, expected.files));
    });
    await recordSize(lease.folder, copied);
    await new Layer(this.roots, join(shelf, 'saved')).lay(options.unsaved);
    options.onProgress?.(copied.files, copied.files);
    const layer = new Layer(this.roots, join(shelf, 'synced'));
    this.synced = { layout, lease, layer, secrets: await secretsIn(copied.envFiles) };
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
