import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { isWindows } from '../commands/shell';
import { copyFile, createFile, ifReadable, lstat, makeWritable, realPath, remove } from '../disk';
import {
  CARGO_BUILD,
  forgetBuildsOf,
  keepOnlyCargoOutput,
  holdsProjectPath,
  isOwnBuild,
  redirectFile,
  buildContextOf,
  type BuildContext,
} from './generated-files';
import { mapPath, type FolderMapping, type Layout } from './layout';
import { Manifest, stampOf } from './manifest';
import { toCopy } from './path-text';
import { Repository } from './repository';
import { child, namesIn, statSource, type Size } from './sources';

/** A mounted copy covers the project, so what it borrows from there is shown below this. */
const UNDER_MOUNT = '/run/fleet';
const FILES_PER_REPORT = 500;
const MAX_REDIRECTED_BYTES = 16 * 2 ** 20;

export interface Mirrored extends Size {
  /** Where links lead out of the copy. */
  linked: string[];
  /** The project's folders of git objects, and where the copy looks for them. */
  borrowed: FolderMapping[];
  /** What the copy holds now, for `restore`. */
  baseline: Uint8Array;
}

/** What a pass left at one path: a folder, or the stamp of a file or link. */
type Entry = Folder | number;

interface Folder {
  mode: number;
  entries: Map<string, Entry>;
}

/** Stands for git's data and Cargo's build, which have rules of their own. */
const UNSTAMPED = -1;

export interface MirrorJob {
  layout: Layout;
  /** The folder that holds the layout's bases. */
  folder: string;
  manifest: string;
  /** The other names in it that stay. */
  kept: string[];
  /** Commands see the copy at the project's own path, so no file needs another path in it. */
  isMounted: boolean;
}

/** One pass over the copy. It blocks, so it runs on a thread of its own. */
export class Mirror {
  private readonly layout: Layout;
  private readonly manifest: Manifest;
  /** Whether commands may have run in this copy. */
  private readonly isLater: boolean;
  private readonly seen: Omit<Mirrored, 'baseline'> = { files: 0, bytes: 0, linked: [], borrowed: [] };
  /** The builds that Cargo keeps, and the files outside its projects that this pass has put back. */
  private readonly cargo = { builds: [] as string[], putBack: [] as string[] };
  private readonly redirect = (text: string): string => (this.job.isMounted ? text : toCopy(this.layout, text));

  constructor(
    private readonly job: MirrorJob,
    private readonly onProgress: (moreFiles: number) => void,
  ) {
    this.layout = job.layout;
    this.isLater = fs.existsSync(job.manifest);
    this.manifest = new Manifest(job.manifest);
  }

  /** Makes the copy equal to the project. */
  run(): Mirrored {
    const entries = this.bases([]);
    this.manifest.compact();
    return { ...this.seen, baseline: serialize(entries) };
  }

  /** Undoes only what has been done to the copy since it had this baseline, and returns the next. */
  restore(baseline: Uint8Array): Uint8Array {
    return serialize(this.bases(deserialize(baseline) as Entry[]));
  }

  private bases(earlier: Entry[]): (Entry | undefined)[] {
    const { folder, kept } = this.job;
    prepareFolder(folder, lstat(folder), [...kept, ...this.layout.bases.map(({ to }) => basename(to))], 0o700);
    const entries = this.layout.bases.map(({ from, to }, index) => this.entry(from, to, lstat(to), {}, earlier[index]));
    const { builds, putBack } = this.cargo;
    if (putBack.length) for (const build of builds) forgetBuildsOf(putBack, build);
    return entries;
  }

  private entry(
    from: string,
    to: string,
    existing: fs.Stats | undefined,
    context: BuildContext,
    earlier?: Entry,
  ): Entry | undefined {
    if (typeof earlier === 'object') return this.folder(from, to, earlier, existing, context);
    if (existing && earlier !== undefined && earlier === stampOf(existing)) return earlier;
    const original = statSource(from);
    if (original?.isDirectory()) return this.folder(from, to, { mode: original.mode }, existing, context);
    if (!original?.isFile() && !original?.isSymbolicLink()) return void remove(to);
    const copy = original.isFile() ? this.file(from, to, original, existing, context) : this.link(from, to, existing);
    this.seen.bytes += original.size;
    if (++this.seen.files % FILES_PER_REPORT === 0) this.onProgress(FILES_PER_REPORT);
    return copy && stampOf(copy);
  }

  /** Gives a folder the entries that it had earlier, or else the project's. */
  private folder(
    from: string,
    to: string,
    { mode, entries: earlier }: Partial<Folder> & Pick<Folder, 'mode'>,
    existing: fs.Stats | undefined,
    outer: BuildContext,
  ): Folder {
    const names = earlier ? [...earlier.keys()] : namesIn(from, this.layout);
    const context = buildContextOf(names, outer);
    const isCargo = isOwnBuild(CARGO_BUILD, names);
    const present = prepareFolder(to, existing, isCargo ? [...names, CARGO_BUILD] : names, mode);
    if (isCargo && present.has(CARGO_BUILD)) {
      keepOnlyCargoOutput(child(to, CARGO_BUILD));
      this.cargo.builds.push(child(to, CARGO_BUILD));
    }
    const entries = new Map<string, Entry>();
    for (const name of names) {
      const [source, copy] = [child(from, name), child(to, name)];
      if (name === '.git') this.repository(source, copy);
      const entry =
        name === '.git' || isOwnBuild(name, names)
          ? UNSTAMPED
          : this.entry(source, copy, present.has(name) ? lstat(copy) : undefined, context, earlier?.get(name));
      if (entry !== undefined) entries.set(name, entry);
    }
    return { mode, entries };
  }

  private file(
    from: string,
    to: string,
    original: fs.Stats,
    existing: fs.Stats | undefined,
    context: BuildContext,
  ): fs.Stats | undefined {
    if (existing && this.manifest.confirms(original, existing)) return existing;
    if (existing) remove(to);
    if (existing && !context.inCargoProject) this.cargo.putBack.push(to);
    // Build tools compare times, so files keep theirs. But the Cargo build that the copy keeps must look older.
    const seconds = (context.inCargoProject && this.isLater ? Date.now() : Math.max(original.mtimeMs, 0)) / 1000;
    const copy = ifReadable(() => {
      if (this.job.isMounted || original.size > MAX_REDIRECTED_BYTES || !holdsProjectPath(from, context))
        return copyFile(from, to, original, seconds);
      const bytes = redirectFile(fs.readFileSync(from), this.redirect);
      return createFile(to, original.mode, seconds, (fd) => fs.writeFileSync(fd, bytes));
    });
    if (copy) this.manifest.record(original, copy);
    return copy;
  }

  private link(from: string, to: string, existing: fs.Stats | undefined): fs.Stats | undefined {
    const target = ifReadable(() => targetInCopy(from, to, this.layout));
    if (target && isAbsolute(target)) this.seen.linked.push(target);
    if (existing?.isSymbolicLink() && fs.readlinkSync(to) === target) return existing;
    if (existing) remove(to);
    if (target) createLink(from, to, target);
    return lstat(to);
  }

  private repository(from: string, to: string): void {
    const repository = ifReadable(() => Repository.at(from));
    const parts = ifReadable(() => repository?.parts());
    if (!repository || !parts) return remove(to);
    this.gitFolder(parts, to);
    const objects = { from: repository.objects, to: (this.job.isMounted ? UNDER_MOUNT : '') + repository.objects };
    this.seen.borrowed.push(objects);
    repository.complete(to, objects.to, this.redirect);
  }

  /** Here links are followed, because git would write through one to the original's refs. */
  private gitFolder(parts: string[], to: string): void {
    const unlocked = parts.filter((part) => !part.endsWith('.lock'));
    const names = unlocked.map((part) => basename(part));
    prepareFolder(to, lstat(to), names, 0o700);
    for (const part of unlocked) {
      const [original, copy] = [ifReadable(() => fs.statSync(part)), child(to, basename(part))];
      if (original?.isFile()) this.file(part, copy, original, lstat(copy), {});
      else this.gitFolder(ifReadable(() => fs.readdirSync(part))?.map((name) => child(part, name)) ?? [], copy);
    }
  }
}

/** Makes this a real folder that holds none but the wanted names. Returns the names that it held. */
function prepareFolder(folder: string, existing: fs.Stats | undefined, wanted: string[], mode: number): Set<string> {
  if (!existing?.isDirectory()) {
    if (existing) remove(folder);
    fs.mkdirSync(folder, { mode: mode | 0o700, recursive: true });
    return new Set();
  }
  makeWritable(folder, existing);
  const present = new Set(fs.readdirSync(folder));
  const kept = new Set(wanted);
  for (const name of present) if (!kept.has(name)) remove(child(folder, name));
  return present;
}

/** Where the copy of a link points: into the copy if the link leads into the project, else where it always did. */
function targetInCopy(link: string, copy: string, layout: Layout): string {
  const written = fs.readlinkSync(link);
  const target = resolve(dirname(link), written);
  const inCopy = mapPath(layout.trees, target) ?? mapPath(layout.trees, realPath(target));
  if (!inCopy) return target;
  // Only a relative link is right both where the copy lies and where it is mounted.
  return !isAbsolute(written) && resolve(dirname(copy), written) === inCopy
    ? written
    : relative(dirname(copy), inCopy) || '.';
}

function createLink(original: string, copy: string, target: string): void {
  if (!isWindows()) return fs.symlinkSync(target, copy);
  // Only junctions can be made without special rights.
  const stats = ifReadable(() => fs.statSync(original));
  if (stats?.isDirectory()) fs.symlinkSync(resolve(dirname(copy), target), copy, 'junction');
  else if (stats) fs.copyFileSync(original, copy);
}
