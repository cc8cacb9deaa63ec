import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Project } from '../../src/project/project';

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Where a copy's first root lies on the disk. Commands may see it at another path. */
export const onDisk = (copy) => copy.layout.roots[0].folder;

/** Opens the sandbox to the folder of a file in which a test counts or records from one command to the next. */
export const writing = (file) => [{ kind: 'write', what: dirname(file) }];

/** A folder that holds these files and is removed when the test ends. Its name has a space, as users' folders do. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'fleet test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export const openProject = (folder, buffers?) => Project.open([{ name: 'project', folder }], buffers);

/** Until the test ends, these programs are on the PATH, and `others` says whether the machine's own still are. */
export function pretendInstalled(programs, others = true) {
  const folder = tempFolder(Object.fromEntries(programs.map((name) => [name, ''])));
  vi.stubEnv('PATH', others ? process.env.PATH + delimiter + folder : folder);
  onTestFinished(() => void vi.unstubAllEnvs());
}
