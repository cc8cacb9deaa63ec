import * as z from 'zod';
import { quoteArgument } from '../project/commands/shell';
import { launchIn, operandsOf, wordsOf } from './command-line';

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
    return rest.length === 0 || (rule.anySelector && operandsOf(allowed, rest) !== undefined);
  });
}

/** What "allow for this workspace" stores. */
export function ruleFor(command: string): CommandRule {
  const launch = launchIn(command)?.launch;
  return launch ? { command: launch.map(quoteArgument).join(' '), anySelector: true } : { command, anySelector: false };
}
