// The change that a proof is about: all of the run's that the user has accepted or that still waits.
import * as z from 'zod';
import type { Draft } from '../../draft/draft';
import { Proposal } from '../../draft/proposal';
import type { Project } from '../../project/project';
import { TextFile } from '../../project/text-file';
import type { RunLog } from '../../runs/log';

export const fileVersionsSchema = z.object({
  path: z.string(),
  movedFrom: z.string().optional(),
  encoding: z.string(),
  /** The blobs without the change and with it, or null where there is no file. */
  base: z.string().nullable(),
  result: z.string().nullable(),
});
export type FileVersions = z.infer<typeof fileVersionsSchema>;

type Blobs = Pick<RunLog, 'store' | 'blob'>;

/** Without `draft`, what waits is the open proposal's pending hunks, put into the user's files as they are now. */
export async function versionsOf(
  log: RunLog,
  project: Project,
  draft?: Draft,
  blobs: Blobs = log,
): Promise<FileVersions[]> {
  const files = new Map<string, FileVersions>();
  const store = (file?: TextFile): string | null => (file ? blobs.store(file.bytes) : null);
  const open = async (path: string, encoding: string): Promise<FileVersions> => {
    if (!files.has(path)) {
      const blob = store(await project.read(path).catch(() => undefined));
      files.set(path, { path, encoding, base: blob, result: blob });
    }
    return files.get(path)!;
  };

  for (const entry of draft?.entries ?? []) {
    const { path, movedFrom, blob: result } = entry;
    files.set(path, { path, movedFrom, encoding: draft!.encodingOf(entry), base: draft!.untouched(path).blob, result });
  }
  for (const logged of log.state.proposals.toReversed()) {
    const proposal = new Proposal(log, logged.files);
    for (const file of proposal.files) {
      const accepted = proposal.hunksIn(file, 'accepted');
      const pending = !draft && logged === log.state.openProposal ? proposal.hunksIn(file, 'pending') : [];
      if (!accepted.length && !pending.length) continue;
      const [source, target] = [
        await open(file.movedFrom ?? file.path, file.encoding),
        await open(file.path, file.encoding),
      ];
      target.movedFrom ??= file.movedFrom;
      if (pending.length) {
        const { hunks, result } = proposal.apply(file, pending, load(blobs, source, 'result'));
        if (hunks.some(({ fits }) => fits)) [source.result, target.result] = [null, store(result)];
      }
      if (accepted.length) {
        const { hunks, result } = proposal.revert(file, accepted, load(blobs, target, 'base'));
        // Where the user has typed over a hunk, their typing counts as part of the change.
        [target.base, source.base] = [null, hunks.every(({ fits }) => fits) ? store(result) : file.base];
      }
    }
  }
  return [...files.values()].filter(({ base, result }) => base !== result);
}

export function load(blobs: Blobs, file: FileVersions, version: 'base' | 'result'): TextFile | undefined {
  const blob = file[version];
  return blob === null ? undefined : new TextFile(blobs.blob(blob), file.encoding);
}
