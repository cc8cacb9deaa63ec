import { gatherEvidence, type EvidenceInput } from '../evidence/gather';
import { namesFile } from '../project/mentions';
import { TIME_LIMIT_SECONDS } from '../round/commands';
import { FAILURE_START } from '../runners/failed-tests';
import { checkInCopy } from '../runners/runnable-check';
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
      check = checkInCopy(copy, task.check, {
        signal,
        timeLimitSeconds,
        serve: task.serve,
        failureStart: FAILURE_START,
        granted: host.permissions().granted,
        ownCommands: [task.check.command, task.serve ?? ''],
        secrets: host.secrets(),
      });
    }
    const { evidence } = await gatherEvidence({ ...task, project, check, signal });
    return { exit: EXIT.done, text: `${printable(evidence.text)}\n`, json: evidence };
  } finally {
    await copy.release();
  }
}
