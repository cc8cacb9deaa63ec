// A proof in the words that the brain and the workers get.
import type { Draft } from '../draft/draft';
import { trimFailure } from '../evidence/failure/test-report';
import type { Verdict, Flag, Proof } from '../schemas/proof';
import { shorten } from '../text';

const LISTED = 6;
const MAX_RESULTS = 600;

const RESULTS: Record<Verdict, string> = {
  proven: 'fails without the change and passes with it',
  checksPass: 'has no new failure',
  checksFail: 'FAILS',
  unchecked: 'could not be judged',
};

/** Flags that only tell the user what was not seen are left out. */
const FLAGS: Partial<Record<Flag['kind'], string>> = {
  passesByTestEdit: 'passes only because a test or its data was edited. Accept that only if the test was wrong.',
  generated: 'is ignored by git or rewritten by the build. Fix its source.',
  endedEarly: 'now ends the check before it is through.',
  knowsTests: 'now tells tests from real use, or changes how they assert.',
  assertionSkipped: 'passes without reaching the assertion at which it failed, or with its error swallowed.',
  blocked: 'wants the network or a path outside the project, which the sandbox refuses. That is no fault of the fix.',
  mayBeBlocked: 'may want a service or a secret that the sandbox refuses. What fails for that is no fault of the fix.',
  undecided:
    'still fails, perhaps only for a service or a secret that the sandbox refuses. If it is the bug, mend the fix.',
  testChanged: 'is skipped, gone or rewritten to fit. Accept that only if the test was wrong.',
  testNotRun: 'was never run. Put it where the runner collects it.',
  configChanged:
    'decides how the checks run, and their result depends on your edit to it. Accept that only if the job needs it.',
  notLoaded: 'was loaded by no check.',
  importsDeleted: 'still imports a file that you delete or move.',
  tooRare: 'fails too rarely to rule out luck. A deterministic test would prove more.',
  droppedOut: 'now ends while it still waits for a promise. What it waits for has to come.',
  turnedAway: 'is now answered with 404 or 405, so it may no longer reach the code.',
  errorHidden: 'now succeeds, but the server logs the same error.',
  noGain: 'gains nothing beyond noise, so the cause is still there.',
  resultsDiffer: 'now prints other results.',
  neverFailed: 'did not fail on the unfixed code, so it proves nothing.',
  failedOtherwise:
    'failed on the unfixed code, but not as reported, or only for want of new code. If that failure is the bug, give its text as failsWith.',
  noTest: "is the project's test command, yet no check shows the bug. Add a test that does, or give cases, if one can.",
};

/** One line for each kind. */
export const describeFlags = ({ flags }: Proof): string[] =>
  [...new Set(flags.map(({ kind }) => kind))].flatMap((kind) => {
    const [first, ...more] = flags.filter((flag) => flag.kind === kind).map(({ subject }) => subject);
    return FLAGS[kind] ? `Flag: ${first} ${FLAGS[kind]}${more.length ? ` Likewise: ${listed(more)}` : ''}` : [];
  });

/** A file that fails as a whole stands for its tests. */
function listed(subjects: string[]): string {
  const files = new Set(subjects);
  const own = subjects.filter((subject) => !subject.includes(' > ') || !files.has(subject.split(' > ', 1)[0]!));
  return own.slice(0, LISTED).join('; ') + (own.length > LISTED ? `; ${own.length - LISTED} more` : '');
}

/** Each check in a line, with the trimmed output where it went wrong. */
export async function describeProof({ log, project }: Draft, { verdict, checks, flags }: Proof): Promise<string> {
  const lines: string[] = [];
  const isRedAsBefore = verdict === 'checksFail' && !checks.some((check) => check.verdict === 'checksFail');
  for (const check of checks) {
    const { command, before, after, gain, newFailures, oldFailures } = check;
    if (!after) continue;
    const fails = check.verdict === 'checksFail' || (isRedAsBefore && oldFailures.length > 0);
    const isIntermittent = before && [before, after].some(({ runs, failures }) => failures > 0 && failures < runs);
    const counts = isIntermittent
      ? ` (${before.failures} of ${before.runs} runs failed before, ${after.failures} of ${after.runs} after)`
      : '';
    lines.push(`\`${command}\` ${RESULTS[fails ? 'checksFail' : check.verdict]}${counts}.`);
    if (gain) lines.push(`Its ${gain.measure} went down ${gain.low.toFixed(2)} to ${gain.high.toFixed(2)} times.`);
    if (gain?.results === 'different')
      lines.push(
        ...[before!, after].map(
          ({ output }, side) => `${side ? 'Now' : 'Before'}:\n${shorten(log.blob(output).toString(), MAX_RESULTS)}`,
        ),
      );
    const onlyLacksTests = newFailures.length > 0 && !after.failures && check.source !== 'gate' && check.passed > 0;
    // A gate that failed before is told by its new errors, and any other by its output.
    const showsOutput = check.source !== 'gate' || !before?.failures;
    if (newFailures.length && (check.source === 'gate' ? !showsOutput : !check.byExitStatus))
      lines.push(`${onlyLacksTests ? 'Gone or skipped' : 'Not seen to pass'}: ${listed(newFailures)}`);
    if (onlyLacksTests) continue;
    const failedOtherwise = flags.some(({ kind, subject }) => kind === 'failedOtherwise' && subject === command);
    const telling = fails || !after.started ? after : failedOtherwise ? before : undefined;
    if (telling && telling === before) lines.push('On the unfixed code, with any new tests, it gave:');
    if (telling && showsOutput)
      lines.push(await trimFailure(log.blob(telling.output).toString(), project, newFailures[0]));
  }
  return lines.join('\n') || 'No check was run.';
}
