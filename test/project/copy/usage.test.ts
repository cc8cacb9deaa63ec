import { lstat } from 'node:fs/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../support/folders';
import { overlay, syncedCopyOf } from './support';

vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  return { ...fs, lstat: vi.fn(fs.lstat) };
});

const pathsIn = ({ read, rewritten }) => ({ read: [...read.keys()], rewritten });

it("tells which of the overlay's files each command read, and counts no read of Fleet's own", async ({ skip }) => {
  const { run } = await syncedCopyOf(tempFolder({ 'a.js': '', plain: '' }));
  const edits = overlay({ 'a.js': '1', 'src/b.py': 'x = 1', 'pyproject.toml': '[x]', empty: '' });
  const first = await run('node a.js; cat plain empty; ls -lR; test -f src/b.py', edits);
  skip(!first.usage, 'this disk keeps no access times');
  expect(pathsIn(first.usage)).toEqual({ read: ['a.js', 'empty'], rewritten: [] });
  expect(pathsIn((await run('python3 src/b.py', edits)).usage)).toEqual({ read: ['src/b.py'], rewritten: [] });
  expect(pathsIn((await run('true', edits)).usage)).toEqual({ read: [], rewritten: [] });
});

it('tells which of them a command undid', async ({ skip }) => {
  const { run } = await syncedCopyOf(tempFolder({ back: '', gone: '' }));
  const edits = overlay({ built: 'new', moved: 'new', removed: 'new', same: 'new', back: null, gone: null });
  const { usage } = await run('printf old >built; echo >x; mv x moved; rm removed; printf new >same; >back', edits);
  skip(!usage, 'this disk keeps no access times');
  expect(pathsIn(usage)).toEqual({ read: [], rewritten: ['built', 'moved', 'removed', 'back'] });
});

it('tells nothing where the disk keeps no access times', async () => {
  const real = lstat.getMockImplementation();
  lstat.mockImplementation(async (path) => Object.assign(await real(path), { atime: new Date('2000-01-01') }));
  onTestFinished(() => void lstat.mockImplementation(real));
  const { run } = await syncedCopyOf(tempFolder());
  expect(await run('cat a', overlay({ a: 'a' }))).not.toHaveProperty('usage');
});

it('cleans any text as it cleans output', async () => {
  const project = tempFolder({ '.env': 'A_TOKEN=from-the-file' });
  const { copy } = await syncedCopyOf(project);
  const text = `${copy.roots[0].folder}/a.js from-the-file given-secret`;
  expect(copy.clean(text, ['given-secret'])).toBe(`${project}/a.js [secret] [secret]`);
});
