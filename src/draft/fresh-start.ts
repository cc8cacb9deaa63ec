import type { TextFile } from '../project/text-file';
import type { EditedFile, Fields, Hunk, ProposedFile } from '../schemas/events';
import type { Draft } from './draft';
import { Proposal } from './proposal';

/**
 * A draft of the user's files as they are now, with the hunks that are pending and still fit.
 * `takenBack` names hunks of earlier rounds, which the user had accepted, to put in as well.
 */
export async function freshStart(draft: Draft, takenBack: string[] = []): Promise<Fields<'takenAfresh'>> {
  const start = new FreshStart(draft);
  const { proposals, openProposal } = draft.log.state;
  let news = '';
  for (const logged of proposals) {
    const proposal = new Proposal(draft.log, logged.files);
    const isOpen = logged === openProposal;
    for (const file of proposal.files) {
      const hunks = isOpen ? proposal.hunksIn(file, 'pending') : file.hunks.filter(({ id }) => takenBack.includes(id));
      const conflicts = hunks.length ? await start.carry(proposal, file, hunks) : [];
      if (isOpen) {
        news += tell('The user accepted your change to', file, proposal.hunksIn(file, 'accepted'));
        news += tell('The user rejected, and Fleet dropped, your change to', file, proposal.hunksIn(file, 'rejected'));
      }
      news += tell('The user has edited the same lines, so Fleet dropped your change to', file, conflicts);
    }
  }
  return { ...start.files, news };
}

function tell(what: string, file: ProposedFile, some: Hunk[]): string {
  const where = some.length === file.hunks.length ? '' : ` at line ${some.map(({ start }) => start + 1).join(', ')}`;
  return some.length ? `${what} ${file.path}${where}.\n` : '';
}

/** Lays hunks over the user's files, each on top of those before. */
class FreshStart {
  private readonly taken = new Map<string, TextFile | undefined>();
  private readonly edited = new Map<string, Omit<EditedFile, 'blob'> & { content?: TextFile }>();

  constructor(private readonly draft: Draft) {}

  get files(): Omit<Fields<'takenAfresh'>, 'news'> {
    const { draft } = this;
    const edited = [...this.edited.values()];
    return {
      taken: edited.map(({ path }) => draft.describe(path, this.taken.get(path))),
      edited: edited.map(({ content, ...file }) => ({
        ...file,
        blob: content ? draft.log.store(content.bytes) : null,
      })),
    };
  }

  /** Returns the hunks that do not fit. */
  async carry(proposal: Proposal, file: ProposedFile, wanted: Hunk[]): Promise<Hunk[]> {
    const { path, movedFrom: source = path } = file;
    if (source !== path && (await this.read(path))) return wanted;
    const { hunks, result } = proposal.apply(file, wanted, await this.read(source));
    const conflicts = hunks.filter(({ fits }) => !fits).map(({ hunk }) => hunk);
    if (conflicts.length === wanted.length) return conflicts;

    const earlier = this.edited.get(source);
    // A file that one round made and the next moved is simply new.
    const movedFrom = earlier?.movedFrom ?? (this.taken.get(source) && file.movedFrom);
    const reasons = [...(earlier?.reasons ?? []), ...this.draft.reasonsFor(file)];
    this.edited.set(source, { path: source, reasons: [] });
    this.edited.set(path, { path, movedFrom, reasons, content: result });
    return conflicts;
  }

  private async read(path: string): Promise<TextFile | undefined> {
    if (!this.taken.has(path)) this.taken.set(path, await this.draft.project.read(path));
    return this.edited.has(path) ? this.edited.get(path)!.content : this.taken.get(path);
  }
}
