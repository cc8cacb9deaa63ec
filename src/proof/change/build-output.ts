import * as z from 'zod';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { readIfAllowed } from '../../evidence/code/source';
import type { Project } from '../../project/project';
import { parseManifest } from '../../runners/folders';

const BUILD_OUTPUT = ['dist', 'build', 'lib', 'out'];
const EXTENSIONS = ['.js', '.cjs', '.mjs'];
const MAX_ENTRIES = 200;

const withoutExtension = (path: string): string => path.replace(/\.\w+$/, '');

interface Build {
  /** Its package has build output that git ignores. */
  isBuilt: boolean;
  /** The files of any build that may hold its old code: its twins, and those at the top, which may be bundles. */
  builtInto: string[];
}

export async function buildOf(path: string, project: Project): Promise<Build> {
  const listed = await project.files();
  const folder = listed
    .filter((file) => posix.basename(file) === 'package.json')
    .map((file) => file.slice(0, -'package.json'.length))
    .filter((each) => path.startsWith(each))
    .sort()
    .at(-1);
  if (folder === undefined || path.startsWith(`${folder}dist/`)) return { isBuilt: false, builtInto: [] };
  const exists = (file: string): boolean => existsSync(project.absolute(file));
  const isIgnored = (output: string): boolean => !listed.some((file) => `${file}/`.startsWith(`${output}/`));
  const inSource = path.startsWith(`${folder}src/`) && withoutExtension(path.slice(`${folder}src/`.length));
  const holdsTwin = (output: string): boolean =>
    !!inSource && listed.some((file) => withoutExtension(file) === `${output}/${inSource}`);
  // The other names may hold source, unless git ignores them or they mirror `src`.
  const outputs = BUILD_OUTPUT.map((name) => folder + name).filter(
    (output) => exists(output) && (output === `${folder}dist` || isIgnored(output) || holdsTwin(output)),
  );

  // A build may have a folder for each format.
  const tops = [...outputs, ...(await entriesOf(outputs, project)).filter((entry) => !posix.extname(entry))];
  const twins = tops.flatMap((top) => EXTENSIONS.map((extension) => `${top}/${inSource}${extension}`));
  const bundles = [...(await mainOf(folder, project)).filter(isIgnored), ...(await entriesOf(tops, project))].filter(
    (file) => EXTENSIONS.includes(posix.extname(file)),
  );
  return {
    isBuilt: outputs.some(isIgnored),
    builtInto: [...new Set([...(inSource ? twins : []), ...bundles.slice(0, MAX_ENTRIES)])].filter(exists),
  };
}

async function entriesOf(folders: string[], project: Project): Promise<string[]> {
  const entries: string[] = [];
  for (const folder of folders.slice(0, MAX_ENTRIES))
    for (const name of await readdir(project.absolute(folder)).catch(() => [])) entries.push(`${folder}/${name}`);
  return entries;
}

async function mainOf(folder: string, project: Project): Promise<string[]> {
  const text = (await readIfAllowed(project, `${folder}package.json`))?.text ?? '';
  const { main } = parseManifest(text, JSON.parse, z.object({ main: z.string() })) ?? {};
  return main && !main.includes('..') ? [posix.join(folder, main)] : [];
}
