import { gitPatch } from '../draft/patch';
import type { Run } from '../fleet/run';
import type { AgentView, RunView } from '../runs/view';
import type { Task } from '../schemas/task';
import { inert } from '../wording/markdown-text';
import { EXIT, printable, progress, type CliResult } from './output';

/** Half-finished work is not printed, where a pipe would apply it. */
const UNFINISHED: RunView['status'][] = ['stopped', 'failed', 'contextFull'];

/** What the last run delivered. The others handed the job over, and count only toward the cost. */
export async function resultOf(runs: Run[], task: Task): Promise<CliResult> {
  const run = runs.at(-1)!;
  const { status, cause, mode } = run.view;
  const patch = await patchOf(run);
  const words = lastWords(run.view);
  const report = mode === 'orchestrate' || task.mode === 'orchestrate' ? words : undefined;
  const agents = runs.toReversed().flatMap(({ view }) => view.agents.map(describeAgent));

  // Standard output may be on its way to git, which takes only a patch.
  const printsReport = report && task.mode === 'orchestrate';
  if (report && !printsReport) progress(report);
  // A script that names a check goes by the exit status to know that it passed.
  const fallsShort = status === 'checksFail' || (status === 'unchecked' && task.check);
  const exit = report || (patch && !fallsShort) ? EXIT.done : EXIT.noResult;
  return {
    exit: status === 'failed' && isSetUpFault(run) ? EXIT.usage : exit,
    text: printsReport ? `${printable(report)}\n` : patch,
    json: { outcome: status, cause, patch, report, answer: status === 'answered' ? words : undefined, agents },
  };
}

async function patchOf({ view, proposals }: Run): Promise<string> {
  const proposal = proposals.at(-1);
  if (!proposal || !view.proposal || UNFINISHED.includes(view.status)) return '';
  const files = proposal.files.map((file) => ({
    ...file,
    before: proposal.base(file)?.bytes,
    after: proposal.result(file)?.bytes,
  }));
  return gitPatch(files, process.cwd());
}

function lastWords({ cards, status }: RunView): string {
  const last = cards.findLast((card) => card.kind === 'report' || card.kind === 'said');
  return last && (status === 'reported' || status === 'answered') ? inert(last.text) : '';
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
