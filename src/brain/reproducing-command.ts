// Which command shows the problem, where the user has not said.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_WORDS } from '../evidence/running/complaints';
import { readTrace } from '../evidence/trace';
import { requestIn } from '../project/commands/server';
import type { Project } from '../project/project';
import { failedTests } from '../runners/failed-tests';
import { testCommand } from '../runners/test-command';
import { isTestFile } from '../runners/test-files';
import type { Command, Task } from '../schemas/task';
import { shorten } from '../text';

const MAX_REPORT = 300_000;
const SPEAKS_OF_TESTS =
  /\b(npm|pnpm|yarn|cargo|go|make|mvn) (run )?test\b|\b(tests?|suite|CI)\b[^.\n]{0,80}\b(fail|red\b|brok|crash|hang)|\b(fail\w*|red|broken) (\w+ )?tests?\b|测试.{0,20}(失败|不通过|没过|报错)/i;

/** A command that the user quotes, as in "`cargo run` takes a minute". */
const QUOTED_COMMAND =
  /`((?:(?:npm|pnpm|yarn|npx|bun|deno|node|python3?|pytest|cargo|go|mvn|gradle|make|dotnet|bundle|ruby|php) |\.\/\w)[^`\n]*)`/g;

/** A quoted path is more often a file, or an example of the input, than a program. */
const isMerelyPath = (text: string, { roots }: Project): boolean =>
  text.startsWith('./') &&
  (/^\S*\.(?!sh$)\w+$/.test(text) || !roots.some(({ folder }) => existsSync(join(folder, text.split(' ')[0]!))));

/** The one that failed or that the user quotes, else, where the failure is a test's, the test command of its folder. */
export async function reproducingCommand(
  task: Task,
  project: Project,
  isAllowed: (command: string) => boolean,
): Promise<Command | undefined> {
  if (task.check || task.mode !== 'fix') return task.check;
  const report = `${task.problem}\n${task.trace ?? ''}`;
  const hasFailedTests = failedTests(shorten(report, MAX_REPORT)).length > 0;
  const request = !hasFailedTests && requestIn(shorten(report, MAX_REPORT));
  if (request) return { command: request };
  const quoted = [...task.problem.matchAll(QUOTED_COMMAND)].find(([, text]) => !isMerelyPath(text!, project))?.[1];
  if (quoted) return { command: quoted };
  const frames = [...(task.places ?? []), ...(await readTrace(task.trace ?? task.problem, project)).frames];
  const isOfTests =
    SPEAKS_OF_TESTS.test(shorten(task.problem, MAX_WORDS)) ||
    frames.some(({ file }) => isTestFile(file)) ||
    hasFailedTests;
  return isOfTests ? testCommand(project, frames[0]?.file, isAllowed) : undefined;
}
