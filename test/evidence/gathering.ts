import { onTestFinished } from 'vitest';
import { gatherEvidence } from '../../src/evidence/gather';
import { PrivateCopy } from '../../src/project/copy/private-copy';
import { checkInCopy } from '../../src/runners/runnable-check';
import { onDisk, openProject, tempFolder } from '../support/folders';

const { signal } = new AbortController();

/** Gathers evidence in a folder. A `command` runs in a real private copy. */
export async function gather(
  folder,
  { command, buffers, granted, options, adapt = (check) => check, ...account } = {},
) {
  const project = await openProject(folder, buffers);
  const check = command && adapt(await checkIn(project, command, granted, options));
  const { evidence, checkResult } = await gatherEvidence({ project, problem: '', check, signal, ...account });
  return { ...evidence, checkResult, copyFolder: check?.copyFolder };
}

export async function checkIn(project, command, granted?, options = {}) {
  const copy = new PrivateCopy(project.roots, tempFolder());
  onTestFinished(() => copy.release());
  await copy.sync({ unsaved: project.unsaved, signal, confirmLarge: async () => true });
  return {
    ...checkInCopy(copy, { command }, { signal, granted, timeLimitSeconds: 50, ...options }),
    copyFolder: onDisk(copy),
    clean: (text) => copy.clean(text),
  };
}

/** The suspect code in rank order, as `file:from-to`. */
export const ranked = ({ excerpts, index }) =>
  [...excerpts, ...index]
    .filter(({ file }) => !/test/.test(file))
    .map(({ file, startLine, endLine }) => `${file}:${startLine}-${endLine}`);
