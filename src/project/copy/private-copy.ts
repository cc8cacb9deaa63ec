import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { errorCode, messageOf, Refusal } from '../../refusal';
import type { Need, Obstacle } from '../../schemas/access';
import type { CommandResult } from '../../schemas/command-result';
import { runCommand, type Limits } from '../commands/run-command';
import { realPath } from '../disk';
import { mentionedIn } from '../ripgrep';
import { toAbsolute, type Root } from '../roots';
import { findSandbox, type SandboxTool } from '../sandbox/detect';
import { Sandbox } from '../sandbox/sandbox';
import { maskSecrets, secretsOfEnvFile, secretValues } from '../secrets';
import { treesAround } from '../trees';
import { commandToCopy } from './command-paths';
import { environmentFor, secretVariables } from './environment';
import { approveFirstCopy, type Approver } from './first-copy';
import { inPlace, isInCopy, layOut, type Layout } from './layout';
import type { MirrorJob } from './mirror';
import { Layer, type Overlay } from './overlay';
import { toProject } from './path-text';
import { findSiblings } from './siblings';
import {
  CACHES,
  evictCopies,
  leaseCopy,
  MANIFEST,
  SIZE,
  recordedSize,
  recordSize,
  usualFolder,
  type Lease,
} from './store';
import { cachesOf, GO_CACHE, withTempFolder } from './temp-folder';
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
  /** The user's own commands. A secret of the environment is passed on only if they or the project name it. */
  ownCommands?: string[];
  /** What the user has opened the sandbox to. */
  granted?: Need[];
}

export interface CopyResult extends CommandResult {
  /** Undefined where the disk keeps no access times. */
  usage?: Usage;
  /** In a sandbox: what a failure's text shows that it refused the command. */
  needsIn?: (failure: string) => Promise<Need[]>;
}

/** What is found out once for each lease. */
interface Survey {
  lease: Lease;
  layout: Layout;
  tooLarge: string[];
  seesReads: boolean;
  tool?: SandboxTool;
  /** The environment's secrets that the project's own files do not name. */
  unneeded: string[];
}

/** The state that the last sync gave the copy, and what lies over it now. */
interface Synced extends Survey {
  baseline: Uint8Array;
  unsaved: SyncOptions['unsaved'];
  layer: Layer;
  sandbox?: Sandbox;
}

const isMounted = (tool?: SandboxTool): boolean => tool?.name === 'bubblewrap';

/** A full copy of the workspace in which commands run, within a sandbox where there is one. */
export class PrivateCopy {
  private queue: Promise<unknown> = Promise.resolve();
  private lease?: Lease;
  private survey?: Survey;
  private synced?: Synced;
  private tool?: ReturnType<typeof findSandbox>;
  private envSecrets: string[] = [];

  /** Touches nothing. `home` is Fleet's own data folder. */
  constructor(
    private readonly originals: Root[],
    private readonly home: string,
    private readonly wantsSandbox = true,
  ) {}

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
    return this.layoutInside.roots;
  }

  /** The folders and files beside the project that it names, and that were too large to copy. Read it after `sync`. */
  get missingSiblings(): string[] {
    return this.survey?.tooLarge ?? [];
  }

  private get layout(): Layout {
    return this.survey?.layout ?? layOut(this.originals, usualFolder(this.home, this.originals));
  }

  private get layoutInside(): Layout {
    return isMounted(this.survey?.tool) ? inPlace(this.layout, this.originals) : this.layout;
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
      const { layout, lease, layer, seesReads, sandbox, unneeded } = this.synced;
      lease.lost.throwIfAborted();
      await layer.lay(options.files);
      const inside = this.layoutInside;
      const cwd = folderAt(layout, inside, options.cwd);
      const { secrets = [], ownCommands = [], granted = [] } = options;
      const limits = { ...options, signal: AbortSignal.any([options.signal, lease.lost]) };
      const withheld = unneeded.filter((name) => !ownCommands.some((own) => own.includes(name)));
      return withTempFolder(lease, async (temp) => {
        const variables = {
          ...Object.fromEntries(withheld.map((name) => [name, undefined])),
          ...(sandbox && { GOCACHE: join(temp, GO_CACHE) }),
          ...{ TMPDIR: temp, TMP: temp, TEMP: temp },
          ...options.env,
        };
        const launch = {
          command: commandToCopy(inside, command),
          cwd,
          env: environmentFor(inside, cwd, variables, secrets),
        };
        const writable = [...cachesOf(lease), ...(options.env?.FLEET_RECORDS ? [options.env.FLEET_RECORDS] : [])];
        const confined = await sandbox?.confine({ ...launch, temp, writable, granted });
        const usage = seesReads ? await watchUsage(layer.locate(options.files)) : undefined;
        const clean = (output: string): string => this.clean(output, secrets);
        const context = { ...launch, ...confined, cwd: inside === layout ? cwd : temp };
        const result = await runCommand(launch.command, context, limits, clean);
        return {
          ...result,
          ...(usage && { usage: await usage() }),
          ...(confined && { needsIn: await confined.ended() }),
        };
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
        if (this.survey?.lease !== this.lease)
          this.survey = { ...(await surveyOf(this.originals, this.lease, signal)), tool };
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
    const { baseline, linked, borrowed, ...copied } = await lease.thread.run(
      'mirror',
      mirrorJob(survey),
      options.signal,
      (files) => {
        done += files;
        options.onProgress?.(done, Math.max(done, expected.files));
      },
    );
    await recordSize(folder, copied);
    options.onProgress?.(copied.files, copied.files);
    this.envSecrets = await secretsIn(copied.envFiles);
    const roots = this.originals.map((root) => root.folder);
    const workspace = { trees: layout.trees, roots, linked, borrowed, fleetHome: this.home };
    const sandbox = survey.tool && new Sandbox(survey.tool, workspace);
    return withUnsaved({ ...survey, baseline, sandbox, unsaved: options.unsaved });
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
  const secret = secretVariables();
  const needed = await mentionedIn(treesAround(roots.map((root) => root.folder)), secret);
  const unneeded = secret.filter((name) => !needed.includes(name));
  return { lease, layout, tooLarge, unneeded, seesReads: await keepsAccessTimes(lease.folder) };
}

const mirrorJob = ({ layout, lease: { folder }, tool }: Survey): MirrorJob => ({
  isMounted: isMounted(tool),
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

/** A folder of the copy, as commands see it. */
function folderAt(layout: Layout, inside: Layout, path: string | undefined): string {
  const [folder, seen] = [layout, inside].map(({ roots }) =>
    path && path !== '.' ? toAbsolute(roots, path) : roots[0]?.folder,
  );
  if (folder && existsSync(folder) && isInCopy(realPath(folder), layout)) return seen!;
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
