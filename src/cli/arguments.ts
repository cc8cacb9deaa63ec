import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { asset } from '../assets';
import { FIRST_BRAIN } from '../models/services';
import { TextFile } from '../project/text-file';
import { messageOf, Refusal } from '../refusal';
import { MAX_INPUT_MB, refuseIfUnfit, type Task } from '../schemas/task';

const USAGE = `Fleet works on the current folder and never changes it.

  fleet fix         [PROBLEM] [--trace FILE|-] [--check COMMAND]   prints a patch for git apply
  fleet advise      TASK [--check COMMAND]                         prints a patch
  fleet orchestrate QUESTION [PATH...]                             prints a Markdown report
  fleet evidence    [PROBLEM] [--trace FILE|-] [--check COMMAND]   prints what the brain would get

  --check COMMAND   a command that fails because of the problem; this allows it
  --allow COMMAND   allows a command (repeatable)
  --brain MODEL     the brain (default ${FIRST_BRAIN})
  --worker MODEL    one model for every worker (default: by tier)
  --budget USD      the most that the run may cost (default 2)
  --yes             confirms a large crew or private copy
  --json            prints one JSON object, however the run ends

Reads ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL.
Exit status: 0 done, 1 no result or failing checks, 2 wrong usage or set-up, 130 interrupted.
`;

export interface TaskRequest {
  command: 'run' | 'evidence';
  task: Task;
  brain: string;
  worker?: string;
  budgetUsd?: number;
  allowed: string[];
  yes: boolean;
}

const OPTIONS = {
  // These two are lists only so that a second one can be refused.
  trace: { type: 'string', multiple: true },
  check: { type: 'string', multiple: true },
  allow: { type: 'string', multiple: true },
  brain: { type: 'string' },
  worker: { type: 'string' },
  budget: { type: 'string' },
  yes: { type: 'boolean' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const wrongUsage = (problem: string): Refusal => new Refusal(`${problem} See fleet --help.`);

export async function parseArguments(args: string[]): Promise<TaskRequest | { command: 'help'; text: string }> {
  const { values, positionals } = parse(args);
  const [name, ...words] = positionals;
  if (values.help || name === 'help') return { command: 'help', text: USAGE };
  if (values.version) return { command: 'help', text: `${await version()}\n` };
  if (name !== 'fix' && name !== 'advise' && name !== 'orchestrate' && name !== 'evidence') {
    throw wrongUsage(name ? `There is no command "${name}".` : 'Name a command: fix, advise, orchestrate or evidence.');
  }
  if (name === 'orchestrate' && (values.check ?? values.trace))
    throw wrongUsage('orchestrate takes neither --check nor --trace.');
  const [check, secondCheck] = values.check?.map((command) => command.trim()) ?? [];
  const [trace, secondTrace] = values.trace ?? [];
  if (secondCheck !== undefined) throw wrongUsage('Give --check once, and join commands with &&.');
  if (secondTrace !== undefined) throw wrongUsage('Give --trace once.');
  if (check === '') throw wrongUsage('--check needs a command.');
  if ((name === 'advise' || name === 'orchestrate') && !words[0]?.trim())
    throw wrongUsage(`${name} needs ${name === 'advise' ? 'a task' : 'a question'}.`);
  const budgetUsd = values.budget === undefined ? undefined : Number(values.budget.replace(/^\$/, ''));
  if (budgetUsd !== undefined && !(budgetUsd > 0 && Number.isFinite(budgetUsd)))
    throw wrongUsage('--budget takes dollars above 0, such as 0.50.');

  const task: Task = {
    mode: name === 'evidence' ? 'fix' : name,
    problem: name === 'orchestrate' ? words[0]! : words.join(' '),
    paths: name === 'orchestrate' && words.length > 1 ? words.slice(1) : undefined,
    trace: trace === undefined ? undefined : await readTraceFile(trace),
    check: check ? { command: check } : undefined,
  };
  refuseIfUnfit(task);
  return {
    command: name === 'evidence' ? name : 'run',
    task,
    brain: values.brain?.trim() || FIRST_BRAIN,
    worker: values.worker?.trim(),
    budgetUsd,
    allowed: [...(check ? [check] : []), ...(values.allow ?? []).map((command) => command.trim())],
    yes: !!values.yes,
  };
}

function parse(args: string[]): ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw wrongUsage(`${messageOf(error).replace(/\.?$/, '.')}`);
  }
}

async function readTraceFile(file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Read as a file, standard input could not be interrupted.
  const input = ['-', '/dev/stdin'].includes(file) ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 });
  try {
    for await (const chunk of input as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_INPUT_MB * 2 ** 20)
        throw new Error(`it is over the limit of ${MAX_INPUT_MB} MB. Give the part around the error.`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Refusal(`Cannot read the trace: ${messageOf(error)}`);
  }
  return new TextFile(Buffer.concat(chunks)).text;
}

const version = async (): Promise<string> =>
  (JSON.parse(await readFile(asset('package.json'), 'utf8')) as { version: string }).version;
