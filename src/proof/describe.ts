import type { Draft } from '../draft/draft';
import { trimFailure } from '../evidence/failure/test-report';
import type { Proof } from '../schemas/documents';
import { isIntermittent } from './trial';

/** Each check in a line, with the trimmed output where it went wrong. */
export async function describeProof(draft: Draft, { checks, concerns }: Proof): Promise<string> {
  const lines: string[] = [];
  for (const { command, verdict, before, after, newFailures, oldFailures } of checks) {
    if (!after) continue;
    const counts =
      before && [before, after].some(isIntermittent)
        ? ` (${before.failures} of ${before.runs} runs failed before, ${after.failures} of ${after.runs} after)`
        : '';
    const result = verdict === 'checksPass' && after.failures ? 'has no new failure' : RESULTS[verdict];
    lines.push(`\`${command}\` ${result}${counts}.`);
    if (newFailures.length) lines.push(`Newly failing: ${newFailures.slice(0, 10).join('; ')}`);
    if (oldFailures.length) lines.push(`Failing before too: ${oldFailures.slice(0, 10).join('; ')}`);
    const failedOtherwise = concerns.some(({ kind, subject }) => kind === 'failedOtherwise' && subject === command);
    const telling = verdict === 'checksFail' || !after.started ? after : failedOtherwise ? before : undefined;
    if (telling && telling === before) lines.push('On the unfixed code, with any new tests, it gave:');
    if (telling)
      lines.push(await trimFailure(draft.log.blob(telling.output).toString(), draft.project, newFailures[0]));
  }
  return lines.join('\n') || 'No check was run.';
}

const RESULTS = {
  proven: 'fails without the change and passes with it',
  checksPass: 'passes',
  checksFail: 'FAILS',
  unchecked: 'could not be judged',
};
