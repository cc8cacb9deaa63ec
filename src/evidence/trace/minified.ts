import type { Project } from '../../project/project';
import { isMinified } from '../code/generated';
import { readIfAllowed } from '../code/source';
import type { Located } from './locate';

const [BEFORE, AFTER] = [120, 80];

/** Where the error arose in a minified file. Its properties and strings are still the source's, so they lead there. */
export async function minifiedOrigin({ frame, mention }: Located, project: Project): Promise<string | undefined> {
  const lines = (await readIfAllowed(project, frame.file))?.lines ?? [];
  if (!isMinified(frame.file, lines)) return undefined;
  const [line, at] = [lines[frame.line - 1] ?? '', (mention.column ?? 0) - 1];
  const around = at < 0 ? '' : line.slice(Math.max(0, at - BEFORE), at + AFTER);
  return `${frame.file} is minified and has no source map. Fix its source.${around && ` The error arose in:\n${around}`}`;
}
