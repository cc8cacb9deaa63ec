import { onTestFinished } from 'vitest';
import { gatherEvidence } from '../../src/evidence/gather';
import { PrivateCopy } from '../../src/project/copy/private-copy';
import { onDisk, openProject, tempFolder } from '../support/folders';

const { signal } = new AbortController();

/** Gathers evidence in a folder. A `command` runs in a real private copy. */
export async function gather(folder, { command, buffers, granted, ...account } = {}) {
  const project = await openProject(folder, buffers);
  const check = command && (await checkIn(project, command, granted));
  const { evidence, checkResult } = await gatherEvidence({ project, problem: '', check, signal, ...account });
  return { ...evidence, checkResult, copyFolder: check?.copyFolder };
}

export async function checkIn(project, command, granted?) {
  const copy = new PrivateCopy(project.roots, tempFolder());
  onTestFinished(() => copy.release());
  await copy.sync({ unsaved: project.unsaved, signal, confirmLarge: async () => true });
  return {
    command,
    copyRoots: copy.roots,
    copyFolder: onDisk(copy),
    clean: (text) => copy.clean(text),
    run: (line, env) => copy.run(line, { env, signal, granted, timeLimitSeconds: 50 }),
  };
}

/** The suspect code in rank order, as `file:from-to`. */
export const ranked = ({ excerpts, index }) =>
  [...excerpts, ...index]
    .filter(({ file }) => !/test/.test(file))
    .map(({ file, startLine, endLine }) => `${file}:${startLine}-${endLine}`);
