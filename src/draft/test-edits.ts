import { isTestFile } from '../runners/test-files';
import type { EditedFile } from '../schemas/events';
import type { Draft } from './draft';
import { differences, splice } from './hunks';

/** The edits that are tests, as a set of their own: each file that has any, with only those made. */
export function testEdits(draft: Draft): EditedFile[] {
  return draft.entries.flatMap((entry) => {
    if (isTestFile(entry.path)) return entry;
    const [base, result] = [draft.untouched(entry.path), entry].map(({ blob }) =>
      draft.load(blob, draft.encodingOf(entry)),
    );
    const marked = entry.reasons.flatMap(({ test, text }) => (test ? text : [])).join('\n');
    if (!marked || !result) return [];
    if (!base) return entry;
    const tests = differences(base.rawLines, result.rawLines)
      .map(({ start, removed, resultStart, added }) => ({
        start,
        removed,
        lines: result.rawLines.slice(resultStart, resultStart + added),
      }))
      .filter(({ lines }) => lines.length && lines.every((line) => marked.includes(result.decode(line).trim())));
    return { ...entry, blob: draft.log.store(base.withRawLines(splice(base.rawLines, tests)).bytes) };
  });
}
