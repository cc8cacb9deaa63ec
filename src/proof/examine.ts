import { isCode } from '../project/fingerprint';
import { isTestFile } from '../runners/test-files';
import type { Check } from '../schemas/proof';
import { hasFailed, type Selected, type Result } from '../schemas/results';
import { isTestEdit, type Side, type ChangedFile } from './change/change';
import { compare } from './verdict/compare';
import { isByExitStatus, statusIn, type CheckRun, type Case, type CheckFacts } from './verdict/facts';
import { INTERMITTENT_RUNS, nextStep } from './verdict/luck';

/** A check this quick is repeated whole. A slower one is narrowed to the tests in question. */
const QUICK_SECONDS = 2;
/** How long to look for a failure that the user has seen and Fleet has not. */
const SEARCH_SECONDS = 30;
/** A few new failures may be flaky tests, and get this many runs on the unfixed code to show it. */
const FLAKY = { tests: 5, runs: 5 };

/** Runs a check on one side, from a clean copy. The nth run of the same thing is the same step, and is made once. */
export type RunCheck = (side: Side, scope: Selected[] | undefined, nth: number) => Promise<CheckRun>;

/** Runs a check on each side that the verdict needs. With `hasProof`, another check has already shown the bug. */
export async function examine(about: Case, check: Check, run: RunCheck, hasProof: boolean): Promise<CheckFacts> {
  const facts: CheckFacts = { check, before: [], after: [] };
  if (check.source === 'gate') {
    facts.after.push(await run('after', undefined, 0));
    const isClean = facts.after[0]!.started && !facts.after[0]!.results.some(({ status }) => hasFailed(status));
    if (isClean) return facts;
  }
  const original = (facts.original = await run('original', undefined, 0));
  const first = (facts.after[0] ??= await run('after', undefined, 0));
  if (!first.started) return facts;

  const testEdits = about.files.filter(isTestEdit);
  if (testEdits.length) {
    const scope = scopeOfEdits(testEdits, original, first);
    if (check.source !== 'gate' && scope?.length !== 0) facts.before.push(await run('before', scope, 0));
    const couldSilence = testEdits.some(({ base }) => base) || original.results.some(({ status }) => hasFailed(status));
    if (
      couldSilence &&
      scope?.length !== 0 &&
      (check.source !== 'gate' || testEdits.some(({ role }) => role === 'config'))
    )
      facts.fixOnly = await run('fixOnly', scope, 0);
  } else facts.before.push(original);
  if (check.source === 'gate') return facts;

  const repeat = async (side: 'before' | 'after', scope?: Selected[]): Promise<CheckRun> => {
    const again = await run(side, scope, facts[side].length + 1);
    facts[side].push(again);
    return again;
  };
  await lookForFailure(about, facts, repeat);
  await tellFlakyFromBroken(about, facts, repeat);
  await ruleOutLuck(about, facts, repeat, hasProof);
  return facts;
}

type Repeat = (side: 'before' | 'after', scope?: Selected[]) => Promise<CheckRun>;

const selectionOf = (subjects: Result[]): Selected[] | undefined =>
  subjects.every(({ kind }) => kind === 'test') ? subjects.map(({ file, name }) => ({ file, name })) : undefined;

/** The tests that these edits can bear on: those in the edited files, and those that have come right. With a helper or data among them, all. */
function scopeOfEdits(edits: ChangedFile[], original: CheckRun, after: CheckRun): Selected[] | undefined {
  const holding = new Set([...original.results, ...after.results].map(({ file }) => file));
  const isElsewhere = ({ role, path, base }: ChangedFile): boolean =>
    role === 'test' && !base && isCode(path) && isTestFile(path) && !isByExitStatus(after) && !holding.has(undefined);
  if (!edits.every((file) => holding.has(file.path) || isElsewhere(file))) return undefined;
  const turned = original.results.filter((result) => hasFailed(result.status) && !hasFailed(statusIn(after, result)));
  if (turned.some(({ file }) => !file)) return undefined;
  return [
    ...new Set([
      ...edits.map(({ path }) => path).filter((path) => holding.has(path)),
      ...turned.map(({ file }) => file),
    ]),
  ].map((file) => ({ file }));
}

/** A command that fails for the user, or should for the brain, may fail only now and then. */
async function lookForFailure(about: Case, facts: CheckFacts, repeat: Repeat): Promise<void> {
  const { check, before, original } = facts;
  const shouldFail =
    check.source === 'user'
      ? !check.only && !about.files.some(isTestEdit)
      : !!check.failsWith && check.source === 'brain';
  if (!shouldFail || about.isFeature || about.provenEarlier.length) return;
  const isGreen = (): boolean =>
    [original!, ...before, ...facts.after].every(({ results }) => !results.some(({ status }) => hasFailed(status)));
  const affordable = Math.min(INTERMITTENT_RUNS, SEARCH_SECONDS / original!.seconds);
  while (before.length < affordable && isGreen()) await repeat('before');
}

async function tellFlakyFromBroken(about: Case, facts: CheckFacts, repeat: Repeat): Promise<void> {
  const broken = (): Result[] =>
    compare(about, facts).flatMap(({ fate, subject }) => (fate === 'broken' ? subject : []));
  const suspects = broken();
  const scope = selectionOf(suspects);
  const onceFailed = suspects.every(
    (subject) => subject.status === 'passed' && statusIn(facts.after[0]!, subject) === 'failed',
  );
  if (!scope?.length || scope.length > FLAKY.tests || !onceFailed) return;
  const again = await repeat('after', scope);
  if (!suspects.every((subject) => statusIn(again, subject) === 'passed')) return;
  for (let runs = 0; runs < FLAKY.runs && broken().length; runs++) await repeat('before', scope);
}

/** Repeats the tests that show the bug until one is sure, and so is each that the user pointed at, however slow they are. */
async function ruleOutLuck(about: Case, facts: CheckFacts, repeat: Repeat, hasProof: boolean): Promise<void> {
  let narrows = facts.after[0]!.seconds > QUICK_SECONDS;
  for (;;) {
    const findings = compare(about, facts);
    if (findings.some(({ fate }) => fate === 'broken' || fate === 'unfixed')) return;
    const showing = findings
      .filter(({ showsBug }) => showsBug)
      .map((finding) => ({ ...finding, next: nextStep(finding.tally, about.failedAttempts) }));
    const isProven = hasProof || showing.some(({ next }) => next === 'sure');
    const open = showing.filter(
      ({ next, isRequired }) => (next === 'before' || next === 'after') && (isRequired || !isProven),
    );
    const steady = open.find(({ tally }) => tally.failures === tally.before);
    const side = (steady ?? open[0])?.next as 'before' | 'after' | undefined;
    if (!side) return;

    const scope = narrows ? selectionOf(open.map(({ subject }) => subject)) : undefined;
    const run = await repeat(side, scope);
    if (!run.started) return;
    // Some tests fail only in the company of others, and some cannot run alone.
    const isFaithful =
      side === 'before'
        ? open.some(({ subject }) => hasFailed(statusIn(run, subject)))
        : open.every(({ subject }) => ['passed', 'failed', 'unfinished'].includes(statusIn(run, subject)!));
    if (scope && !isFaithful) {
      facts[side].pop();
      narrows = false;
    }
  }
}
