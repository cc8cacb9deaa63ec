import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, parse } from 'node:path';
import { ifReadable, realPath } from '../disk';
import { ripgrep } from '../ripgrep';
import { contains, type Root } from '../roots';
import { isSecretFile } from '../secrets';
import { treesAround, upFrom } from '../trees';
import { layOut } from './layout';
import type { Size } from './sources';
import type { Lease } from './store';
import { upwardPathPattern, upwardPathsIn, type UpwardPath } from './upward-paths';

/** For all siblings together. */
const LIMIT: Size = { files: 50_000, bytes: 500 * 2 ** 20 };

const CODE_ONLY = ['--max-filesize=1M', '--glob=!*.{md,mdx,rst,adoc,map,log}'];
/** Tests of path handling are full of the likes of `../../etc/passwd`. */
const SYSTEM_FOLDER =
  /^(bin|boot|dev|etc|home|lib\w*|media|mnt|opt|private|proc|root|run|sbin|srv|sys|tmp|usr|var|Applications|Library|System|Users|Volumes|Windows|Program.*)$/i;
const PRIVATE_IN_HOME = /^(\.|Library$|AppData$)/;

/** Folders and files outside the workspace that it names by a relative path. Paths are absolute. */
export interface Siblings {
  copied: string[];
  tooLarge: string[];
}

export async function findSiblings(roots: Root[], lease: Lease, signal: AbortSignal): Promise<Siblings> {
  const trees = treesAround(roots.map((root) => root.folder));
  const siblings: Siblings = { copied: [], tooLarge: [] };
  const room = { ...LIMIT };
  // A sibling may have siblings of its own, so this list grows.
  const toSearch = [...trees];
  const isCovered = (path: string): boolean => [...trees, ...siblings.copied].some((other) => contains(other, path));

  async function take(path: string): Promise<void> {
    if (!existsSync(path) || isCovered(path) || siblings.tooLarge.includes(path)) return;
    // A link is copied together with what it leads to.
    const paths = [realPath(path)].filter((real) => !isCovered(real));
    if (![path, ...paths].every((each) => mayCopy(each, trees, dirname(dirname(lease.folder))))) return;
    const job = { layout: layOut(roots, lease.folder, paths), paths, limit: room };
    const { files, bytes } = await lease.thread.run('measure', job, signal);
    if (files > room.files || bytes > room.bytes) return void siblings.tooLarge.push(path);
    room.files -= files;
    room.bytes -= bytes;
    siblings.copied.push(...new Set([path, ...paths]));
    toSearch.push(...paths.filter((real) => statSync(real).isDirectory()));
  }

  for (const tree of toSearch) {
    for (const target of await targetsOf(tree, signal)) {
      // What is named may need its neighbours, so it is taken alone only when the whole is too large.
      const whole = branchOf(target, trees);
      if (whole) await take(whole);
      if (whole && siblings.tooLarge.includes(whole)) await take(target);
    }
  }
  return siblings;
}

/** The highest folder at or above the path that holds none of the trees. */
const branchOf = (path: string, trees: string[]): string | undefined =>
  upFrom(path).findLast((above) => !trees.some((tree) => contains(above, tree)));

function mayCopy(path: string, trees: string[], fleetHome: string): boolean {
  const [home, branch] = [realPath(homedir()), branchOf(path, trees)];
  if (!branch || isSecretFile(path) || contains(path, home)) return false;
  if (contains(path, fleetHome) || contains(fleetHome, path)) return false;
  const isOffLimits = (entry: string): boolean => {
    if (dirname(entry) === parse(entry).root) return SYSTEM_FOLDER.test(basename(entry));
    return dirname(entry) === home ? PRIVATE_IN_HOME.test(basename(entry)) : dirname(entry) === dirname(home);
  };
  // Above the branch lie the folders that hold the project, which may be of any kind.
  return !upFrom(path).some((entry) => contains(branch, entry) && isOffLimits(entry));
}

/** Where the relative paths in a tree's files lead, for those that may lead out of it. */
async function targetsOf(tree: string, signal: AbortSignal): Promise<Set<string>> {
  // Only a path that starts with one of these names can lead to anything, which spares reading most files.
  const names = upFrom(dirname(tree)).flatMap(entriesOf);
  const pattern = upwardPathPattern([...new Set([...names, ...names.map(stemOf)])]);
  const targets = new Set<string>();
  for await (const name of ripgrep(
    [...CODE_ONLY, '--multiline', '--files-with-matches', '--file=-', '.'],
    tree,
    pattern,
  )) {
    signal.throwIfAborted();
    const file = join(tree, name);
    for (const path of upwardPathsIn(await readFile(file, 'utf8').catch(() => ''), pattern)) {
      const target = targetOf(path, file, tree);
      if (target) targets.add(target);
    }
  }
  return targets;
}

/** A path may start from its file or from any folder in which a command runs. The nearest that fits is meant. */
function targetOf({ ups, names, fromFile }: UpwardPath, file: string, tree: string): string | undefined {
  for (const start of upFrom(fromFile ? file : dirname(file)).filter((above) => contains(tree, above))) {
    const folder = join(start, '../'.repeat(ups));
    const target = existing(join(folder, ...names));
    if (target) return target;
    // The rest of the path may be a glob, or a file that is yet to be written.
    if (!contains(tree, folder) && existsSync(join(folder, names[0]!))) return join(folder, ...names);
  }
  return undefined;
}

/** An import may leave out the extension. */
function existing(path: string): string | undefined {
  if (existsSync(path)) return path;
  const name = entriesOf(dirname(path)).find((entry) => stemOf(entry) === stemOf(basename(path)));
  return name && join(dirname(path), name);
}

const entriesOf = (folder: string): string[] =>
  (ifReadable(() => readdirSync(folder)) ?? []).filter((name) => !/\p{Cc}/u.test(name));

const stemOf = (name: string): string => name.replace(/(?!^)\.([cm]?[jt]sx?|json)$/, '');
