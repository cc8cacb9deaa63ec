import { version } from '../assets';
import { OPTIONS_HELP, parseArguments, wrongUsage, type Arguments } from './arguments';
import { EXIT, type CliResult } from './output';

interface CommandFile {
  run(args: Arguments, signal: AbortSignal): Promise<CliResult>;
}

/** Each command's file is loaded only when it is used, which keeps start-up short. */
const COMMANDS: [name: string, takes: string, does: string, load: () => Promise<CommandFile>][] = [
  ['fix', '[PROBLEM] [--trace FILE|-] [--check COMMAND]', 'prints a patch for git apply', () => import('./run-task')],
  ['advise', 'TASK [--check COMMAND]', 'prints a patch', () => import('./run-task')],
  ['orchestrate', 'QUESTION [PATH...]', 'prints a Markdown report', () => import('./run-task')],
  [
    'evidence',
    '[PROBLEM] [--trace FILE|-] [--check COMMAND]',
    'prints what the brain would get',
    () => import('./show-evidence'),
  ],
  ['runs', '', "lists this folder's runs, newest first", () => import('./stored-runs')],
  ['show', 'RUN', 'prints a run as Markdown', () => import('./stored-runs')],
  ['continue', 'RUN [MESSAGE]', 'resumes it, or follows it up', () => import('./continue-run')],
  ['apply', 'RUN', 'writes its patch to the project', () => import('./apply')],
  ['forget', '', 'takes back what you allowed in this folder', () => import('./forget')],
  ['mcp', '[FOLDER]', 'serves your coding agent as the brain', () => import('./serve-agent')],
];

export async function dispatch(argv: string[], signal: AbortSignal): Promise<CliResult> {
  const args = parseArguments(argv);
  if (args.values.help || args.name === 'help') return { exit: EXIT.done, text: help() };
  if (args.values.version) return { exit: EXIT.done, text: `${await version()}\n` };
  const [, , , load] = COMMANDS.find(([name]) => name === args.name) ?? [];
  if (load) return (await load()).run(args, signal);
  const names = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(COMMANDS.map(([name]) => name));
  throw wrongUsage(args.name ? `There is no command "${args.name}".` : `Name a command: ${names}.`);
}

function help(): string {
  const lines = COMMANDS.map(([name, takes, does]) => `  fleet ${name.padEnd(11)} ${takes.padEnd(46)} ${does}\n`);
  return `Fleet works on the current folder, which only apply changes. RUN is an id, a part of one, or last.\n\n${lines.join('')}${OPTIONS_HELP}`;
}
