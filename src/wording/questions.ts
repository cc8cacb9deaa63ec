import { t } from '@vscode/l10n';
import { parseUsd } from '../schemas/dollars';
import type { Answer, Estimate, Question } from '../schemas/questions';
import { formatBytes } from '../text';
import { describeMissing, formatUsd, modeName } from './labels';
import { describeNeeds, describeObstacle } from './sandbox';

export interface WordedQuestion {
  title: string;
  /** Plain text, shown as it is. */
  detail?: string;
  /** A text box whose content goes back as the answer's `text`. */
  input?: { label: string; value: string; accepts?: (text: string) => boolean };
  /** The label of a button for what only the editor can do about it: open a dialog, take a key or list models. */
  aid?: string;
  /** The first is the one to stress. Every question can be answered `no`. */
  choices: { choice: Answer['choice']; label: string }[];
}

const choices = (labels: Partial<Record<Answer['choice'], string>>): WordedQuestion['choices'] =>
  Object.entries(labels).map(([choice, label]) => ({ choice: choice as Answer['choice'], label }));

/** In the editor a crew is agreed to only in its dialog (R18). */
export const choicesBesideDialog = ({ kind }: Question, all: WordedQuestion['choices']): WordedQuestion['choices'] =>
  kind === 'crew' ? all.filter(({ choice }) => choice === 'no') : all;

export function wordQuestion(question: Question): WordedQuestion {
  switch (question.kind) {
    case 'command': {
      const titles = {
        reproduce: t('Run this to reproduce the failure?'),
        serve: t('Start the server with this, so that the request reaches the copy?'),
        baseline: t('Run the project’s tests, to check the fix against?'),
        check: t('Run this to check the change?'),
        suite: t('Run the whole test suite as well?'),
        gate: t('Run this to check the change as well?'),
        agent: t('A model wants to run this.'),
        interrupted: t('This command was interrupted. Run it again?'),
      };
      const where = question.isSandboxed
        ? t('It runs in a sandbox, on a private copy of your project.')
        : t('It runs in a private copy, which is not a sandbox: databases and services are shared with your project.');
      return {
        title: titles[question.purpose],
        detail: [where, question.cwd && t('Folder: {0}', question.cwd), question.experiment].filter(Boolean).join('\n'),
        input: { label: t('Command'), value: question.command },
        choices: choices({ yes: t('Run'), always: t('Always in this workspace'), no: t('Skip') }),
      };
    }
    case 'noSandbox':
      return {
        title: describeObstacle(question.obstacle),
        detail: t(
          'Without one, tests and fixes that a model wrote run as you, with your files, credentials and network.',
        ),
        choices: choices({ no: t('Go on without checks'), yes: t('Run without a sandbox in this workspace') }),
      };
    case 'access':
      return {
        title: t('The sandbox blocked {0}, which wanted {1}.', question.command, describeNeeds(question.needs)),
        detail: t('If you allow it, code that a model wrote gets the same access in this workspace.'),
        choices: choices({ no: t('Keep it blocked'), yes: t('Allow in this workspace') }),
      };
    case 'moreTime':
      return {
        title: t('This command has been running for {0} seconds.', question.seconds),
        detail: question.command,
        choices: choices({ yes: t('Keep waiting'), no: t('End it') }),
      };
    case 'stuck':
      return {
        title: t('This command has printed nothing for {0} seconds. Is it stuck?', question.seconds),
        detail: question.command,
        choices: choices({ yes: t('Yes, find out where'), no: t('Keep waiting') }),
      };
    case 'largeCopy':
      return {
        title: t('Checks need a private copy of {0} files ({1}).', question.files, formatBytes(question.bytes)),
        detail: t('Only the first copy takes long.'),
        choices: choices({ yes: t('Make the copy'), no: t('Go on without checks') }),
      };
    case 'brain':
      return {
        title: question.text,
        input: { label: t('Your answer'), value: '' },
        choices: choices({ yes: t('Answer'), no: t('Skip') }),
      };
    case 'crew':
      return wordCrew(question);
    case 'budget':
      return wordBudget(question);
    case 'unpriced':
      return {
        title: t(
          'Models with no known price have used {0} requests and {1} tokens.',
          question.requests,
          question.tokens,
        ),
        choices: choices({ yes: t('Go on'), no: t('Stop') }),
      };
    case 'retry':
      return {
        title: question.cause,
        detail: question.model && t('Model: {0}', question.model),
        aid: question.failure === 'key' ? t('Set API Key') : undefined,
        choices: choices({
          yes: t('Retry'),
          ...(question.isForWorkers && { skip: t('Go on without these workers') }),
          no: t('Give up'),
        }),
      };
    case 'substitute':
      return {
        title: describeMissing(question.missing),
        detail: t('The brain’s own model can do the work instead, and may cost more.'),
        aid: t('Choose a model…'),
        choices: choices({ yes: t('Use {0}', question.model.label), no: t('Stop') }),
      };
    case 'strongerBrain':
      return {
        title: t('{0} is the lowest tier, and is likely too weak for this job.', question.current),
        choices: choices({ yes: t('Use {0}', question.model.label), no: t('Keep {0}', question.current) }),
      };
    case 'mode':
      return {
        title: t('The brain thinks this is a job for {0}.', modeName(question.mode)),
        detail: question.why,
        choices: choices({ yes: t('Switch'), no: t('Stay') }),
      };
    case 'alone':
      return {
        title: t('The brain would be quicker alone, with no crew.'),
        detail: question.why,
        choices: choices({ yes: t('Go on alone'), always: t('Always in this workspace'), no: t('Use a crew') }),
      };
    case 'amend':
      return {
        title: t('Amend the brief before the workers start?'),
        input: { label: t('What should change'), value: '' },
        choices: choices({ no: t('Build it'), yes: t('Amend') }),
      };
    case 'settingsFile':
      return {
        title: t('Let the models read {0}?', question.path),
        detail: t('Git ignores this settings file. The secrets that Fleet recognises in it stay masked.'),
        choices: choices({ yes: t('Let them read it'), no: t('Skip') }),
      };
    case 'page':
      return {
        title: t('Fetch this page?'),
        detail: question.url,
        choices: choices({ yes: t('Fetch'), no: t('Skip') }),
      };
  }
}

function wordBudget({ spentUsd, budgetUsd, next }: Extract<Question, { kind: 'budget' }>): WordedQuestion {
  return {
    title: t('The next request could pass the budget. {0} is spent so far.', formatUsd(spentUsd)),
    detail:
      next &&
      t(
        'It could cost up to {0} with a short reply, or {1} with the longest. It needs a budget of at least {2}.',
        ...[next.lowUsd, next.highUsd, next.leastBudgetUsd].map(formatUsd),
      ),
    input: {
      label: t('New budget, in dollars'),
      value: `$${budgetUsd.toFixed(2)}`,
      accepts: (text) => (parseUsd(text) ?? -1) >= (next?.leastBudgetUsd ?? 0),
    },
    choices: choices({ yes: t('Raise the budget'), no: t('Stop') }),
  };
}

const LISTED_WORKERS = 15;

function wordCrew({ workers, earlier, budgetUsd }: Extract<Question, { kind: 'crew' }>): WordedQuestion {
  const range = (estimate?: Estimate): string =>
    estimate ? `${formatUsd(estimate.lowUsd)}–${formatUsd(estimate.highUsd)}` : t('price unknown');
  const sum = (end: keyof Estimate): number => workers.reduce((usd, { estimate }) => usd + (estimate?.[end] ?? 0), 0);
  const total = workers.every(({ estimate }) => estimate)
    ? { lowUsd: sum('lowUsd'), highUsd: sum('highUsd') }
    : undefined;
  const lines = workers
    .slice(0, LISTED_WORKERS)
    .map(({ model, task, estimate }, index) =>
      t('{0}. {1}, {2}: {3}', earlier + index + 1, model, range(estimate), task.replace(/\s+/g, ' ').slice(0, 100)),
    );
  if (workers.length > LISTED_WORKERS) lines.push(t('and {0} more', workers.length - LISTED_WORKERS));
  if (budgetUsd) lines.push('', t('Going ahead raises the budget to {0}.', formatUsd(budgetUsd)));
  return {
    title: earlier
      ? t('Add {0} to the crew of {1}? Estimated further cost: {2}.', workers.length, earlier, range(total))
      : t('Go ahead with a crew of {0}? Estimated cost: {1}.', workers.length, range(total)),
    detail: lines.join('\n'),
    aid: t('Review the crew…'),
    choices: choices({
      yes: t('Go ahead'),
      ...(budgetUsd && { within: t('Go ahead within the budget') }),
      smaller: t('Use a smaller crew'),
      no: t('Stop'),
    }),
  };
}
