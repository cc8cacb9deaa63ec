import { formatPatch, OMIT_HEADERS, structuredPatch, type StructuredPatchHunk } from 'diff';
import type { TextFile } from '../project/text-file';
import type { Draft } from './draft';
import { commonEnds, MAX_EDIT_LENGTH } from './hunks';

/** The hunks of a unified diff between lines that keep their endings. */
export function unifiedHunks(before: string[], after: string[], context: number): string {
  const options = { context, maxEditLength: MAX_EDIT_LENGTH };
  const patch = structuredPatch('', '', before.join(''), after.join(''), '', '', options);
  const hunks = patch?.hunks ?? [asOneHunk(before, after, context)];
  const unnamed = { oldFileName: '', newFileName: '', oldHeader: '', newHeader: '' };
  return hunks.length ? formatPatch({ ...unnamed, hunks }, OMIT_HEADERS) : '';
}

function asOneHunk(before: string[], after: string[], context: number): StructuredPatchHunk {
  const { head, tail } = commonEnds(before, after);
  const mark = (sign: string, lines: string[]): string[] =>
    lines.map((line) => sign + (line.endsWith('\n') ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`));
  const [start, end] = [Math.max(0, head - context), before.length - tail];
  const [above, below] = [mark(' ', before.slice(start, head)), mark(' ', before.slice(end, end + context))];
  const [removed, added] = [mark('-', before.slice(head, end)), mark('+', after.slice(head, after.length - tail))];
  const kept = above.length + below.length;
  const [oldLines, newLines] = [kept + removed.length, kept + added.length];
  return { oldStart: start + 1, oldLines, newStart: start + 1, newLines, lines: [above, removed, added, below].flat() };
}

/** A diff to be read, not applied. A deleted file is only named. */
function readableDiff(path: string, before: TextFile | undefined, after: TextFile | undefined): string {
  const lines = (file?: TextFile): string[] => file?.lines.map((line) => `${line}\n`) ?? [];
  if (!after) return `--- ${path} (deleted)\n`;
  if (!before) return `--- ${path} (new)\n${lines(after).join('')}`;
  return `--- ${path}\n${unifiedHunks(lines(before), lines(after), 1)}`;
}

/** How files have changed from one state of the draft to another. */
export function diffBetween(draft: Draft, from: (path: string) => string | null, to: Draft['entries']): string[] {
  return to
    .filter(({ path, blob }) => blob !== from(path))
    .map((entry) => {
      const { path, blob, movedFrom } = entry;
      const isNewlyMoved = movedFrom && !from(path);
      const load = (version: string | null): TextFile | undefined => draft.load(version, draft.encodingOf(entry));
      return readableDiff(
        isNewlyMoved ? `${path} (was ${movedFrom})` : path,
        load(from(isNewlyMoved ? movedFrom : path)),
        load(blob),
      );
    });
}
