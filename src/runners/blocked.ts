import type { CopyResult } from '../project/copy/private-copy';
import { distinctNeeds } from '../schemas/access';
import { succeeded, type CommandResult } from '../schemas/command-result';
import { hasFailed, type Result } from '../schemas/results';
import { readFailedTests, splitReport } from './failed-tests';

/** Marks the failures that the sandbox caused. If none says so, marks those that it may have caused. */
export async function withNeeds(results: Result[], { refusals, output }: CopyResult): Promise<Result[]> {
  if (!refusals || results.every(({ status }) => status === 'passed')) return results;
  // What a test's child process printed is in the report, and not in the test's message.
  const { failures } = splitReport(output, readFailedTests(output));
  const textOf = ({ name, message }: Result): string =>
    results.length === 1
      ? `${message ?? ''}\n${output}`
      : `${message ?? output}\n${failures.find(({ test }) => test && name.endsWith(test.title))?.text ?? ''}`;
  const marked: Result[] = [];
  for (const result of results) {
    const needs = hasFailed(result.status) ? await refusals.shownBy(textOf(result)) : [];
    marked.push(needs.length ? { ...result, needs } : result);
  }
  if (marked.some(({ needs }) => needs)) return marked;
  return Promise.all(
    results.map(async (result) => {
      if (result.status === 'passed') return result;
      const mayNeed = await refusals.suspectedOf(hasFailed(result.status) ? textOf(result) : '');
      return mayNeed.length ? { ...result, mayNeed } : result;
    }),
  );
}

export function blockedIn(results: Result[]): CommandResult['blocked'] {
  const blocked = results.filter(({ needs }) => needs);
  if (!blocked.length) return undefined;
  const isWhole = results.every(({ status, needs }) => needs || !hasFailed(status));
  return {
    needs: distinctNeeds(blocked.flatMap(({ needs }) => needs!)),
    tests: isWhole ? undefined : blocked.map(({ name }) => name),
  };
}

/** For a command whose tests did not report one by one. */
export async function blockedAsWhole(result: CopyResult): Promise<CommandResult['blocked']> {
  const needs = succeeded(result) ? undefined : await result.refusals?.shownBy(result.output);
  return needs?.length ? { needs } : undefined;
}
