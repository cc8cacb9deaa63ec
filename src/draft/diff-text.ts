import type { TextFile } from '../project/text-file';
import type { Draft } from './draft';
import { differences, type Difference } from './hunks';

/** The hunks of a unified diff between lines that keep their endings. */
export function unifiedHunks(before: string[], after: string[], context: number): string {
  const groups: Difference[][] = [];
  for (const difference of differences(before, after)) {
    const last = groups.at(-1)?.at(-1);
    if (last && difference.start - last.start - last.removed <= 2 * context) groups.at(-1)!.push(difference);
    else groups.push([difference]);
  }
  const mark = (sign: string, lines: string[]): string =>
    lines.map((line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
  const range = (start: number, count: number): string => `${count ? start + 1 : start},${count}`;

  return groups
    .map((group) => {
      const [first, last] = [group[0]!, group.at(-1)!];
      const [start, end] = [
        Math.max(0, first.start - context),
        Math.min(before.length, last.start + last.removed + context),
      ];
      const growth = group.reduce((sum, { added, removed }) => sum + added - removed, 0);
      let text = `@@ -${range(start, end - start)} +${range(first.resultStart - first.start + start, end - start + growth)} @@\n`;
      let done = start;
      for (const { start: at, removed, resultStart, added } of group) {
        text += mark(' ', before.slice(done, at)) + mark('-', before.slice(at, at + removed));
        text += mark('+', after.slice(resultStart, resultStart + added));
        done = at + removed;
      }
      return text + mark(' ', before.slice(done, end));
    })
    .join('');
}

/** A diff to be read, not applied. A deleted file is only named. */
export function readableDiff(path: string, before: TextFile | undefined, after: TextFile | undefined): string {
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
