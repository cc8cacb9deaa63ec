import { openSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { ReadStream } from 'node:tty';
import pLimit from 'p-limit';
import type { Need } from '../schemas/access';
import type { Answer, Question } from '../schemas/questions';
import { wordQuestion } from '../wording/questions';
import { progress } from './output';

const TERMINAL = process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty';

/** The terminal itself, as standard input may be a pipe that brings the trace. */
function openKeyboard(): ReadStream | undefined {
  try {
    return process.stderr.isTTY ? new ReadStream(openSync(TERMINAL, 'r+')) : undefined;
  } catch {
    return undefined;
  }
}

/** Some CI services run their jobs in a terminal at which nobody sits. */
export const hasTerminal = (): boolean => (process.stdin.isTTY || !process.env.CI) && !!openKeyboard()?.destroy();

const oneAtATime = pLimit(1);

/** --yes confirms what is large, and never a larger budget. */
const isForYes = (question: Question): boolean =>
  question.kind === 'largeCopy' || (question.kind === 'crew' && !question.budgetUsd);

const cureFor = ({ kind, what }: Need): string =>
  kind === 'variable'
    ? `Name it in the command, as in ${what}=$${what} COMMAND.`
    : `See ${kind === 'network' ? '--network' : '--no-sandbox'}.`;

/** With no terminal, the answer is no. */
export function askInTerminal(question: Question, yes: boolean, signal: AbortSignal): Promise<Answer> {
  return oneAtATime(async (): Promise<Answer> => {
    signal.throwIfAborted();
    if (yes && isForYes(question)) return { choice: 'yes' };
    const { title, detail, input, choices } = wordQuestion(question);
    if (!hasTerminal()) {
      if (question.kind === 'command')
        progress(`Not allowed (see ${question.purpose === 'serve' ? '--serve' : '--allow'}): ${question.command}`);
      else if (question.kind === 'crew') progress(`${title}\n${detail}\nNot confirmed (see --yes and --budget).`);
      else if (question.kind === 'access') progress([title, ...new Set(question.needs.map(cureFor))].join(' '));
      else if (question.kind === 'substitute') progress(`${title} See --worker.`);
      else if (question.kind === 'largeCopy') progress(`${title} Not confirmed (see --yes).`);
      else if (question.kind !== 'retry' && question.kind !== 'amend')
        progress(`${title} With no terminal, the answer is no.`);
      return { choice: 'no' };
    }

    progress(['', title, input?.value, detail].filter((line) => line !== undefined).join('\n'));
    const keyboard = openKeyboard()!;
    const terminal = createInterface({ input: keyboard, output: process.stderr });
    // While it reads, the terminal keeps Ctrl+C and Ctrl+D to itself.
    terminal.on('SIGINT', () => process.emit('SIGINT'));
    const closed = new Promise<string>((resolve) => terminal.on('close', () => resolve('')));
    const read = async (prompt: string): Promise<string> =>
      (await Promise.race([terminal.question(prompt, { signal }), closed])).trim();
    try {
      if (input && !input.value) {
        const text = await read(`${input.label} (Enter for none): `);
        return text ? { choice: 'yes', text } : { choice: 'no' };
      }
      const keys = choices.map(({ choice, label }) => `[${choice[0]}] ${label}`);
      if (input?.accepts) keys.push('or type another amount');
      const typed = (await read(`${keys.join('  ')}: `)).toLowerCase();
      if (input?.accepts?.(typed)) return { choice: 'yes', text: typed };
      return { choice: choices.find(({ choice }) => typed && choice.startsWith(typed))?.choice ?? 'no' };
    } finally {
      terminal.close();
      keyboard.destroy();
    }
  });
}
