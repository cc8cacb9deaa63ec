// Brings a leased copy to the project's state, and back to it after commands have run.
import { join } from 'node:path';
import { mentionedIn } from '../ripgrep';
import type { Root } from '../roots';
import { secretSearch, type SecretSearch } from '../sandbox/credentials';
import type { SandboxTool } from '../sandbox/detect';
import { Sandbox } from '../sandbox/sandbox';
import { surroundingsOf } from '../sandbox/surroundings';
import { treesAround } from '../trees';
import { secretVariables } from './environment';
import { approveFirstCopy, type Approver } from './first-copy';
import { inPlace, layOut, type Layout } from './layout';
import type { MirrorJob } from './mirror';
import { Layer } from './overlay';
import { findSiblings } from './siblings';
import { CACHES, MANIFEST, recordedSize, recordSize, SIZE, type Lease } from './store';
import { keepsAccessTimes } from './usage';

/** These need the secrets that matter most, and no check runs them. */
const NOT_DEPLOYMENT = [
  '--iglob=!*{deploy,release,publish}*',
  '--iglob=!{Dockerfile*,Jenkinsfile,*compose*.y*ml,*.tf,.env.*}',
];

export interface SyncOptions extends Approver {
  unsaved: Map<string, Buffer>;
  onProgress?(done: number, total: number): void;
}

/** What is found out once for each lease. */
export interface Survey {
  lease: Lease;
  /** The folders of the project's roots. */
  originals: string[];
  layout: Layout;
  /** The layout as commands see it. */
  inside: Layout;
  tooLarge: string[];
  surroundings: string[];
  search: SecretSearch;
  seesReads: boolean;
  tool?: SandboxTool;
  /** The environment's secrets that the project's own files do not name. */
  unneeded: string[];
}

/** The state that the last sync gave the copy, and what lies over it now. */
export interface Synced extends Survey {
  baseline: Uint8Array;
  unsaved: SyncOptions['unsaved'];
  layer: Layer;
  sandbox?: Sandbox;
}

/** Whether commands find the copy at the project's own path. */
export const isMounted = (tool?: SandboxTool): boolean => tool?.name === 'bubblewrap';

export async function surveyOf(
  roots: Root[],
  lease: Lease,
  tool: SandboxTool | undefined,
  signal: AbortSignal,
): Promise<Survey> {
  const { copied, tooLarge } = await findSiblings(roots, lease, signal);
  const layout = layOut(roots, lease.folder, copied);
  const inside = isMounted(tool) ? inPlace(layout, roots) : layout;
  const originals = roots.map(({ folder }) => folder);
  const secret = secretVariables();
  const trees = treesAround(originals);
  const search = secretSearch();
  const [needed, surroundings] = await Promise.all([
    mentionedIn(trees, secret, NOT_DEPLOYMENT),
    tool ? surroundingsOf(trees, tooLarge, search) : [],
  ]);
  const unneeded = secret.filter((name) => !needed.includes(name));
  return {
    lease,
    originals,
    layout,
    inside,
    tooLarge,
    surroundings,
    search,
    tool,
    unneeded,
    seesReads: await keepsAccessTimes(lease.folder),
  };
}

export async function fill(survey: Survey, fleetHome: string, options: SyncOptions): Promise<Synced> {
  const { lease, layout, originals, surroundings, search, tool } = survey;
  const recorded = await recordedSize(lease.folder);
  const expected = recorded ?? (await approveFirstCopy(layout, lease, options));
  if (!recorded) await recordSize(lease.folder, expected);

  let done = 0;
  const report = (files: number): void => options.onProgress?.((done += files), Math.max(done, expected.files));
  const mirrored = await lease.thread.run('mirror', mirrorJob(survey), options.signal, report);
  const { baseline, linked, borrowed, ...copied } = mirrored;
  await recordSize(lease.folder, copied);
  options.onProgress?.(copied.files, copied.files);
  const sandbox =
    tool &&
    new Sandbox(tool, { trees: layout.trees, roots: originals, linked, surroundings, search, borrowed, fleetHome });
  return withUnsaved({ ...survey, baseline, sandbox, unsaved: options.unsaved });
}

export async function undoChanges(synced: Synced, signal: AbortSignal): Promise<Synced> {
  const job = { ...mirrorJob(synced), baseline: synced.baseline };
  return withUnsaved({ ...synced, baseline: await synced.lease.thread.run('restore', job, signal) });
}

const mirrorJob = ({ layout, lease: { folder }, tool }: Survey): MirrorJob => ({
  isMounted: isMounted(tool),
  layout,
  folder,
  manifest: join(folder, MANIFEST),
  kept: [MANIFEST, SIZE, CACHES],
});

async function withUnsaved(synced: Omit<Synced, 'layer'>): Promise<Synced> {
  const layerOn = (shelf: string): Layer => new Layer(synced.layout.roots, join(synced.lease.folder, 'shelf', shelf));
  await layerOn('saved').lay(synced.unsaved);
  return { ...synced, layer: layerOn('synced') };
}
