import { homedir } from 'node:os';
import { escapeInPowerShell, powerShellStart } from '../commands/powershell';
import { isWindows, quoteArgument } from '../commands/shell';
import type { Layout } from './layout';
import { projectPathsIn, substitute } from './path-text';

/** One character as the program will get it: where the command spells it, and within which quotes. */
interface Letter {
  char: string;
  start: number;
  end: number;
  quote: string;
}

/** Aims the project's paths in a shell command at the copy, however they are quoted. */
export function commandToCopy(layout: Layout, command: string): string {
  const letters = spellOut(command);
  const matches = projectPathsIn(layout, letters.map(({ char }) => char).join(''));
  return substitute(
    command,
    matches.flatMap(({ start, end, to }) => {
      const [first, last] = [letters[start], letters[end - 1]];
      if (!first || !last) return [];
      if (first.start >= powerShellStart(command)) {
        const requote = first.quote === last.quote ? '' : first.quote + last.quote;
        return { start: first.start, end: last.end, to: escapeInPowerShell(to, first.quote) + requote };
      }
      const fitsAsItIs = first.quote === last.quote && (first.quote ? !/['"$`]/.test(to) : quoteArgument(to) === to);
      return { start: first.start, end: last.end, to: fitsAsItIs ? to : first.quote + quoteArgument(to) + last.quote };
    }),
  );
}

/** What a POSIX shell expands or unescapes, outside quotes and within double quotes. */
const SPECIAL: Record<string, RegExp | undefined> = {
  '': /\$HOME\b|\$\{HOME\}|(?<![^\s=:])~(?=\/)|\\[^]/y,
  '"': /\$HOME\b|\$\{HOME\}|\\["$`\\]/y,
};

const SPECIAL_IN_POWERSHELL: typeof SPECIAL = {
  '': /\$HOME\b|`[^]/y,
  '"': /\$HOME\b|`[^]/y,
  "'": /''/y,
};

function spellOut(command: string): Letter[] {
  const letters: Letter[] = [];
  const powerShellAt = powerShellStart(command);
  let quote = '';
  for (let start = 0, end; start < command.length; start = end) {
    const isCmd = isWindows() && start < powerShellAt;
    const pattern = isCmd ? undefined : (isWindows() ? SPECIAL_IN_POWERSHELL : SPECIAL)[quote];
    if (pattern) pattern.lastIndex = start;
    const special = pattern?.exec(command)?.[0];
    const typed = special ?? command.charAt(start);
    end = start + typed.length;
    if (quote ? typed === quote : typed === '"' || (typed === "'" && !isCmd)) {
      quote = quote ? '' : typed;
      continue;
    }
    // A tab stands for whatever ends a word, so that only a quoted space can be part of a path.
    let meant = !quote && /^[ &|<>()]$/.test(typed) ? '\t' : typed;
    if (special) meant = /^[\\`']/.test(special) ? special.slice(1) : homedir();
    for (const char of meant.split('')) letters.push({ char, start, end, quote });
  }
  return letters;
}
