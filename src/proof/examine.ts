// Which runs a check needs before the verdict can be given.
import { posix } from 'node:path';
import { isCode } from '../project/fingerprint';
import { pathsIn } from '../runners/command-line';
import { isTestFile } from '../runners/test-files';
import type { Check } from '../schemas/proof';
import { hasFailed, type Selected, type Result } from '../schemas/results';
import { isTestEdit, type Side, type ChangedFile } from './change/change';
import type { SeenFailure, Tripwires } from './change/failing-assertions';
import { failuresIn, withFate } from './verdict/check-result';
import { compare, type Finding } from './verdict/compare';
import {
  idOf,
  isByExitStatus,
  passesInAll,
  statusesIn,
  statusIn,
  type CheckRun,
  type Case,
  type CheckFacts,
  type Measured,
} from './verdict/facts';
import { standingOf } from './verdict/gain';
import { brokenTestFiles, loadedBy } from './verdict/loading';
import { INTERMITTENT_RUNS, nextStep } from './verdict/luck';
import { textOf } from './verdict/reported';
import { withTitlesOf } from './verdict/titles';

/** A check this quick is repeated whole. A slower one is narrowed to the tests in question. */
const QUICK_SECONDS = 2;
/** How long to look for a failure that the user has seen and Fleet has not. */
const SEARCH_SECONDS = 30;
/** A few new failures may be flaky tests. They get runs on the unfixed code to show it, and more where those are quick. */
const FLAKY = { tests: 5, fewestRuns: 5, mostRuns: 60 };

export interface CheckRunner {
  /** Runs the check on one side, from a clean copy. The nth run of the same thing is the same step, and is made once. */
  run: (side: Side, scope: Selected[] | undefined, nth: number, over?: Tripwires['files']) => Promise<CheckRun>;
  /** These files with nothing in them, to lay over a side. */
  emptied: (paths: string[]) => Tripwires['files'];
  /** What one run takes of the time or memory that the user complains of. Only their own check has it. */
  measure?: (side: Side, nth: number) => Promise<Measured>;
  /** Whether a script that hung now ends with its own work still waiting. Node lets that pass with 0. */
  dropsOut?: () => Promise<boolean>;
  tripwiresFor: (failures: SeenFailure[]) => Promise<Tripwires>;
}

/** What the checks before this one have settled. */
interface Settled {
  /** One of them has shown the bug. */
  hasProof: boolean;
  loaded: string[];
}

export async function examine(
  about: Case,
  check: Check,
  runner: CheckRunner,
  { hasProof, loaded }: Settled,
): Promise<CheckFacts> {
  // A gate in which a runner reports is examined as tests are.
  if (check.source === 'gate' && isByExitStatus(await runner.run('after', undefined, 0)))
    return examineGate(about, check, runner.run);
  const original = await runner.run('original', undefined, 0);
  const run: CheckRunner['run'] = async (...asked) => withTitlesOf(original, await runner.run(...asked), about.files);
  const first = await run('after', undefined, 0);
  const examination = new Examination(about, { check, original, before: [], after: [first] }, run);
  if (first.started) {
    await examination.separateTestsFromFix(hasProof);
    await (runner.measure ? examination.measureInPairs(runner.measure) : examination.lookForFailure());
    if (isByExitStatus(first) && !hasFailure(first)) examination.facts.dropsOut = await runner.dropsOut?.();
    // A flaky test may fail in the first run, or only in one of the repeats.
    do await examination.ruleOutLuck(hasProof);
    while (await examination.tellFlakyFromBroken());
    await examination.tripAssertions(runner.tripwiresFor, hasProof);
    await examination.seeWhatLoads(loaded, runner.emptied);
  }
  return examination.facts;
}

/** A gate that passes needs no other run, unless the change has a hand in its settings or its own files. */
async function examineGate(about: Case, check: Check, run: CheckRunner['run']): Promise<CheckFacts> {
  const first = await run('after', undefined, 0);
  const isNamed = (path: string): boolean => first.results.some(({ name }) => name.includes(posix.basename(path)));
  const editsSettings = about.files.some(
    ({ role, path, base }) => role === 'config' || (role === 'test' && base && isNamed(path)),
  );
  const facts: CheckFacts = { check, before: [], after: [first] };
  if (!first.started || hasFailure(first) || editsSettings) facts.original = await run('original', undefined, 0);
  if (first.started && editsSettings) facts.fixOnly = await run('fixOnly', undefined, 0);
  // A gate that fails anyway may say something else each time. An error of the change's comes in every pair of runs.
  const isWorse = (pair: CheckFacts): boolean => failuresIn(compare(about, pair)).length > 0;
  if (!facts.original || !hasFailure(facts.original) || !isWorse(facts)) return facts;
  const originals = [facts.original, await run('original', undefined, 1)];
  const afters = [first, await run('after', undefined, 1)];
  const pairs = originals.flatMap((original) => afters.map((after) => ({ ...facts, original, after: [after] })));
  return pairs.find((pair) => !isWorse(pair)) ?? facts;
}

class Examination {
  private readonly first: CheckRun;

  constructor(
    private readonly about: Case,
    readonly facts: CheckFacts & { original: CheckRun },
    private readonly run: CheckRunner['run'],
  ) {
    this.first = facts.after[0]!;
  }

  /** Runs the change's tests without its fix, and its fix with the user's own tests. */
  async separateTestsFromFix(hasProof: boolean): Promise<void> {
    const { facts, first } = this;
    const edits = this.about.files.filter(isTestEdit);
    if (!edits.length) return void facts.before.push(facts.original);
    const scope = scopeOfEdits(edits, facts.original, first);
    if (scope?.length === 0) return;
    // Once the bug has been shown, that is not worth a run of a whole suite.
    if (scope || !hasProof || facts.check.source !== 'project') facts.before.push(await this.run('before', scope, 0));
    // One test file can sway another, as by a mock that it leaves behind. So this run is not narrowed.
    facts.fixOnly = await this.run('fixOnly', undefined, 0);
    // An added test that hides a failure does so every time. One that comes and goes is chance.
    const onlyAdds = edits.every(({ role, rewritesTests }) => role !== 'config' && !rewritesTests);
    const turned = facts.fixOnly.results.filter(
      (test) => hasFailed(test.status) && passesInAll([facts.original, first], test),
    );
    if (onlyAdds && turned.length) facts.fixOnly = await this.run('fixOnly', undefined, 1);
  }

  /** A command that fails for the user, or should for the brain, may fail only now and then. */
  async lookForFailure(): Promise<void> {
    const { check, original, before, after } = this.facts;
    const { files, isFeature, provenEarlier } = this.about;
    const shouldFail =
      (check.source === 'user' && !check.only && !files.some(isTestEdit)) ||
      (check.source === 'brain' && !!check.failsWith);
    if (!shouldFail || isFeature || provenEarlier.length) return;
    const affordable = Math.min(INTERMITTENT_RUNS, SEARCH_SECONDS / original.seconds);
    while (before.length < affordable && ![original, ...before, ...after].some(hasFailure)) await this.repeat('before');
  }

  /** The sides take turns to go first, so that a machine that warms up or slows down favours neither. */
  async measureInPairs(measure: NonNullable<CheckRunner['measure']>): Promise<void> {
    if (hasFailure(this.facts.original) || hasFailure(this.first)) return;
    for (const pairs = (this.facts.pairs ??= []); standingOf(pairs) === 'more';) {
      const nth = pairs.length + 1;
      const early = nth % 2 ? await measure('fixOnly', nth) : undefined;
      const before = await measure('original', nth);
      pairs.push({ before, after: early ?? (await measure('fixOnly', nth)) });
    }
  }

  /** A test that fails once with the change, and then passes, may do the same without it. Says whether all such do. */
  async tellFlakyFromBroken(): Promise<boolean> {
    const broken = (): Result[] => withFate(this.findings(), 'broken').map(({ subject }) => subject);
    const suspects = broken();
    const scope = selectionOf(suspects);
    const hasTurned = (test: Result): boolean =>
      statusIn(this.facts.original, test) === 'passed' && statusesIn(this.facts.after, test).includes('failed');
    if (!scope?.length || scope.length > FLAKY.tests || !suspects.every(hasTurned)) return false;
    const again = await this.repeat('after', scope);
    if (!suspects.every((test) => statusIn(again, test) === 'passed')) return false;
    const affordable = Math.min(FLAKY.mostRuns, Math.max(FLAKY.fewestRuns, SEARCH_SECONDS / again.seconds));
    for (let runs = 0; runs < affordable && broken().length; runs++) await this.repeat('before', scope);
    return !broken().length;
  }

  /** Sees that the tests which show the bug still come to the assertion at which they failed. */
  async tripAssertions(tripwiresFor: CheckRunner['tripwiresFor'], hasProof: boolean): Promise<void> {
    const { check, original, before } = this.facts;
    const findings = this.findings();
    const showing = findings.filter(({ showsBug, isRequired }) => showsBug && (isRequired || !hasProof));
    if (!showing.length || failuresIn(findings).length) return;
    const { files, ids } = await tripwiresFor(
      showing.map(({ subject }) => {
        const run = [...before, original].find((each) => hasFailed(statusIn(each, subject)))!;
        return {
          id: idOf(subject),
          paths: subject.file ? [subject.file] : pathsIn({ command: subject.name, cwd: check.cwd }).filter(isCode),
          trace: textOf(run, subject),
          version: run === original ? 'base' : 'testsOnly',
        };
      }),
    );
    const wired = showing.filter(({ subject }) => ids.includes(idOf(subject)));
    const runs: CheckRun[] = [];
    // A test that failed only now and then may also come to its assertion only now and then.
    const needsRun = ({ subject, tally }: Finding): boolean =>
      runs.length < (tally.failures < tally.before ? tally.after : 1) && passesInAll(runs, subject);
    const scope = selectionOf(wired.map(({ subject }) => subject));
    while (wired.some(needsRun)) runs.push(await this.run('after', scope, runs.length, files));
    this.facts.tripped = { ids, runs };
  }

  /** Repeats the tests that show the bug until one is sure, and so is each that the user pointed at, however slow they are. */
  async ruleOutLuck(hasProof: boolean): Promise<void> {
    let narrows = this.first.seconds > QUICK_SECONDS;
    for (let next; (next = nextRepeat(this.about, this.findings(), hasProof));) {
      const { side, subjects } = next;
      const scope = narrows ? selectionOf(subjects) : undefined;
      const again = await this.repeat(side, scope, this.codeFor(side, subjects));
      if (!again.started) return;
      // Some tests fail only in the company of others, and some cannot run alone.
      const statuses = subjects.map((subject) => statusIn(again, subject));
      const isFaithful =
        side === 'before' ? statuses.some(hasFailed) : statuses.every((each) => each === 'passed' || hasFailed(each));
      if (scope && !isFaithful) {
        this.facts[side].pop();
        narrows = false;
      }
    }
  }

  /** A changed file may have been read only by a test file that does not load. A run without those tells. */
  async seeWhatLoads(loadedEarlier: string[], emptied: CheckRunner['emptied']): Promise<void> {
    const { facts, first } = this;
    const loaded = [...loadedEarlier, ...loadedBy([facts])];
    const isInDoubt = ({ path, mustLoad }: ChangedFile): boolean =>
      mustLoad && !loaded.includes(path) && !!first.usage?.read.includes(path);
    if (facts.check.source === 'gate' || !this.about.files.some(isInDoubt) || failuresIn(this.findings()).length)
      return;
    const files = [...new Set(first.results.flatMap(({ kind, file }) => (kind === 'test' ? [file] : [])))];
    // Tests that are not known by their files cannot be run apart.
    if (files.includes(undefined)) facts.loading = first;
    else if (files.length)
      facts.loading = await this.run(
        'after',
        files.map((file) => ({ file })),
        0,
        emptied(brokenTestFiles(first, this.about.files)),
      );
  }

  /** New tests that need the fix to load or compile take the user's failing tests down with them. Those run without. */
  private codeFor(side: Repeated, subjects: Result[]): Side {
    const { original, before } = this.facts;
    const isKeptFromRunning = (test: Result): boolean =>
      hasFailed(statusIn(original, test)) && !!before[0] && statusIn(before[0], test) === 'missing';
    return side === 'before' && subjects.some(isKeptFromRunning) ? 'original' : side;
  }

  private findings(): Finding[] {
    return compare(this.about, this.facts);
  }

  private async repeat(side: Repeated, scope?: Selected[], code: Side = side): Promise<CheckRun> {
    const again = await this.run(code, scope, this.facts[side].length + 1);
    this.facts[side].push(again);
    return again;
  }
}

type Repeated = 'before' | 'after';

const hasFailure = ({ results }: CheckRun): boolean => results.some(({ status }) => hasFailed(status));

const selectionOf = (subjects: Result[]): Selected[] | undefined =>
  subjects.every(({ kind }) => kind === 'test') ? subjects.map(({ file, name }) => ({ file, name })) : undefined;

/** The tests for which luck has yet to be ruled out, and the side that the steadiest of them needs next. */
function nextRepeat(
  about: Case,
  findings: Finding[],
  hasProof: boolean,
): { side: Repeated; subjects: Result[] } | undefined {
  if (failuresIn(findings).length) return undefined;
  const showing = findings
    .filter(({ showsBug }) => showsBug)
    .map((finding) => ({ ...finding, next: nextStep(finding.tally, about.failedAttempts) }));
  const isProven = hasProof || showing.some(({ next }) => next === 'sure');
  const open = showing.flatMap(({ next, ...finding }) =>
    (next === 'before' || next === 'after') && (finding.isRequired || !isProven) ? { ...finding, side: next } : [],
  );
  const steadiest = open.find(({ tally }) => tally.failures === tally.before) ?? open[0];
  return steadiest && { side: steadiest.side, subjects: open.map(({ subject }) => subject) };
}

/** The files that these edits bear on: their own, and those whose tests have come right. With a helper or data among them, all. */
function scopeOfEdits(edits: ChangedFile[], original: CheckRun, after: CheckRun): Selected[] | undefined {
  const reporting = new Set([...original.results, ...after.results].map(({ file }) => file));
  const isAnotherChecks = ({ role, path, base }: ChangedFile): boolean =>
    role === 'test' && !base && isCode(path) && isTestFile(path) && !isByExitStatus(after) && !reporting.has(undefined);
  const edited = edits.filter((file) => reporting.has(file.path) || !isAnotherChecks(file)).map(({ path }) => path);
  const turned = original.results.filter((result) => hasFailed(result.status) && !hasFailed(statusIn(after, result)));
  const files = [...new Set([...edited, ...turned.map(({ file }) => file)])];
  return files.every((file) => file && reporting.has(file)) ? files.map((file) => ({ file })) : undefined;
}
