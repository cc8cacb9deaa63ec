import { gitPatch } from '../draft/patch';
import type { Run } from '../fleet/run';
import type { AgentView, RunView } from '../runs/view';
import { endedEarly, isReported } from '../schemas/documents';
import { EFFECTS } from '../schemas/flag-effects';
import type { Proof } from '../schemas/proof';
import type { Task } from '../schemas/task';
import { printable } from '../text';
import { inert } from '../wording/markdown-text';
import { describeCheck, describeFlag } from '../wording/proof';
import { EXIT, progress, type CliResult } from './output';

/** Half-finished work is not printed, where a pipe would apply it. */
export const isUnfinished = ({ status }: RunView): boolean => status === 'interrupted' || endedEarly(status);

/** To a script, a proof of files that have since changed is no proof. */
export const outcomeOf = (status: RunView['status']): string => (status === 'outdated' ? 'unchecked' : status);

/** What the last run delivered. The others handed the job over, and count only toward the cost. */
export async function resultOf(runs: Run[], task: Task): Promise<CliResult> {
  const run = runs.at(-1)!;
  const { status } = run.view;
  const patch = await patchOf(run);
  const json = describeRuns(runs, patch);
  const { report } = json;

  // Standard output may be on its way to git, which takes only a patch.
  const printsReport = report && task.mode === 'orchestrate';
  if (report && !printsReport) progress(report);
  const fallsShort = status === 'outdated' || isRed(run.log.state.proof, task);
  const exit = report || (patch && !fallsShort) ? EXIT.done : EXIT.noResult;
  return {
    exit: status === 'failed' && isSetUpFault(run) ? EXIT.usage : exit,
    text: printsReport ? `${printable(report)}\n` : patch,
    json,
  };
}

/** The object that --json prints. */
export function describeRuns(runs: Run[], patch: string): { report?: string } & Record<string, unknown> {
  const { view, log } = runs.at(-1)!;
  const { status, cause } = view;
  const words = lastWords(view);
  return {
    run: view.id,
    outcome: outcomeOf(status),
    cause: status === 'outdated' ? 'The project is no longer what was checked.' : cause,
    patch,
    ...(patch && aboutPatch(view, log.state.proof ?? log.state.proofs.at(-1))),
    report: [view, runs[0]!.view].some(({ mode }) => mode === 'orchestrate') ? words : undefined,
    answer: status === 'answered' || status === 'checksFail' ? words || undefined : undefined,
    agents: runs.toReversed().flatMap((run) => run.view.agents.map(describeAgent)),
  };
}

/** A script goes by the exit status to know that its check passed, and that every check that it allowed could run. */
function isRed(proof: Proof | undefined, { check }: Task): boolean {
  if (!proof) return true;
  const own = proof.checks.filter(({ source }) => source === 'user');
  const isGreen =
    own.some(({ after, only }) => after?.started && !only) &&
    own.every(({ oldFailures, isBlocked }) => !oldFailures.length && !isBlocked);
  const isUnsound = proof.flags.some(({ kind }) => kind === 'couldNotRun' || EFFECTS[kind] === 'voids');
  return proof.verdict === 'checksFail' || isUnsound || (!!check && !isGreen);
}

function aboutPatch({ cards }: RunView, proof: Proof | undefined): object {
  const { checks = [], flags = [], sandbox = null } = proof ?? {};
  return {
    sandbox,
    rootCause: cards.findLast((card) => card.kind === 'spec')?.spec.cause ?? null,
    causes: cards.flatMap((card) => (card.kind === 'spec' ? card.spec.cause : [])),
    checks: checks.map((check) => {
      const { command, cwd = '.', verdict, gain, passed, fixed, newFailures, oldFailures } = check;
      return {
        command,
        cwd,
        verdict,
        ran: !!check.after?.started,
        summary: describeCheck(check),
        gain,
        passed,
        fixed,
        newFailures,
        oldFailures,
      };
    }),
    flags: flags.map((flag) => ({ ...flag, text: describeFlag(flag) })),
    stillFailing: [...new Set(checks.flatMap(({ newFailures, oldFailures }) => [...newFailures, ...oldFailures]))],
  };
}

export async function patchOf({ view, proposals }: Run): Promise<string> {
  const proposal = proposals.at(-1);
  if (!proposal || !view.proposal || isUnfinished(view)) return '';
  const files = proposal.files.map((file) => ({
    ...file,
    before: proposal.base(file)?.bytes,
    after: proposal.result(file)?.bytes,
  }));
  return gitPatch(files, process.cwd());
}

function lastWords({ cards, status }: RunView): string {
  const last = cards.findLast((card) => card.kind === 'report' || card.kind === 'said');
  const isFinal = isReported(status) || status === 'answered' || (status === 'checksFail' && last === cards.at(-1));
  return last && isFinal ? inert(last.text) : '';
}

/** A path that names nothing, a key that is not accepted, or a model that is not there. */
function isSetUpFault({ log }: Run): boolean {
  const question = log.state.lastQuestion;
  if (!log.state.agents.size || question?.kind === 'substitute') return true;
  return question?.kind === 'retry' && ['key', 'missingModel'].includes(question.failure);
}

function describeAgent({ role, model, spend: { requests, usage, usd, unpriced, atLeast } }: AgentView): object {
  return {
    role: role === 'brain' ? role : 'worker',
    model: model.id,
    requests,
    costUsd: unpriced ? null : usd,
    atLeast,
    tokens: usage,
  };
}
