import { parse } from 'shell-quote';
import * as z from 'zod';
import { isWindows, quoteArgument } from '../project/commands/shell';
import { RUNNERS } from './adapters';
import type { CommandLine } from './adapters/runner';

export const commandRuleSchema = z.object({
  command: z.string(),
  /** The command is a test runner, and may be followed by any choice of tests. */
  anySelector: z.boolean(),
});
export type CommandRule = z.infer<typeof commandRuleSchema>;

export function isAllowed(command: string, rules: CommandRule[]): boolean {
  const words = wordsOf(command);
  return rules.some((rule) => {
    if (rule.command === command) return true;
    const allowed = wordsOf(rule.command);
    if (!words || !allowed?.every((word, index) => word === words[index])) return false;
    const rest = words.slice(allowed.length);
    const runner = rule.anySelector ? runnerOf(allowed) : undefined;
    return rest.length === 0 || (runner !== undefined && onlySelects(runner, rest));
  });
}

/** What "allow for this workspace" stores. */
export function ruleFor(command: string): CommandRule {
  const words = wordsOf(command) ?? [];
  for (let length = Math.min(words.length, MAX_LAUNCH_WORDS); length > 0; length--) {
    const launch = words.slice(0, length);
    const runner = runnerOf(launch);
    if (runner && onlySelects(runner, words.slice(length)))
      return { command: launch.map(quoteArgument).join(' '), anySelector: true };
  }
  return { command, anySelector: false };
}

const MAX_LAUNCH_WORDS = 8;

/** Words and quoted text in which the shell finds nothing to expand, redirect or run. */
const PLAIN_POSIX = /^(?:[\p{L}\p{N}_ @%+=:,./-]|(?<=\w)#|\\'|'[^'\p{Cc}]*'|"(?:[^"$`\\\p{Cc}]|\\[^$`"\\\p{Cc}])*")*$/u;
/** Quotes do not protect cmd.exe's metacharacters, as a `.cmd` launcher parses its arguments a second time. */
const PLAIN_WINDOWS = /^(?:[\p{L}\p{N}_ @+=:,.#/-]|\\(?!")|"[^"&|<>^%!$`\p{Cc}]*(?<!\\)")*$/u;

/** The arguments that the program will get, or undefined when the shell would do more than pass them on. */
function wordsOf(command: string): string[] | undefined {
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

function onlySelects(runner: CommandLine, words: string[]): boolean {
  let expectsValue = false;
  for (const word of words) {
    if (expectsValue) {
      if (word.startsWith('-') || leavesProject(word)) return false;
      expectsValue = false;
    } else if (!word.startsWith('-')) {
      if (!runner.operand?.test(word) || leavesProject(word)) return false;
    } else if (runner.options.includes(word)) {
      expectsValue = true;
    } else if (!runner.switches.test(word) && !runner.options.some((option) => word.startsWith(`${option}=`))) {
      return false;
    }
  }
  return !expectsValue;
}

/** Absolute paths, URLs, `@file` of further arguments, and `..`, also in the globs that runners expand. */
const leavesProject = (word: string): boolean =>
  /^([/~@]|\\(?![bdsw.([])|[a-z]:(?!:)|file:|data:)|:\/\/|(^|[/\\{,(|])\.\.($|[/\\},)|])|[{,]\//i.test(word);
