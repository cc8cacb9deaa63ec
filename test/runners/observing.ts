import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { PrivateCopy } from '../../src/project/copy/private-copy';
import { observe } from '../../src/runners/observe';
import { onDisk, tempFolder } from '../support/folders';

const require = createRequire(import.meta.url);
export const JEST = `node "${require.resolve('jest/bin/jest')}"`;
export const MOCHA = `node "${require.resolve('mocha/bin/mocha.js')}"`;
export const VITEST = `node "${join(dirname(require.resolve('vitest/package.json')), 'vitest.mjs')}" run --globals`;
export const TSX = `--import "${pathToFileURL(require.resolve('tsx'))}"`;
export const TSX_CLI = `node "${require.resolve('tsx/cli')}"`;

const { signal } = new AbortController();

/** Observes a command in a real private copy of these files. Its time is up once it has made a file named `hanging`. */
export async function observeIn(files, command, only?, overlay?) {
  const folder = tempFolder(files);
  const copy = new PrivateCopy([{ name: 'project', folder }], tempFolder());
  onTestFinished(() => copy.release());
  await copy.sync({ unsaved: new Map(), signal, confirmLarge: async () => true });
  const copyFolder = onDisk(copy);
  const limits = { signal, timeLimitSeconds: 0.2, extend: async () => !existsSync(join(copyFolder, 'hanging')) };
  const observed = await observe(
    { command, copyRoots: copy.roots, only },
    (line, env) => copy.run(line, { env, files: overlay, ...limits }),
    (text) => text.replaceAll(copyFolder, folder).replaceAll('hunter2', '[masked]'),
  );
  const lines = observed.results.map(({ status, kind, file, name }) =>
    [status, kind, file, name].filter(Boolean).join(' | '),
  );
  return { ...observed, lines: lines.sort(), folder, copyFolder };
}

export const withScripts = (scripts) => ({ 'package.json': JSON.stringify({ scripts }) });
