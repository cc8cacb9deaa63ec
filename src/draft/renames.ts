import type { Fields, ProposedFile } from '../schemas/events';
import type { Proposal } from './proposal';

/** The project path at which the user has a proposal's file now, if they should have it at all. */
export function presentPath(proposal: Proposal, file: ProposedFile): string | undefined {
  if (proposal.hunksIn(file, 'accepted').length) return file.result === null ? undefined : file.path;
  return file.base === null ? undefined : (file.movedFrom ?? file.path);
}

/** The new names that the proposals' files get when the user renames a file or a folder. */
export function afterRename(proposals: Proposal[], from: string, to: string): Fields<'renamed'>['files'] {
  // A move that Fleet proposed comes this way too: when it is accepted, and when it is taken back.
  const isThisMove = ({ path, movedFrom }: ProposedFile): boolean =>
    (movedFrom === from && path === to) || (movedFrom === to && path === from);
  if (proposals.some(({ files }) => files.some(isThisMove))) return [];

  return proposals.flatMap((proposal) =>
    proposal.files.flatMap((file) => {
      // A file of the user's that only has the name of a new one is not the proposal's.
      const follows = (path: string): boolean =>
        path.startsWith(`${from}/`) || (path === from && path === presentPath(proposal, file));
      const renamed = (path: string): string => (follows(path) ? to + path.slice(from.length) : path);
      const { path, movedFrom, hunks } = file;
      if (!follows(path) && !(movedFrom && follows(movedFrom))) return [];
      return { hunk: hunks[0]!.id, path: renamed(path), movedFrom: movedFrom && renamed(movedFrom) };
    }),
  );
}
