import { isWindows } from '../commands/shell';
import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, resolve, sep } from 'node:path';
import { isEnvFile } from '../secrets';
import { copyFile, createFile, ifReadable, lstat, makeWritable, realPath, remove } from '../disk';
import {
  CARGO_BUILD,
  keepOnlyCargoOutput,
  holdsProjectPath,
  isOwnBuild,
  redirectFile,
  buildContextOf,
  type BuildContext,
} from './generated-files';
import { mapPath, type Layout } from './layout';
import { Manifest } from './manifest';
import { toCopy } from './path-text';
import { Repository } from './repository';
import { child, namesIn, statSource, type Size } from './sources';

const FILES_PER_REPORT = 500;
const MAX_REDIRECTED_BYTES = 16 * 2 ** 20;

export interface Mirrored extends Size {
  /** The project's `.env` files, whose values commands may print. */
  envFiles: string[];
}

export interface MirrorJob {
  layout: Layout;
  /** The folder that holds the layout's bases. */
  folder: string;
  manifest: string;
  /** The other names in it that stay. */
  kept: string[];
}

/** One pass that makes the copy equal to the project. It blocks, so it runs on a thread of its own. */
export class Mirror {
  private readonly layout: Layout;
  private readonly manifest: Manifest;
  /** Whether commands may have run in this copy. */
  private readonly isLater: boolean;
  private readonly seen: Mirrored = { files: 0, bytes: 0, envFiles: [] };
  private readonly redirect = (text: string): string => toCopy(this.layout, text);

  constructor(
    private readonly job: MirrorJob,
    private readonly onProgress: (moreFiles: number) => void,
  ) {
    this.layout = job.layout;
    this.isLater = fs.existsSync(job.manifest);
    this.manifest = new Manifest(job.manifest);
  }

  run(): Mirrored {
    const { folder, kept } = this.job;
    prepareFolder(folder, lstat(folder), [...kept, ...this.layout.bases.map(({ to }) => basename(to))], 0o700);
    for (const { from, to } of this.layout.bases) this.entry(from, to, lstat(to), {});
    this.manifest.compact();
    return this.seen;
  }

  private entry(from: string, to: string, existing: fs.Stats | undefined, context: BuildContext): void {
    const original = statSource(from);
    if (original?.isDirectory()) return this.folder(from, to, original, existing, context);
    if (original?.isFile()) this.file(from, to, original, existing, context);
    else if (original?.isSymbolicLink()) this.link(from, to, existing);
    else return remove(to);
    if (holdsVariables(from)) this.seen.envFiles.push(from);
    this.seen.bytes += original.size;
    if (++this.seen.files % FILES_PER_REPORT === 0) this.onProgress(FILES_PER_REPORT);
  }

  private folder(
    from: string,
    to: string,
    original: fs.Stats,
    existing: fs.Stats | undefined,
    outer: BuildContext,
  ): void {
    const names = namesIn(from, this.layout);
    const context = buildContextOf(names, outer);
    const isCargo = isOwnBuild(CARGO_BUILD, names);
    const present = prepareFolder(to, existing, isCargo ? [...names, CARGO_BUILD] : names, original.mode);
    if (isCargo && present.has(CARGO_BUILD)) keepOnlyCargoOutput(child(to, CARGO_BUILD));
    for (const name of names) {
      const [source, copy] = [child(from, name), child(to, name)];
      if (name === '.git') this.repository(source, copy);
      else if (!isOwnBuild(name, names)) this.entry(source, copy, present.has(name) ? lstat(copy) : undefined, context);
    }
  }

  private file(
    from: string,
    to: string,
    original: fs.Stats,
    existing: fs.Stats | undefined,
    context: BuildContext,
  ): void {
    if (existing && this.manifest.confirms(original, existing)) return;
    if (existing) remove(to);
    // Build tools compare times, so files keep theirs. But the Cargo build that the copy keeps must look older.
    const seconds = (context.inCargoProject && this.isLater ? Date.now() : Math.max(original.mtimeMs, 0)) / 1000;
    const copy = ifReadable(() => {
      if (original.size > MAX_REDIRECTED_BYTES || !holdsProjectPath(from, context))
        return copyFile(from, to, original, seconds);
      const bytes = redirectFile(fs.readFileSync(from), this.redirect);
      return createFile(to, original.mode, seconds, (fd) => fs.writeFileSync(fd, bytes));
    });
    if (copy) this.manifest.record(original, copy);
  }

  private link(from: string, to: string, existing: fs.Stats | undefined): void {
    const target = ifReadable(() => targetInCopy(from, to, this.layout));
    if (existing?.isSymbolicLink() && fs.readlinkSync(to) === target) return;
    if (existing) remove(to);
    if (target) createLink(from, to, target);
  }

  private repository(from: string, to: string): void {
    const repository = ifReadable(() => Repository.at(from));
    const parts = ifReadable(() => repository?.parts());
    if (!repository || !parts) return remove(to);
    this.gitFolder(parts, to);
    repository.complete(to, this.redirect);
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

/** A password manager may serve `.env` as a pipe, which would keep a reader waiting. */
const holdsVariables = (file: string): boolean =>
  file.includes('env', file.lastIndexOf(sep)) &&
  isEnvFile(basename(file)) &&
  !!ifReadable(() => fs.statSync(file).isFile());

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
  return !isAbsolute(written) && resolve(dirname(copy), written) === inCopy ? written : inCopy;
}

function createLink(original: string, copy: string, target: string): void {
  if (!isWindows()) return fs.symlinkSync(target, copy);
  // Only junctions can be made without special rights.
  const stats = ifReadable(() => fs.statSync(original));
  if (stats?.isDirectory()) fs.symlinkSync(resolve(dirname(copy), target), copy, 'junction');
  else if (stats) fs.copyFileSync(original, copy);
}
