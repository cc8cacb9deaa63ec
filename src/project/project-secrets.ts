import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { GitIgnore } from './git-ignore';
import { toAbsolute, type Root } from './roots';
import { isSecretFile, maskSecrets, secretValues, type Mask } from './secrets';
import { isBuiltFolder, isInstalledFolder, looksLikeSettings } from './secrets/files';
import { KnownValues } from './secrets/known-values';
import { hide } from './secrets/mask';
import { valuesOfFile } from './secrets/values';
import { TextFile } from './text-file';
import { treesAround, upFrom } from './trees';

const MAX_FILE_BYTES = 5 * 2 ** 20;
/** A larger file, or one of so many in a folder, is data unless its name says otherwise. */
const MAX_DATA_BYTES = 64 * 2 ** 10;
const MAX_DATA_FILES = 30;
/** How many folders are searched within one that git ignores, the shallowest first. It may be a data set. */
const MAX_IGNORED_FOLDERS = 200;
/** These mark an environment or a cache, whatever its folder is called. */
const INSTALLED_MARKS = new Set(['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', 'CMakeCache.txt']);

/**
 * The secrets of a workspace: the values to hide, and the settings files that need the user's word. It is synchronous,
 * so that nothing can be logged or sent before it knows them. It reads nothing until it is used.
 */
export class ProjectSecrets {
  /** Whether the user lets models read this ignored settings file. */
  isReleased: (path: string) => boolean = () => false;

  /** Only grows: a password that was changed a minute ago is still in the traces. */
  private readonly values = new Set<string>();
  private readonly ordinary = new Set<string>();
  private known?: { values: KnownValues; state: string };
  private trees?: { folder: string; git: GitIgnore }[];
  private isSearched = false;

  constructor(
    private readonly roots: Root[],
    /** The API keys, which can change at any time. */
    private readonly keys: () => string[] = () => [],
  ) {}

  readonly mask: Mask = (text) => maskSecrets(text, this.knownValues);

  /** Hides the known values alone, and not what only looks like a secret. */
  readonly maskKnown: Mask = (text) => hide(text, this.knownValues.plainSpans(text));

  /** The files are read again before the next text is masked. */
  refresh(): void {
    [this.isSearched, this.trees] = [false, undefined];
  }

  addKeys(keys: string[]): void {
    this.add(keys.filter(isRealKey));
  }

  /** Takes in typing that has not been saved. */
  noteUnsaved(file: string, bytes: Buffer): void {
    if (isSecretFile(file) || this.isPrivateSettings(file)) this.learn(file, bytes);
  }

  /** Whether this project path is of settings that git ignores, and that the user has not released. */
  withholds(path: string): boolean {
    const file = toAbsolute(this.roots, path);
    return !!file && this.isPrivateSettings(file) && !this.isReleased(path);
  }

  private add(values: string[]): void {
    for (const value of values) this.values.add(value);
  }

  private get knownValues(): KnownValues {
    if (!this.isSearched) this.search();
    const keys = this.keys().filter(isRealKey);
    const state = [this.values.size, this.ordinary.size, ...keys].join('\n');
    if (this.known?.state !== state)
      this.known = { state, values: new KnownValues([...keys, ...this.values], (word) => this.ordinary.has(word)) };
    return this.known.values;
  }

  /** Commands can read all of the repository around a root, so its secrets count too. */
  private get searched(): { folder: string; git: GitIgnore }[] {
    return (this.trees ??= treesAround(this.roots.map(({ folder }) => folder)).map((folder) => ({
      folder,
      git: new GitIgnore(folder),
    })));
  }

  private search(): void {
    this.isSearched = true;
    this.add(secretValues(process.env));
    for (const { folder, git } of this.searched) {
      this.ordinary.add(basename(folder));
      for (const file of candidatesIn(folder, git))
        if (isSecretFile(file) || this.isPrivateSettings(file)) this.learn(file, bytesOf(file, MAX_FILE_BYTES));
    }
  }

  private learn(file: string, bytes: Buffer | undefined): void {
    const { secrets, ordinary } = valuesIn(file, bytes);
    this.add(secrets);
    for (const word of ordinary) if (/^[A-Za-z]+$/.test(word)) this.ordinary.add(word);
  }

  private isPrivateSettings(file: string): boolean {
    const tree = this.searched.find(({ folder }) => file.startsWith(folder + sep));
    const look = tree && looksLikeSettings(slashed(file.slice(tree.folder.length)));
    if (!look || !tree.git.ignores(file)) return false;
    const isOutput = upFrom(dirname(file)).some(
      (folder) =>
        folder.length > tree.folder.length &&
        (isInstalledFolder(basename(folder)) || (isBuiltFolder(basename(folder)) && tree.git.ignoresFolder(folder))),
    );
    if (isOutput) return false;
    return look === 'surely'
      ? sizeOf(file) !== undefined
      : valuesIn(file, bytesOf(file, MAX_DATA_BYTES)).secrets.length > 0;
  }
}

/** The files whose names could be those of secrets or settings. Dependencies and build output are not walked. */
function* candidatesIn(top: string, git: GitIgnore): Generator<string> {
  const queue: { folder: string; allowance?: { left: number } }[] = [{ folder: top }];
  for (const { folder, allowance: inherited } of queue) {
    const entries = orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    const data: string[] = [];
    const inner: string[] = [];
    const own = basename(folder);
    for (const entry of entries) {
      const file = folder + sep + entry.name;
      if (entry.isDirectory()) {
        if (!isInstalledFolder(entry.name)) inner.push(file);
        continue;
      }
      const tail = `${own}/${entry.name}`;
      // The names of a few credential stores take in two folders.
      const look = isSecretFile(own === 'gh' || own === '.ssh' ? file : tail) ? 'surely' : looksLikeSettings(tail);
      if (look === 'surely') yield file;
      else if (look) data.push(file);
    }
    if (data.length <= MAX_DATA_FILES) yield* data;
    if (!inner.length || (folder !== top && entries.some(({ name }) => INSTALLED_MARKS.has(name)))) continue;
    const isIgnored = git.ignoresFolder(folder);
    if (isIgnored && isBuiltFolder(own)) continue;
    const allowance = inherited ?? (isIgnored ? { left: MAX_IGNORED_FOLDERS } : undefined);
    for (const each of inner) if (!allowance || allowance.left-- > 0) queue.push({ folder: each, allowance });
  }
}

/** A local server takes any word for a key, such as its own name. */
const isRealKey = (key: string): boolean => !/^(.{0,7}|[a-z]{0,11})$/.test(key);

const slashed = (file: string): string => file.replaceAll(sep, '/');

function valuesIn(file: string, bytes: Buffer | undefined): ReturnType<typeof valuesOfFile> {
  const content = bytes && new TextFile(bytes);
  return valuesOfFile(slashed(file), content && !content.isBinary ? content.text : '');
}

/** Only of a plain file: a password manager may serve `.env` as a pipe, which would keep a reader waiting. */
function sizeOf(file: string): number | undefined {
  const stats = orNothing(() => statSync(file));
  return stats?.isFile() ? stats.size : undefined;
}

const bytesOf = (file: string, limit: number): Buffer | undefined =>
  (sizeOf(file) ?? Infinity) <= limit ? orNothing(() => readFileSync(file)) : undefined;

/** What Fleet cannot read, no command of the same user's can print. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
