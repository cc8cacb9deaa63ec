import { gatherEvidence, type EvidenceInput } from '../evidence/gather';
import { PrivateCopy, type CopyResult } from '../project/copy/private-copy';
import { fleetHome } from '../project/copy/store';
import { Project } from '../project/project';
import { maskSecrets } from '../project/secrets';
import { keysInEnvironment } from '../providers';
import { TIME_LIMIT_SECONDS } from '../round/commands';
import { observe } from '../runners/observe';
import { agreed } from '../schemas/questions';
import { readRequest, type Arguments } from './arguments';
import { EXIT, printable, type CliResult } from './output';
import { currentFolder } from './terminal-host';
import { askInTerminal } from './terminal-questions';

export async function run(args: Arguments, signal: AbortSignal): Promise<CliResult> {
  const { task, yes, wantsSandbox, granted, timeLimitSeconds = TIME_LIMIT_SECONDS } = await readRequest(args, signal);
  const project = await Project.open(currentFolder());
  const copy = new PrivateCopy(project.roots, fleetHome(), wantsSandbox);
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
    const text = maskSecrets(evidence.text, keysInEnvironment());
    return { exit: EXIT.done, text: `${printable(text)}\n`, json: { ...evidence, text } };
  } finally {
    await copy.release();
  }
}
