import { posix } from 'node:path';
import { parse } from 'shell-quote';
import { isWindows } from '../project/commands/shell';
import type { Command } from '../schemas/task';
import { RUNNERS } from './adapters';
import type { CommandLine } from './adapters/runner';

const MAX_LAUNCH_WORDS = 8;

/** The words that start a runner, and its operands, where the rest of a command does no more than choose tests. */
export function launchIn(command: string): { launch: string[]; operands: string[] } | undefined {
  const words = wordsOf(command) ?? [];
  for (let length = Math.min(words.length, MAX_LAUNCH_WORDS); length > 0; length--) {
    const launch = words.slice(0, length);
    const operands = operandsOf(launch, words.slice(length));
    if (operands) return { launch, operands };
  }
  return undefined;
}

/** Whether a line of a shell script starts a known runner. */
export const holdsRunner = (script: string): boolean =>
  RUNNERS.some(
    ({ commandLine }) =>
      commandLine && new RegExp(String.raw`^(?:[^#\n]*[\s;(&])?(?:${commandLine.launch})(?!\S)`, 'm').test(script),
  );

/** As `pytest -q` and `python3 -m pytest` do. */
export function startSameRunner(...commands: string[]): boolean {
  const [first, ...others] = commands.map((command) =>
    runnerOf(launchIn(command.split(' -')[0]!)?.launch ?? launchIn(command)?.launch ?? []),
  );
  return !!first && others.every((runner) => runner === first);
}

/** The test files, as typed, of a command that only starts a known runner on them. */
export function selectionIn(command: string): { files: string[] } | undefined {
  // pytest names a test after its file, and Vitest a line.
  const files = launchIn(command)?.operands.map((operand) => operand.replace(/::.*|:\d+$/, '')) ?? [];
  return files.length && files.every((file) => TEST_SOURCE.test(file)) ? { files: [...new Set(files)] } : undefined;
}

/** Each word of any command as a project path. Quoted text may be one path or a command of its own, so it counts as both. */
export function pathsIn({ command, cwd = '' }: Command): string[] {
  const whole = [...command.matchAll(/'([^']* [^']*)'|"([^"]* [^"]*)"|((?:[^\s'"=\\]*\\ )+[^\s'"]*)/g)].map(
    ([, single, double, escaped]) => single ?? double ?? escaped!.replaceAll('\\ ', ' '),
  );
  return [...whole, ...command.split(/[\s'"=]+/)].map((word) => posix.join(cwd, word));
}

const TEST_SOURCE = /^[^*?{]+\.(?:[cm]?[jt]sx?|py|go|rb)$/;

/** Words and quoted text in which the shell finds nothing to expand, redirect or run. */
const PLAIN_POSIX = /^(?:[\p{L}\p{N}_ @%+=:,./-]|(?<=\w)#|\\'|'[^'\p{Cc}]*'|"(?:[^"$`\\\p{Cc}]|\\[^$`"\\\p{Cc}])*")*$/u;
/** Quotes do not protect cmd.exe's metacharacters, as a `.cmd` launcher parses its arguments a second time. */
const PLAIN_WINDOWS = /^(?:[\p{L}\p{N}_ @+=:,.#/-]|\\(?!")|"[^"&|<>^%!$`\p{Cc}]*(?<!\\)")*$/u;

/** The arguments that the program will get, or undefined when the shell would do more than pass them on. */
export function wordsOf(command: string): string[] | undefined {
  if (!(isWindows() ? PLAIN_WINDOWS : PLAIN_POSIX).test(command)) return undefined;
  // shell-quote takes a `#` within a word for a comment, which no shell does.
  const text = (isWindows() ? command.replaceAll('\\', '/') : command).replaceAll('#', '\0');
  const words = parse(text);
  const arePlain = words.length > 0 && words.every((word) => typeof word === 'string');
  return arePlain ? words.map((word) => word.replaceAll('\0', '#')) : undefined;
}

function runnerOf(words: string[]): CommandLine | undefined {
  if (words.some((word) => word.includes(' '))) return undefined;
  const commandLines = RUNNERS.flatMap(({ commandLine }) => commandLine ?? []);
  return commandLines.find(({ launch }) => new RegExp(`^(?:${launch})$`).test(words.join(' ')));
}

/** The bare arguments among `words`. Undefined unless `launch` starts a runner and `words` only choose its tests. */
export function operandsOf(launch: string[], words: string[]): string[] | undefined {
  const runner = runnerOf(launch);
  if (!runner) return undefined;
  const operands: string[] = [];
  let expectsValue = false;
  for (const word of words) {
    if (expectsValue) {
      if (word.startsWith('-') || leavesProject(word)) return undefined;
      expectsValue = false;
    } else if (!word.startsWith('-')) {
      if (!runner.operand?.test(word) || leavesProject(word)) return undefined;
      operands.push(word);
    } else if (runner.options.includes(word)) {
      expectsValue = true;
    } else if (!runner.switches.test(word) && !runner.options.some((option) => word.startsWith(`${option}=`))) {
      return undefined;
    }
  }
  return expectsValue ? undefined : operands;
}

/** Absolute paths, URLs, `@file` of further arguments, and `..`, also in the globs that runners expand. */
const leavesProject = (word: string): boolean =>
  /^([/~@]|\\(?![bdsw.([])|[a-z]:(?!:)|file:|data:)|:\/\/|(^|[/\\{,(|])\.\.($|[/\\},)|])|[{,]\//i.test(word);
