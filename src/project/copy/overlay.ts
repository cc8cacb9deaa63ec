import type { Stats } from 'node:fs';
import { chmod, lstat, lutimes, mkdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../refusal';
import { realPath } from '../disk';
import { toAbsolute, toProjectPath, type Root } from '../roots';
import type { LaidFile } from './usage';

/** By project path: the file's bytes, null for a deleted file, or for a moved one also where its mode comes from. */
export type Overlay = Map<string, Buffer | null | { bytes: Buffer; modeOf: string }>;

/** Lays files over the copy, and puts back what they covered. */
export class Layer {
  /** For each path, where the file that lay there has been set aside, if there was one. */
  private readonly covered = new Map<string, string | undefined>();
  private readonly newFolders = new Set<string>();
  private count = 0;

  /** `shelf` is a folder outside the roots, on the same disk. */
  constructor(
    private readonly roots: Root[],
    private readonly shelf: string,
  ) {}

  async lay(files: Overlay = new Map()): Promise<void> {
    for (const [path, setAside] of [...this.covered].reverse())
      if (!files.has(path)) await this.uncover(path, setAside);
    // Deletions first: a file may give way to a folder, or to its own name in another case.
    for (const [path, content] of files) if (!content) await clear(await this.cover(path));
    for (const [path, content] of files) {
      if (content)
        await (Buffer.isBuffer(content)
          ? this.write(path, content, path)
          : this.write(path, content.bytes, content.modeOf));
    }
  }

  /** Where the files of an overlay lie. */
  locate(files: Overlay = new Map()): LaidFile[] {
    return [...files].map(([path, content]) => ({
      path,
      file: this.fileAt(path),
      bytes: Buffer.isBuffer(content) ? content : content?.bytes,
    }));
  }

  /** Where other files of the copy lie, but for those behind a link that leads out of it. */
  locateOthers(paths: string[] = []): LaidFile[] {
    return [...new Set(paths)].flatMap((path) => {
      const file = this.fileWithin(path);
      return file ? { path, file } : [];
    });
  }

  private async write(path: string, bytes: Buffer, modeOf: string): Promise<void> {
    // Rewriting the same bytes would make build tools start again.
    if (this.covered.has(path) && (await holds(this.fileAt(path), bytes))) return;
    const file = await this.cover(path);
    const model = await statIfAny(this.covered.get(modeOf) ?? this.fileAt(modeOf));
    for (let folder = dirname(file); !(await statIfAny(folder)); folder = dirname(folder)) this.newFolders.add(folder);
    await mkdir(dirname(file), { recursive: true });
    // Always a new file: a command may have left a link here.
    await clear(file);
    await writeFile(file, bytes, { flag: 'wx' });
    if (model?.isFile()) await chmod(file, model.mode);
    // The disk's own clock lags, and could make this look older than what a sync has just restored.
    await lutimes(file, new Date(), new Date());
  }

  private async cover(path: string): Promise<string> {
    const file = this.fileAt(path);
    if (this.covered.has(path)) return file;
    const setAside = (await statIfAny(file)) && join(this.shelf, String(this.count++));
    if (setAside) {
      await mkdir(this.shelf, { recursive: true });
      await rename(file, setAside);
    }
    this.covered.set(path, setAside);
    return file;
  }

  private async uncover(path: string, setAside: string | undefined): Promise<void> {
    const file = this.fileAt(path);
    await clear(file);
    if (setAside) {
      await mkdir(dirname(file), { recursive: true });
      await rename(setAside, file);
      // It must look newer than whatever was built from the overlay.
      await lutimes(file, new Date(), new Date());
    }
    for (let folder = dirname(file); this.newFolders.has(folder); folder = dirname(folder))
      await rmdir(folder).then(
        () => this.newFolders.delete(folder),
        () => 'still in use',
      );
    this.covered.delete(path);
  }

  /** The file in the copy, if no link on the way there leads out. */
  private fileWithin(path: string): string | undefined {
    const named = toAbsolute(this.roots, path);
    const file = named && join(realPath(dirname(named)), basename(named));
    return file && toProjectPath(this.roots, dirname(file)) !== undefined ? file : undefined;
  }

  private fileAt(path: string): string {
    const file = this.fileWithin(path);
    if (file) return file;
    throw new Refusal(t('{0} leads out of the private copy, so Fleet will not write it.', path));
  }
}

const statIfAny = (file: string): Promise<Stats | undefined> => lstat(file).catch(() => undefined);

const holds = async (file: string, bytes: Buffer): Promise<boolean> =>
  Boolean((await statIfAny(file))?.isFile()) && bytes.equals(await readFile(file));

async function clear(file: string): Promise<void> {
  if (await statIfAny(file)) await rm(file, { recursive: true });
}
