// Runs one command in a synced copy: its files, its environment and its sandbox.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../refusal';
import type { Need } from '../../schemas/access';
import type { CommandResult } from '../../schemas/command-result';
import { runCommand, type Limits } from '../commands/run-command';
import { portOf, withServer } from '../commands/server';
import { realPath } from '../disk';
import { toAbsolute } from '../roots';
import type { Refusals } from '../sandbox/refusals';
import { commandToCopy } from './command-paths';
import { environmentFor, without } from './environment';
import { isInCopy } from './layout';
import type { Overlay } from './overlay';
import type { Survey, Synced } from './sync';
import { cachesOf, GO_CACHE, withTempFolder } from './temp-folder';
import { watchUsage, type Usage } from './usage';

export interface CommandOptions extends Limits {
  /** Laid over the synced state, in place of any earlier overlay. */
  files?: Overlay;
  /** Other files whose usage is wanted. */
  watched?: string[];
  /** A project path, which may lead up into the monorepo around a root. The default is the first root. */
  cwd?: string;
  env?: Record<string, string>;
  /** Starts the server to which the command makes a request. */
  serve?: string;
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
  /** Undefined without a sandbox. */
  refusals?: Refusals;
}

export async function runInCopy(
  synced: Synced,
  command: string,
  options: CommandOptions,
  clean: (output: string) => string,
): Promise<CopyResult> {
  const { layout, inside, lease, layer, seesReads, sandbox, unneeded } = synced;
  const { secrets = [], ownCommands = [], granted = [] } = options;
  lease.lost.throwIfAborted();
  await layer.lay(options.files);
  const cwd = folderAt(synced, options.cwd);
  const limits = { ...options, signal: AbortSignal.any([options.signal, lease.lost]) };
  const allowed = [...ownCommands, ...granted.map(({ kind, what }) => (kind === 'variable' ? what : ''))];
  const withheld = unneeded.filter((name) => !allowed.some((text) => text.includes(name)));
  return withTempFolder(lease, async (temp) => {
    const variables = {
      ...without(withheld),
      ...(sandbox && { GOCACHE: join(temp, GO_CACHE) }),
      ...{ TMPDIR: temp, TMP: temp, TEMP: temp },
      ...options.env,
    };
    const env = environmentFor(inside, cwd, variables, secrets);
    const [request, server] = [command, options.serve ?? ''].map((line) => commandToCopy(inside, line));
    // What a probe has to prepare, it prepares for the server too.
    const line = [options.env?.FLEET_PRELUDE, server ? withServer(server, request!) : request]
      .filter(Boolean)
      .join('; ');
    const launch = { command: line, cwd, env };
    const writable = [...cachesOf(lease), ...(options.env?.FLEET_RECORDS ? [options.env.FLEET_RECORDS] : [])];
    const confined = await sandbox?.confine({ ...launch, temp, writable, granted, withheld });
    const usage = seesReads
      ? await watchUsage(layer.locate(options.files), layer.locateOthers(options.watched))
      : undefined;
    // A folder that only the copy has is not there until the sandbox has mounted it.
    const context = { ...launch, ...confined, cwd: inside === layout ? cwd : temp };
    const result = await runCommand(launch.command, context, limits, clean);
    const refusals = await confined?.ended();
    return {
      ...result,
      ...(usage && { usage: await usage() }),
      ...(refusals && { refusals: server ? butForPort(refusals, portOf(command)) : refusals }),
    };
  });
}

/** The user's own server may listen on the same port outside. That is the very one which the request must not reach. */
function butForPort(refusals: Refusals, port?: string): Refusals {
  const others = (needs: Need[]): Need[] => needs.filter(({ what }) => what !== `localhost:${port}`);
  return {
    shownBy: (failure) => refusals.shownBy(failure).then(others),
    suspectedOf: (failure) => refusals.suspectedOf(failure).then(others),
  };
}

/** A folder of the copy, as commands see it. */
function folderAt({ layout, inside }: Survey, path: string | undefined): string {
  const [folder, seen] = [layout, inside].map(({ roots }) =>
    path && path !== '.' ? toAbsolute(roots, path) : roots[0]?.folder,
  );
  if (folder && existsSync(folder) && isInCopy(realPath(folder), layout)) return seen!;
  throw new Refusal(t('{0} is not a folder of the project.', path ?? '.'));
}
