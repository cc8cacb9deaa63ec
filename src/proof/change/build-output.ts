import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { Project } from '../../project/project';
import { isTestFile } from '../../runners/test-files';

const BUILD_OUTPUT = ['dist', 'build', 'lib', 'out'];

const withoutExtension = (path: string): string => path.replace(/\.\w+$/, '');

/** Whether the file's package has build output that tests may run, and which of its tests import from that. */
export async function buildOf(path: string, project: Project): Promise<{ isBuilt: boolean; buildTests?: string[] }> {
  const listed = await project.files();
  const folder = listed
    .filter((file) => posix.basename(file) === 'package.json')
    .map((file) => file.slice(0, -'package.json'.length))
    .filter((each) => path.startsWith(each))
    .sort()
    .at(-1);
  if (folder === undefined || path.startsWith(`${folder}dist/`)) return { isBuilt: false };
  const isIgnored = (name: string): boolean => !listed.some((file) => file.startsWith(`${folder}${name}/`));
  const inSource = path.startsWith(`${folder}src/`) && withoutExtension(path.slice(`${folder}src/`.length));
  const holdsTwin = (name: string): boolean =>
    !!inSource && listed.some((file) => withoutExtension(file) === `${folder}${name}/${inSource}`);
  // The other names may hold source, unless git ignores them or they mirror `src`.
  const outputs = BUILD_OUTPUT.filter(
    (name) => existsSync(project.absolute(folder + name)) && (name === 'dist' || isIgnored(name) || holdsTwin(name)),
  );
  if (!outputs.length) return { isBuilt: false };
  const imports = String.raw`(from|import|require)[ (]+['"](\.\.?/)+(${outputs.join('|')})[/'"]`;
  const users = await project.find(['--files-with-matches', `--regexp=${imports}`]);
  const buildTests = users.filter((file) => file.startsWith(folder) && isTestFile(file));
  return { isBuilt: outputs.some(isIgnored) || buildTests.length > 0, buildTests };
}
