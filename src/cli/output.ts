import { errorCode, messageOf, Refusal } from '../refusal';
import { printable } from '../text';

export const EXIT = { done: 0, noResult: 1, usage: 2, interrupted: 130 } as const;
type Exit = (typeof EXIT)[keyof typeof EXIT];

/** How a command ended, and all that goes to standard output: `json` with --json, else `text`. */
export interface CliResult {
  exit: Exit;
  text: string;
  json?: object;
}

export const progress = (text: string): void => void process.stderr.write(`${printable(text)}\n`);

/** For a command that has nothing to show. Its object still has the keys that a script reads. */
export function failure(error: unknown, outcome: 'failed' | 'stopped', isEvidence: boolean): CliResult {
  progress(`fleet: ${messageOf(error)}`);
  const nothing = isEvidence
    ? { frames: [], origin: null, excerpts: [], index: [], text: '' }
    : { run: null, patch: '', report: '', agents: [] };
  const exit = error instanceof Refusal ? EXIT.usage : EXIT.noResult;
  return { exit, text: '', json: { outcome, cause: messageOf(error), ...nothing } };
}

export async function print({ exit, text, json }: CliResult, asJson: boolean): Promise<Exit> {
  const output = asJson && json ? `${JSON.stringify(json)}\n` : text;
  const error = await new Promise((resolve) =>
    process.stdout.write(process.stdout.isTTY ? printable(output) : output, resolve),
  );
  // A reader that has had enough, such as `head`, is no fault.
  if (!error || !output || errorCode(error) === 'EPIPE') return exit;
  progress(`fleet: Cannot write the result: ${messageOf(error)}`);
  return EXIT.noResult;
}
