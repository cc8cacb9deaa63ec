import { parseArgs } from 'node:util';
import { untilAborted } from '../abort';
import { requestIn } from '../project/commands/server';
import { isStartedFromPowerShell, typedInPowerShell } from '../project/commands/powershell';
import { commitNamed } from '../project/git';
import { FIRST_BRAIN, SERVICES } from '../providers';
import { messageOf, Refusal } from '../refusal';
import type { Need } from '../schemas/access';
import { tierSchema, type Tier } from '../schemas/model';
import { refuseIfUnfit, type Task } from '../schemas/task';
import { readTraceFile } from './trace-file';

export type TaskRequest = Options & { task: Task };

export interface Options {
  brain: string;
  workers: Partial<Record<Tier, string>>;
  budgetUsd?: number;
  timeLimitSeconds?: number;
  allowed: string[];
  yes: boolean;
  wantsSandbox: boolean;
  granted: Need[];
}

const OPTIONS = {
  // These two are lists only so that a second one can be refused.
  trace: { type: 'string', multiple: true },
  check: { type: 'string', multiple: true },
  serve: { type: 'string' },
  good: { type: 'string' },
  allow: { type: 'string', multiple: true },
  brain: { type: 'string' },
  worker: { type: 'string', multiple: true },
  budget: { type: 'string' },
  timeout: { type: 'string' },
  yes: { type: 'boolean' },
  network: { type: 'boolean' },
  'no-sandbox': { type: 'boolean' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const PROVIDERS_HELP = SERVICES.map(({ name, label, keyVariable, urlVariable, options = {} }) => {
  const variables = [keyVariable, ...Object.keys(options), urlVariable].join(', ');
  return `  ${(name ? `${name}/MODEL` : 'MODEL').padEnd(17)} ${label}: ${variables}`;
});

export const OPTIONS_HELP = `
  --check COMMAND   a command that fails because of the problem; this allows it
  --serve COMMAND   starts the server in the private copy, for the check's request; this allows it
  --good REF        a tag or commit in which the check passed; Fleet bisects from there
  --allow COMMAND   allows a command (repeatable)
  --brain MODEL     the brain (default ${FIRST_BRAIN})
  --worker MODEL    one model for every worker (default: by tier)
  --worker TIER=MODEL  the model for one tier: mechanical, routine or hard (repeatable)
  --budget USD      the most that the run may cost (default 2)
  --timeout SECONDS the time limit for each command (default 300)
  --network         lets commands reach the network and your local services
  --no-sandbox      runs commands, and code that a model wrote, without the sandbox
  --yes             confirms a large crew or private copy
  --json            prints one JSON object, however the run ends

A model's id says whose it is, and so which variables are read:
${PROVIDERS_HELP.join('\n')}

Exit status: 0 done, 1 no result, failing checks or a check that could not run, 2 wrong usage or set-up, 130 interrupted.
`;

export interface Arguments {
  /** The command, which is the first word. */
  name: string;
  words: string[];
  values: ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];
}

export const wrongUsage = (problem: string): Refusal => new Refusal(`${problem} See fleet --help.`);

export function parseArguments(args: string[]): Arguments {
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    return { name: positionals[0] ?? '', words: positionals.slice(1), values };
  } catch (error) {
    throw wrongUsage(messageOf(error).replace(/\.?$/, '.'));
  }
}

const asTyped = (line: string): string => (isStartedFromPowerShell() ? typedInPowerShell(line.trim()) : line.trim());

/** For the commands that take a task. */
export async function readRequest({ name, words, values }: Arguments, signal: AbortSignal): Promise<TaskRequest> {
  if (name === 'orchestrate' && (values.check ?? values.trace))
    throw wrongUsage('orchestrate takes neither --check nor --trace.');
  // With a server to start, the request in the user's own words is their check.
  const request = values.serve && !values.check ? requestIn(words.join(' ')) : undefined;
  if (request) values.check = [request];
  const [check, secondCheck] = values.check?.map(asTyped) ?? [];
  const [trace, secondTrace] = values.trace ?? [];
  if (secondCheck !== undefined) throw wrongUsage('Give --check once, and join commands with &&.');
  if (secondTrace !== undefined) throw wrongUsage('Give --trace once.');
  if (check === '') throw wrongUsage('--check needs a command.');
  if ((name === 'advise' || name === 'orchestrate') && !words[0]?.trim())
    throw wrongUsage(`${name} needs ${name === 'advise' ? 'a task' : 'a question'}.`);
  const [serve, good] = [values.serve && asTyped(values.serve), values.good?.trim()];
  if ((serve ?? good) !== undefined && (name === 'advise' || name === 'orchestrate'))
    throw wrongUsage(`${name} takes neither --serve nor --good.`);
  if (serve === '') throw wrongUsage('--serve needs a command.');
  if (serve && !check) throw wrongUsage('--serve needs a request to make, such as --check "curl localhost:3000/cart".');
  if (good !== undefined && !(await commitNamed('.', good, signal)))
    throw new Refusal(`--good needs a tag, branch or commit of this git repository, which has no "${good}".`);
  const options = readOptions({ name, words, values });

  const task: Task = {
    mode: name === 'advise' || name === 'orchestrate' ? name : 'fix',
    problem: name === 'orchestrate' ? words[0]! : words.join(' '),
    paths: name === 'orchestrate' && words.length > 1 ? words.slice(1) : undefined,
    trace:
      trace === undefined
        ? undefined
        : await untilAborted(readTraceFile(trace, !!check || words.some((word) => word.trim())), signal),
    check: check ? { command: check } : undefined,
    serve,
    good,
    allowed: options.allowed,
  };
  refuseIfUnfit(task);
  return { ...options, task };
}

export function readOptions({ values }: Arguments): Options {
  const budgetUsd = values.budget === undefined ? undefined : Number(values.budget.replace(/^\$/, ''));
  if (budgetUsd !== undefined && !(budgetUsd > 0 && Number.isFinite(budgetUsd)))
    throw wrongUsage('--budget takes dollars above 0, such as 0.50.');
  const timeLimitSeconds = values.timeout === undefined ? undefined : Number(values.timeout);
  if (timeLimitSeconds !== undefined && !(timeLimitSeconds > 0 && Number.isFinite(timeLimitSeconds)))
    throw wrongUsage('--timeout takes seconds above 0, such as 600.');

  return {
    brain: values.brain?.trim() || FIRST_BRAIN,
    workers: workersIn(values.worker),
    budgetUsd,
    timeLimitSeconds,
    allowed: [...(values.check ?? []), ...(values.serve ? [values.serve] : []), ...(values.allow ?? [])].map(asTyped),
    yes: !!values.yes,
    wantsSandbox: !values['no-sandbox'],
    granted: values.network ? [{ kind: 'network', what: '' }] : [],
  };
}

/** A model for one tier comes before one for all, in whichever order they are given. */
export function workersIn(given: string[] = []): TaskRequest['workers'] {
  const workers: TaskRequest['workers'] = {};
  let forAll: string | undefined;
  for (const each of given.filter((text) => text.trim())) {
    const [, name, model = each.trim()] = /^\s*([\w-]*)\s*=\s*(.*?)\s*$/.exec(each) ?? [];
    const tier = tierSchema.safeParse(name?.toLowerCase()).data;
    if (!model || (name !== undefined && !tier))
      throw wrongUsage('--worker takes MODEL or TIER=MODEL, where TIER is mechanical, routine or hard.');
    if (tier) workers[tier] = model;
    else forAll = model;
  }
  if (forAll) for (const tier of tierSchema.options) workers[tier] ??= forAll;
  return workers;
}
