import { gatherEvidence, type EvidenceInput } from '../evidence/gather';
import { PrivateCopy, type CopyResult } from '../project/copy/private-copy';
import { fleetHome } from '../project/home';
import { namesFile } from '../project/mentions';
import { Project } from '../project/project';
import { ProjectSecrets } from '../project/project-secrets';
import { keysInEnvironment } from '../providers';
import { TIME_LIMIT_SECONDS } from '../round/commands';
import { observe } from '../runners/observe';
import { agreed } from '../schemas/questions';
import { printable } from '../text';
import { readRequest, type Arguments } from './arguments';
import { EXIT, type CliResult } from './output';
import { currentFolder } from './terminal-host';
import { askInTerminal } from './terminal-questions';

export async function run(args: Arguments, signal: AbortSignal): Promise<CliResult> {
  const { task, yes, wantsSandbox, granted, timeLimitSeconds = TIME_LIMIT_SECONDS } = await readRequest(args, signal);
  const roots = currentFolder();
  const project = await Project.open(roots, undefined, new ProjectSecrets(roots, keysInEnvironment));
  project.secrets.isReleased = (path) => namesFile([task.problem], path);
  const copy = new PrivateCopy(project.roots, fleetHome(), { secrets: project.secrets, wantsSandbox });
  try {
    let check: EvidenceInput['check'];
    if (task.check) {
      await copy.sync({
        unsaved: project.unsaved,
        signal,
        confirmLarge: async (size) => agreed(await askInTerminal({ kind: 'largeCopy', ...size }, yes, signal)),
      });
      const limits = {
        signal,
        timeLimitSeconds,
        granted,
        ownCommands: [task.check.command],
        secrets: keysInEnvironment(),
      };
      const copyRoots = copy.roots;
      const run = (command: string, env: Record<string, string>): Promise<CopyResult> =>
        copy.run(command, { ...limits, env });
      const clean = (text: string): string => copy.clean(text, limits.secrets);
      check = {
        ...task.check,
        copyRoots,
        run: (command, env) => (env ? run(command, env) : observe({ command, copyRoots }, run, clean)),
      };
    }
    const { evidence } = await gatherEvidence({ ...task, project, check, signal });
    return { exit: EXIT.done, text: `${printable(evidence.text)}\n`, json: evidence };
  } finally {
    await copy.release();
  }
}
