import { existsSync } from 'node:fs';
import { lstat, readFile, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { errorCode, Refusal } from '../refusal';
import { isCode } from './fingerprint';
import { trackedButIgnored } from './git';
import { ProjectSecrets } from './project-secrets';
import { ripgrep } from './ripgrep';
import { prefixOf, toAbsolute, toProjectPath, type Root } from './roots';
import { isSecretFile } from './secrets';
import { TextFile } from './text-file';
import { repositoryAround } from './trees';

const MAX_FILE_MB = 50;
/** More than this is a committed build or dependency, and would not fit on a command line. */
const MAX_OVERLOOKED = 100;
/** A file that is named to ripgrep escapes these. */
const CHOOSES_FILES = /^--(glob|type|no-ignore)/;

/** What an editor knows about files that the disk does not. Paths are absolute. */
export interface Buffers {
  encodingOf(file: string): Promise<string | undefined>;
  /** The bytes that saving would write, for each file with unsaved typing. */
  unsaved(): Promise<Map<string, Buffer>>;
}

const NO_EDITOR: Buffers = {
  encodingOf: () => Promise.resolve(undefined),
  unsaved: () => Promise.resolve(new Map()),
};

/** The user's files, read-only. Every path that a model names passes through `resolve`. */
export class Project {
  private listing?: Promise<string[]>;
  private readonly overlooked = new Map<Root, Promise<string[]>>();

  private constructor(
    readonly roots: Root[],
    /** Unsaved typing by project path, as it was when the project was opened. */
    readonly unsaved: Map<string, Buffer>,
    private readonly buffers: Buffers,
    readonly secrets: ProjectSecrets,
  ) {}

  /** Takes the workspace as it is now. Open it again to see new files and typing. */
  static async open(folders: Root[], buffers: Buffers = NO_EDITOR, secrets?: ProjectSecrets): Promise<Project> {
    const roots = await Promise.all(folders.map(async (root) => ({ ...root, folder: await realpath(root.folder) })));
    const unsaved = new Map<string, Buffer>();
    secrets ??= new ProjectSecrets(roots);
    for (const [file, bytes] of await buffers.unsaved()) {
      const path = toProjectPath(roots, await followLinks(file));
      if (!path) continue;
      unsaved.set(path, bytes);
      secrets.noteUnsaved(toAbsolute(roots, path)!, bytes);
    }
    return new Project(roots, unsaved, buffers, secrets);
  }

  absolute(path: string): string {
    const absolute = toAbsolute(this.roots, path);
    if (absolute) return absolute;
    const names = this.roots.map((root) => root.name).join(', ');
    throw new Refusal(t('{0} must start with a workspace folder: {1}.', path, names));
  }

  /** The true project path of a name, links followed. Refuses what no model may see or change. */
  async resolve(name: string): Promise<string> {
    const path = toProjectPath(this.roots, await followLinks(this.named(name)));
    if (path === undefined) throw new Refusal(t('{0} is outside the project.', name));
    if (/(^|\/)\.git(\/|$)/i.test(path))
      throw new Refusal(t("{0} is part of git's own data, which Fleet leaves alone.", name));
    if (isSecretFile(path) || isSecretFile(name))
      throw new Refusal(t('{0} may hold secrets, so no model reads or changes it.', name));
    return path;
  }

  /** The file as the user sees it, or undefined when there is none. */
  async read(name: string): Promise<TextFile | undefined> {
    const path = await this.resolve(name);
    this.refuseIfWithheld(path);
    const bytes = this.unsaved.get(path) ?? (await this.readSaved(path));
    return bytes && new TextFile(bytes, await this.buffers.encodingOf(this.absolute(path)));
  }

  /** Whether a search must pass over this project path. */
  isPrivate(path: string): boolean {
    return isSecretFile(path) || this.secrets.withholds(path);
  }

  refuseIfWithheld(path: string): void {
    if (this.secrets.withholds(path))
      throw new Refusal(t('{0} holds settings that git ignores, so a model reads it only if the user agrees.', path));
  }

  async isFolder(path: string): Promise<boolean> {
    return !!(await stat(this.absolute(path)).catch(ifMissing))?.isDirectory();
  }

  async isLink(name: string): Promise<boolean> {
    return !!(await lstat(this.named(name)).catch(ifMissing))?.isSymbolicLink();
  }

  /** Every file that git tracks or would not ignore, sorted. Needs no repository. */
  files(): Promise<string[]> {
    return (this.listing ??= this.find(['--files']));
  }

  /** The files that ripgrep names for these arguments, sorted. */
  async find(args: string[]): Promise<string[]> {
    const paths = new Set<string>();
    for await (const path of this.grep(args)) paths.add(path);
    return [...paths].sort();
  }

  /** What ripgrep prints in every root, for arguments that make it start each line with a path. */
  async *grep(args: string[]): AsyncGenerator<string> {
    for (const root of this.roots) {
      const prefix = prefixOf(this.roots, root);
      const overlooked = args.some((arg) => CHOOSES_FILES.test(arg)) ? undefined : this.overlookedIn(root);
      for await (const line of ripgrep(args, root.folder)) yield prefix + line;
      const rest = await overlooked;
      if (rest?.length)
        for await (const line of ripgrep([...args, '--with-filename', '--', ...rest], root.folder)) yield prefix + line;
    }
  }

  /** Source files that ripgrep passes over as ignored, though git tracks them. Paths are within the root. */
  overlookedIn(root: Root): Promise<string[]> {
    const list = async (): Promise<string[]> => {
      const files = repositoryAround(root.folder) ? (await trackedButIgnored(root.folder)).filter(isCode) : [];
      return files.length > MAX_OVERLOOKED ? [] : files.filter((file) => existsSync(join(root.folder, file)));
    };
    if (!this.overlooked.has(root)) this.overlooked.set(root, list());
    return this.overlooked.get(root)!;
  }

  private named(name: string): string {
    return isAbsolute(name) ? name : this.absolute(name.replaceAll('\\', '/').replace(/^\.\//, ''));
  }

  private async readSaved(path: string): Promise<Buffer | undefined> {
    const file = this.absolute(path);
    const stats = await stat(file).catch(ifMissing);
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Refusal(t('{0} is not a file.', path || '.'));
    if (stats.size > MAX_FILE_MB * 2 ** 20)
      throw new Refusal(t("{0} is over Fleet's limit of {1} MB a file.", path, MAX_FILE_MB));
    return readFile(file);
  }
}

function ifMissing(error: unknown): undefined {
  if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
  throw error;
}

/** Where a write to this path would land, whether or not anything is there yet. */
async function followLinks(file: string): Promise<string> {
  const real = await realpath(file).catch(ifMissing);
  if (real || dirname(file) === file) return real ?? file;
  const folder = await followLinks(dirname(file));
  const danglingTarget = await readlink(file).catch(() => undefined);
  return danglingTarget ? followLinks(resolve(folder, danglingTarget)) : join(folder, basename(file));
}
