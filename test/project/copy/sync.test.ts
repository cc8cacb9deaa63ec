import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { Refusal } from '../../../src/refusal';
import { tempFolder, writeFiles } from '../../support/folders';
import { sh } from '../shell';
import { copyOf, overlay, snapshot, syncedCopyOf } from './support';

vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  return { ...fs, statfs: vi.fn(fs.statfs) };
});

describe('sync', () => {
  it('copies bytes, modes, times and empty folders', async () => {
    const project = tempFolder({
      '源 码/a.txt': 'a',
      'run.sh': 'echo ran',
      big: Buffer.alloc(700_000, 'xyz'),
      none: '',
    });
    chmodSync(join(project, 'run.sh'), 0o777);
    utimesSync(join(project, 'run.sh'), 1000, 1000);
    mkdirSync(join(project, 'empty'));
    const { copy } = await syncedCopyOf(project);
    expect(snapshot(copy.roots[0].folder)).toEqual(snapshot(project));
    expect(statSync(join(copy.roots[0].folder, 'run.sh')).mtimeMs).toBe(1000_000);
  });

  it('undoes what commands did, even behind an unchanged size and time', async () => {
    const project = tempFolder({ a: 'aaa', b: 'b', 'c/d': 'd', e: 'e', f: 'f' });
    await sleep(30);
    const { copy, sync, print } = await syncedCopyOf(project);
    await print('cp -p a ../t; printf bbb >a; touch -r ../t a; rm -r b c; mkdir b; touch c; chmod +x e; ln -sf e f');
    await print('mkdir -p new/locked; touch new/locked/x; chmod 500 new/locked');
    await sync();
    expect(snapshot(copy.roots[0].folder)).toEqual(snapshot(project));
    expect(await print('ls ..')).not.toMatch(/^t$/m);
  });

  it('follows the project, and leaves unchanged files where they are', async () => {
    const project = tempFolder({ same: 's', 'one/x': '1', 'two/x': '2', gone: 'g' });
    await sleep(30);
    const { copy, sync } = await syncedCopyOf(project);
    const written = () => statSync(join(copy.roots[0].folder, 'same')).ctimeMs;
    const before = written();
    sh(project, 'mv one swap; mv two one; mv swap two; rm gone; echo new >new');
    await copy.release();
    await sync();
    expect(snapshot(copy.roots[0].folder)).toEqual(snapshot(project));
    expect(written()).toBe(before);
  });

  it('holds unsaved typing until it is dropped', async () => {
    const { sync, print } = copyOf(tempFolder({ a: 'saved' }));
    await sync({ unsaved: overlay({ a: 'typed', 'new/b': '!' }).files });
    expect(await print('cat a', overlay({ a: 'edit' }))).toBe('edit');
    expect(await print('cat a new/b')).toBe('typed!');
    await sync();
    expect(await print('cat a; ls')).toBe('saveda');
  });

  it('leaves out pipes, Python bytecode and a home inside the project', async () => {
    const project = tempFolder({ 'data/mine': '', '__pycache__/a.pyc': '' });
    sh(project, 'mkfifo pipe; ln -s pipe .env');
    const { sync, print } = await syncedCopyOf(project, join(project, 'data', 'fleet'));
    await sync();
    expect(await print('find . ! -type l | sort')).toBe('.\n./data\n./data/mine');
    expect(await print('pwd')).toBe(project);
  });

  it("keeps Cargo's build of its own, and makes restored sources newer than it", async () => {
    const project = tempFolder({ 'Cargo.toml': '', 'lib.rs': 'old', 'target/theirs': '' });
    const { sync, print } = await syncedCopyOf(project);
    await print(
      'mkdir -p target/{debug,tmp}; touch target/{left,debug/.cargo-lock}; sleep 0.02',
      overlay({ 'lib.rs': 'new' }),
    );
    await sync();
    expect(await print('ls target; find lib.rs -newer target/debug')).toBe('debug\nlib.rs');
  });

  it('reports progress, stops on abort, and can be finished later', async () => {
    const project = tempFolder(Object.fromEntries(Array.from({ length: 1200 }, (_, n) => [`f${n}`, `${n}`])));
    const { copy, sync, run } = copyOf(project);
    const stop = new AbortController();
    await expect(sync({ signal: stop.signal, onProgress: () => stop.abort('stopped') })).rejects.toBe('stopped');
    await expect(run('true')).rejects.toThrow(/not ready/);
    const onProgress = vi.fn();
    await sync({ onProgress });
    expect(onProgress.mock.calls).toEqual([500, 1000, 1200].map((done) => [done, 1200]));
    expect(snapshot(copy.roots[0].folder)).toEqual(snapshot(project));
  });

  it('stops in the middle of a huge file, and replaces the part later', async () => {
    const project = tempFolder({ huge: '' });
    const [original, size] = [join(project, 'huge'), 4 * 2 ** 30];
    truncateSync(original, size);
    const { copy, sync, print } = copyOf(project);
    const [stop, partial] = [new AbortController(), join(copy.roots[0].folder, 'huge')];
    statfs.mockResolvedValueOnce({ bsize: 4096, bavail: 2 ** 30 });
    const syncing = sync({ signal: stop.signal }).catch((reason) => reason);
    await vi.waitFor(() => expect(statSync(partial).size).toBeGreaterThan(0), { interval: 1, timeout: 30_000 });
    stop.abort('stopped');
    await syncing;
    // A disk that clones has the whole file at once, with no block written.
    expect(statSync(partial).blocks * 512).toBeLessThan(size / 2);
    writeFiles(project, { huge: 'small' });
    await sync();
    expect(await print('cat huge')).toBe('small');
  });

  it('makes the first copy of a large project', async () => {
    const files = Array.from({ length: 5100 }, (_, n) => [`p${n % 17}/d${n % 10}/${n % 3 ? 'x/' : ''}f${n}`, `${n}`]);
    const project = tempFolder({
      ...Object.fromEntries(files),
      'p1/.env': 'A_KEY=secret-one',
      'p2/.env': 'B_KEY=secret-two',
    });
    sh(project, 'git init -q p1; git init -q p2; ln -s p1 link');
    const { sync, print } = copyOf(project);
    const onProgress = vi.fn();
    await sync({ onProgress });
    expect(onProgress).toHaveBeenLastCalledWith(5103, 5103);
    const listing =
      'git -C p1 status -s; git -C p2 status -s; find . -name .git -prune -o -type f -exec cksum {} + | sort | cksum';
    expect(await print(listing)).toBe(sh(project, listing));
    expect(await print('cat link/.env p2/.env')).toBe('A_KEY=[secret]B_KEY=[secret]');
  });

  it('asks before a very large first copy, and refuses one that the disk cannot hold', async () => {
    const project = tempFolder();
    sh(project, `node -e "fs.writeFileSync('sparse', ''); fs.truncateSync('sparse', 6 * 2 ** 30)"`);
    const { copy, sync } = copyOf(project);
    const confirmLarge = vi.fn(async () => false);
    statfs.mockResolvedValueOnce({ bsize: 4096, bavail: 2 ** 18 });
    await expect(sync({ confirmLarge })).rejects.toThrow(/needs 6\.0 GB.* has 1\.0 GB free/);
    statfs.mockResolvedValueOnce({ bsize: 4096, bavail: 2 ** 30 });
    await expect(sync({ confirmLarge })).rejects.toThrow(/very large/);
    expect(confirmLarge.mock.calls).toEqual([[{ files: 1, bytes: 6 * 2 ** 30 }]]);
    expect(existsSync(copy.roots[0].folder)).toBe(false);
  });

  it('gives a small disk’s figures in a unit that tells them apart', async () => {
    const { sync } = copyOf(tempFolder({ data: Buffer.alloc(3 * 2 ** 20) }));
    statfs.mockResolvedValueOnce({ bsize: 4096, bavail: 256 });
    await expect(sync()).rejects.toThrow(/needs 3(\.0)? MB.* has 1(\.0)? MB free/);
  });

  it('says so when the home cannot be used', async () => {
    const { sync } = copyOf(tempFolder(), join(tempFolder({ file: '' }), 'file'));
    await expect(sync()).rejects.toThrow(Refusal);
  });
});

describe('links', () => {
  it('aims every link into the project at the copy, and keeps the others working', async () => {
    const outer = tempFolder({ 'app/data/x': 'x', 'sibling/y': 'y' });
    const project = join(outer, 'app');
    symlinkSync('app', join(outer, 'alias'));
    const links = { a: 'data', b: join(project, 'data'), c: '../app/data', d: '../alias/data', out: '../sibling' };
    for (const [name, target] of Object.entries({ ...links, loop: 'loop', dangling: join(project, 'later') }))
      symlinkSync(target, join(project, name));
    const before = snapshot(outer);
    const { print } = await syncedCopyOf(project);
    const output = await print(
      'for l in a b c d; do printf $l >>$l/x; done; printf z >dangling; cat data/x out/y later',
    );
    expect(output).toBe('xabcdyz');
    expect(snapshot(outer)).toEqual(before);
  });

  it('never follows a link that a command left, when it restores or lays files', async () => {
    const outside = tempFolder({ x: 'precious' });
    const before = snapshot(outside);
    const { sync, run, print } = await syncedCopyOf(tempFolder({ 'dir/x': 'x', soft: '', hard: '' }));
    await print(`rm -r dir soft hard; ln -s '${outside}' dir; ln -s dir extra; ln -s dir/x soft; ln dir/x hard`);
    await expect(run('true', overlay({ 'dir/x': 'edit' }))).rejects.toThrow(Refusal);
    await expect(run('true', overlay({ 'dir/new/y': 'edit' }))).rejects.toThrow(Refusal);
    await expect(run('true', overlay({ 'dir/x': null }))).rejects.toThrow(Refusal);
    await expect(run('true', overlay({ '../up': 'edit' }))).rejects.toThrow(Refusal);
    await expect(run('true', { cwd: 'dir' })).rejects.toThrow(Refusal);
    expect(await print('cat soft hard', overlay({ soft: '1', hard: '2' }))).toBe('12');
    await sync();
    expect(await print('cat dir/x')).toBe('x');
    expect(snapshot(outside)).toEqual(before);
  });
});

describe('overlays', () => {
  it('adds, changes, moves and deletes, and takes it all back', async () => {
    const project = tempFolder({ a: 'a', gone: 'g', tool: 'echo old', 'run.sh': 'echo 1' });
    sh(project, 'chmod +x tool run.sh');
    const { copy, print } = await syncedCopyOf(project);
    const moved = { bytes: Buffer.from('echo moved'), modeOf: 'tool' };
    const edits = overlay({
      'bin/x/tool': moved,
      'bin/y': '',
      tool: null,
      'gone/b': 'b',
      gone: null,
      'run.sh': 'echo 2',
    });
    expect(await print('bin/x/tool; ./run.sh; cat gone/b; test ! -e tool', edits)).toBe('moved\n2\nb');
    expect(await print('cat gone/b', edits)).toBe('b');
    await print('true');
    expect(snapshot(copy.roots[0].folder)).toEqual(snapshot(project));
  });

  it('removes a new folder whichever of its files goes last', async () => {
    const { print } = await syncedCopyOf(tempFolder());
    await print('true', overlay({ 'new/a': '', 'new/b': '' }));
    expect(await print('ls new', overlay({ 'new/b': '' }))).toBe('b');
    expect(await print('ls')).toBe('');
  });

  it('rewrites a file only when it differs, and makes a restored file look new', async () => {
    const { print } = await syncedCopyOf(tempFolder({ a: 'old' }));
    await print('touch built; sleep 0.02', overlay({ a: 'new' }));
    expect(await print('find a -newer built; echo spoilt >a', overlay({ a: 'new' }))).toBe('');
    expect(await print('cat a', overlay({ a: 'new' }))).toBe('new');
    expect(await print('find a -newer built; cat a')).toBe('a\nold');
  });

  it('restores the synced state, not what the project has become', async () => {
    const project = tempFolder({ a: 'synced', b: '' });
    const { print } = await syncedCopyOf(project);
    await print('true', overlay({ a: 'edit', b: null }));
    writeFiles(project, { a: 'later' });
    rmSync(join(project, 'b'));
    expect(await print('cat a b')).toBe('synced');
    expect(readFileSync(join(project, 'a'), 'utf8')).toBe('later');
  });
});
