import { existsSync, readFileSync, statSync } from 'node:fs';
import { ifReadable } from '../project/disk';
import { toAbsolute, type Root } from '../project/roots';
import type { Command } from '../schemas/task';
import { pathsIn } from './command-line';

const SCRIPT = /\.([cm]?[jt]s|py)$/;
const STARTS_PROGRAM =
  /^.*(?:\b(?:exec|execFile|spawn|execa)Sync|\bexeca|\bspawn|\bsubprocess\.\w+|\bcheck_call|\bos\.system)\(/gm;

/** Whether a step is a script that starts programs in turn. Fleet cannot make it go on after one has failed. */
export function isRunnerScript(step: Command, roots: Root[]): boolean {
  const script = pathsIn(step)
    .flatMap((path) => (SCRIPT.test(path) && toAbsolute(roots, path)) || [])
    .find((file) => existsSync(file) && statSync(file).isFile());
  // A test file that is given to a runner may start programs too.
  if (!script || /\s--test\b|\b(pytest|unittest|jest|vitest|mocha)\b/.test(step.command)) return false;
  const starts = ifReadable(() => readFileSync(script, 'utf8'))?.match(STARTS_PROGRAM) ?? [];
  // One call may be in a loop or a function.
  return starts.length > 1 || starts.some((line) => /^\s|\b(for|forEach)\b/.test(line));
}
