import type { CopyResult } from '../project/copy/private-copy';
import { distinctNeeds } from '../schemas/access';
import { succeeded, type CommandResult } from '../schemas/command-result';
import { hasFailed, type Result } from '../schemas/results';

/** Marks the failures that the sandbox caused. */
export async function withNeeds(results: Result[], { needsIn, output }: CopyResult): Promise<Result[]> {
  if (!needsIn) return results;
  const marked: Result[] = [];
  for (const result of results) {
    // A step's message is only the end of its output, and a test that was cut off has none.
    const text = result.kind === 'step' && results.length === 1 ? output : (result.message ?? output);
    const needs = hasFailed(result.status) ? await needsIn(text) : [];
    marked.push(needs.length ? { ...result, needs } : result);
  }
  return marked;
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
  const needs = succeeded(result) ? undefined : await result.needsIn?.(result.output);
  return needs?.length ? { needs } : undefined;
}
