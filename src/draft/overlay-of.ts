import type { Overlay } from '../project/copy/private-copy';
import type { RunLog } from '../runs/log';
import type { EditedFile } from '../schemas/events';

/** Files of the draft as the private copy takes them. Of two entries for one path, the later counts. */
export function overlayOf(log: RunLog, entries: Pick<EditedFile, 'path' | 'blob' | 'movedFrom'>[]): Overlay {
  return new Map(
    entries.map(({ path, blob, movedFrom }) => {
      const bytes = blob === null ? null : log.blob(blob);
      return [path, bytes && movedFrom ? { bytes, modeOf: movedFrom } : bytes];
    }),
  );
}
