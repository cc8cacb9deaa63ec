// What a command sees of the disk.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { asset } from '../../assets';
import type { Need } from '../../schemas/access';
import { lstat, realPath, ifReadable } from '../disk';
import { contains } from '../roots';
import { credentialsIn, type SecretSearch } from './credentials';
import { homeFolders, isPrivateInHome, rulesForHome } from './home';
import { entryOf, installationOf, linkedPrograms, pathsInScripts, waysTo } from './reach';
import { ordered, ruleAt, type Rule } from './rules';

/** Other programs' files and sockets are here. Under WSL, so are the user's home folders on Windows. */
const SHARED_AREAS = process.platform === 'linux' ? ['/tmp', '/var/tmp', '/run', '/mnt/c/Users'] : [];
/** How names and users are looked up, and where NixOS keeps its programs. */
const SYSTEM_IN_RUN = ['/run/current-system', '/run/resolvconf', '/etc/resolv.conf'];

/** What the copy tells of a workspace. */
export interface Workspace {
  /** The user's folders, and the copies that stand in for them. */
  trees: { from: string; to: string }[];
  roots: string[];
  /** Where its links lead out of it. */
  linked: string[];
  /** The user's other folders that it may need. */
  surroundings: string[];
  search: SecretSearch;
  /** Folders of git objects that the copy reads, and where it looks for them. */
  borrowed: { from: string; to: string }[];
  fleetHome: string;
}

/** What differs from one command to the next. */
export interface Occasion {
  /** Paths that the environment names as tools, and others that the command or its variables name. */
  tools: string[];
  named: string[];
  writable: string[];
  granted: Need[];
  /** The sockets to close, and those to open. */
  sockets: { closed: string[]; open: string[] };
  /** Stand-ins for the user's settings files. */
  settings: Rule[];
}

export class View {
  readonly homes: string[];
  private readonly areas: string[];
  private readonly base: Rule[];
  private readonly credentials: string[];

  constructor(private readonly workspace: Workspace) {
    const { trees, roots, linked, surroundings, search, fleetHome } = workspace;
    const isOutside = (path: string): boolean => !trees.some(({ from }) => contains(from, path));
    this.homes = homeFolders().filter(isOutside);
    this.areas = [...SHARED_AREAS.filter(existsSync).map(realPath), ...this.homes].filter(isOutside);
    // In a home folder, only the neighbours among the surroundings are shown.
    const parents = trees
      .map(({ from }) => dirname(from))
      .filter((parent) => !this.areas.includes(parent) && !this.homes.some((home) => contains(home, parent)));
    const data = [...parents, ...surroundings, ...linked.map(realPath)].filter(
      (path) => isOutside(path) && !path.includes('node_modules'),
    );
    this.credentials = credentialsIn(data, search).filter(isOutside);

    const hidden = ordered([
      ...[...this.areas, ...[realPath(fleetHome)].filter(isOutside)].map((path): Rule => ({ path, access: 'empty' })),
      ...this.homes.flatMap(rulesForHome),
    ]);
    const own = [asset('media'), dirname(process.execPath), ...SYSTEM_IN_RUN, ...linked];
    const named = [...parents, ...surroundings, ...linkedPrograms(), ...roots.flatMap(pathsInScripts)];
    const dependencies = linked.map(realPath).filter((path) => basename(path) === 'node_modules' && existsSync(path));
    this.base = ordered([
      ...this.showing(hidden, own, named),
      ...dependencies.map((path): Rule => ({ path, access: 'throwaway' })),
    ]);
  }

  /** Ordered. */
  rulesFor({ tools, named, writable, granted, sockets, settings }: Occasion): Rule[] {
    const { trees, borrowed } = this.workspace;
    const shown = this.showing(this.base, tools, named);
    const opened = ordered([
      ...shown,
      ...settings,
      ...sockets.open.map((path): Rule => ({ path, access: 'read' })),
      ...granted.flatMap(({ kind, what }): Rule[] =>
        kind === 'read' || kind === 'write' ? [{ path: what, access: kind }] : [],
      ),
      ...borrowed.map(({ from, to }): Rule => ({ path: to, access: 'read', source: from })),
      ...trees.map(({ from, to }): Rule => ({ path: from, access: 'write', source: to })),
      ...writable.map((path): Rule => ({ path, access: 'write' })),
    ]);
    const closed = [...this.credentials, ...sockets.closed].flatMap((path): Rule[] => {
      const { access, source } = ruleAt(opened, path);
      const isOpened = sockets.open.includes(path) || granted.some(({ what }) => what === path);
      const stats = access === 'empty' || source || isOpened ? undefined : ifReadable(() => lstat(path));
      return stats ? [{ path, access: stats.isDirectory() ? 'empty' : 'none' }] : [];
    });
    // A link is made only in an empty folder. Elsewhere it is there already.
    const isNeeded = ({ path, access }: Rule): boolean =>
      access !== 'link' || ruleAt(opened, dirname(path)).access === 'empty';
    return ordered([...opened.filter(isNeeded), ...closed]);
  }

  /** Adds rules that show these paths. Of a home folder's dot folders, what is merely `named` must be a program's. */
  private showing(rules: Rule[], trusted: string[], named: string[]): Rule[] {
    const wanted = [...trusted.flatMap(waysTo), ...named.flatMap(waysTo)];
    const mayStandAlone = new Set(trusted.flatMap(waysTo));
    return [...new Set(wanted)].reduce((known, path) => {
      const { path: area, access } = ruleAt(known, path);
      if (access !== 'empty' || area === path || !this.areas.includes(area)) return known;
      const isShared = !this.homes.includes(area) && !area.startsWith('/run') && !area.startsWith('/mnt');
      const isOpen =
        mayStandAlone.has(path) || (this.homes.includes(area) && !isPrivateInHome(basename(entryOf(area, path))));
      const part = isShared ? entryOf(area, path) : (installationOf(area, path) ?? (isOpen && path));
      if (!part) return known;
      const real = realPath(part);
      return ordered([
        ...known,
        real === part ? { path: part, access: 'read' } : { path: part, access: 'link', source: real },
      ]);
    }, rules);
  }
}
