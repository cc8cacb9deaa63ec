import { gatherEvidence, type EvidenceInput } from '../evidence/gather';
import type { CopyResult } from '../project/copy/private-copy';
import { namesFile } from '../project/mentions';
import { TIME_LIMIT_SECONDS } from '../round/commands';
import { observe } from '../runners/observe';
import { agreed } from '../schemas/questions';
import { printable } from '../text';
import { readRequest, type Arguments } from './arguments';
import { EXIT, type CliResult } from './output';
import { terminalHost } from './terminal-host';

export async function run(args: Arguments, signal: AbortSignal): Promise<CliResult> {
  const request = await readRequest(args, signal);
  const { task, timeLimitSeconds = TIME_LIMIT_SECONDS } = request;
  const host = terminalHost(request);
  const { copy } = host;
  host.projectSecrets.isReleased = (path) => namesFile([task.problem], path);
  const project = await host.openProject();
  try {
    let check: EvidenceInput['check'];
    if (task.check) {
      await copy.sync({
        unsaved: project.unsaved,
        signal,
        confirmLarge: async (size) => agreed(await host.ask({ kind: 'largeCopy', ...size }, 'largeCopy', signal)),
      });
      const limits = {
        signal,
        timeLimitSeconds,
        granted: host.permissions().granted,
        ownCommands: [task.check.command],
        secrets: host.secrets(),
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
