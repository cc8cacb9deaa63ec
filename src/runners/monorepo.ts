import { relative, sep } from 'node:path';
import { append } from '../lists';
import { Project } from '../project/project';
import { locate, prefixOf, toProjectPath, type Root } from '../project/roots';
import { treesAround } from '../project/trees';
import type { Command } from '../schemas/task';

/** The repository or monorepo around a root, of which the user may have opened only one package. */
export interface Tree {
  whole: Project;
  /** The changed files, as paths of `whole`. */
  changed: string[];
}

/** Finds commands in each tree that holds a changed file. Returns each once, with its `cwd` as a path of `project`. */
export async function commandsInTrees(
  project: Project,
  changedPaths: string[],
  find: (tree: Tree) => Promise<Command[]>,
): Promise<Command[]> {
  const byTree = new Map<string, { root: Root; file: string }[]>();
  for (const path of changedPaths) {
    const root = locate(project.roots, path)?.root;
    if (root) append(byTree, treesAround([root.folder])[0]!, { root, file: project.absolute(path) });
  }
  const unsaved = new Map([...project.unsaved].map(([path, bytes]) => [project.absolute(path), bytes]));
  const buffers = { encodingOf: () => Promise.resolve(undefined), unsaved: () => Promise.resolve(unsaved) };

  const commands = new Map<string, Command>();
  for (const [folder, changes] of byTree) {
    const whole = await Project.open([{ name: '', folder }], buffers);
    const changed = changes.flatMap(({ file }) => toProjectPath(whole.roots, file) ?? []);
    for (const { command, cwd: within = '' } of await find({ whole, changed })) {
      const cwd = pathFrom(project, changes[0]!.root, whole.absolute(within));
      commands.set(`${cwd}\0${command}`, cwd ? { command, cwd } : { command });
    }
  }
  return [...commands.values()];
}

const pathFrom = ({ roots }: Project, root: Root, folder: string): string =>
  toProjectPath(roots, folder) ?? prefixOf(roots, root) + relative(root.folder, folder).replaceAll(sep, '/');
