import type { Draft } from '../draft/draft';
import { isTestFile } from '../runners/test-files';
import type { Proof } from '../schemas/documents';
import type { EditedFile } from '../schemas/events';

/** The part of the change that is tests, which the unfixed code has to fail. */
export function newTests(draft: Draft): EditedFile[] {
  return draft.entries.flatMap((entry) => {
    if (isTestFile(entry.path)) return [entry];
    return entry.testsOnly ? [{ ...entry, blob: entry.testsOnly }] : [];
  });
}

/** The user's bytes are named too, in case a hunk has been accepted since the copy was made. */
export const unfixed = (draft: Draft): EditedFile[] => [
  ...draft.entries.map(({ path }) => draft.untouched(path)),
  ...newTests(draft),
];

export const hasSameTests = (draft: Draft, { covers }: Proof): boolean =>
  draft.entries.every(({ path, blob }) => !isTestFile(path) || covers[path] === blob);
