import type { Project } from '../project/project';
import { locate } from '../project/roots';
import { RUNNERS } from './adapters';
import { foldersAbove } from './folders';

/**
 * The project's own test command: that of the nearest folder at or above `near` that has one. Where the folder has
 * several, such as `cargo test` and `make test`, one that is allowed goes first. `cwd` is a project path.
 */
export async function testCommand(
  project: Project,
  near?: string,
  isAllowed: (command: string) => boolean = () => true,
): Promise<{ command: string; cwd?: string } | undefined> {
  const place = near === undefined ? undefined : locate(project.roots, near);
  for (const root of place ? [place.root] : project.roots) {
    for (const folder of await foldersAbove(project, root, place?.within ?? '')) {
      let command: string | undefined;
      for (const runner of RUNNERS) {
        const found = await runner.detect?.(folder);
        if (found && (!command || isAllowed(found))) command = found;
        if (command && isAllowed(command)) break;
      }
      if (command) return folder.path ? { command, cwd: folder.path } : { command };
    }
  }
  return undefined;
}
