import type { Project } from '../project/project';
import { locate } from '../project/roots';
import { managerOf } from './adapters/package-script';
import { foldersAbove } from './folders';
import { scriptsIn } from './script-steps';

const NAMES = ['start', 'dev', 'serve', 'server', 'run'];

/** The likeliest way to start the project's server from a folder. The user sees it, and can change it, before it runs. */
export async function startCommand(project: Project, cwd = ''): Promise<string | undefined> {
  const { root, within } = locate(project.roots, cwd) ?? { root: project.roots[0]!, within: '' };
  const [folder] = await foldersAbove(project, root, within);
  const { npm, make } = await scriptsIn(folder!);
  const [script, target] = [npm, make].map((scripts) => NAMES.find((name) => scripts.has(name)));
  const entry = ['app.py', 'server.py', 'main.py', 'server.js'].find((name) => folder!.contains(name));
  if (script) return `${managerOf(folder!).replace(' run', '')} run ${script}`;
  if (target) return `make ${target}`;
  if (folder!.contains('manage.py')) return 'python3 manage.py runserver --noreload';
  if (entry) return `${entry.endsWith('.py') ? 'python3' : 'node'} ${entry}`;
  if (folder!.contains('main.go')) return 'go run .';
  return folder!.contains('src/main.rs') ? 'cargo run' : undefined;
}
