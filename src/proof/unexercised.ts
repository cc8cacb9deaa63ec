import { extname } from 'node:path';
import type { Draft } from '../draft/draft';
import { testEdits } from '../draft/test-edits';
import { isTestFile } from '../runners/test-files';
import type { Concern } from '../schemas/documents';

/** Changed files that the failing test never entered, such as a twin of the faulty code. A slip there passes every check. */
export function unexercised(draft: Draft): Concern[] {
  const ran = draft.log.state.evidence?.evidence.ran ?? [];
  const changed = draft.changes.filter(({ path, base }) => base && !isTestFile(path)).map(({ path }) => path);
  const entered = changed.filter((path) => ran.includes(path));
  // With none entered, the fix took effect by way of a table or a build. What new tests enter is not recorded.
  if (!entered.length || testEdits(draft).length) return [];
  const isCode = (path: string): boolean =>
    ran.some((file) => extname(file) === extname(path)) && !path.endsWith('.d.ts');
  return changed
    .filter((path) => isCode(path) && !entered.includes(path))
    .map((subject) => ({ kind: 'unexercised', subject }));
}
