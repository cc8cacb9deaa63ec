import type { Project } from '../project/project';
import { TextFile } from '../project/text-file';
import { digest, type RunLog } from '../runs/log';
import type { Thread } from '../runs/thread';
import type { EditedFile, EventOf, ProposedFile, RunEvent } from '../schemas/events';
import { differences } from './hunks';

type TakenFile = EventOf<'taken'>['file'];

/** A file that differs from the user's. */
export type DraftFile = Omit<ProposedFile, 'hunks'> & Pick<EditedFile, 'reasons'>;

/**
 * The project as the models see it: the user's bytes as first read, plus the logged edits. This is the truth about a
 * change. The private copy only gets it laid over for each command.
 */
export class Draft {
  private readonly taken = new Map<string, TakenFile>();
  private readonly edited = new Map<string, EditedFile>();
  private replaced: { at: number; agent: string; previous: EditedFile }[] = [];
  /** The versions of each file that each agent has seen. */
  private readonly shown = new Map<string, Map<string, string[]>>();
  /** The lines that each agent has read, by the version that it read. A resumed run starts with none. */
  private readonly linesRead = new Map<string, Set<number>>();
  /** By the first hunk of each proposed file, whose name may change. */
  private readonly proposedReasons = new Map<string, EditedFile['reasons']>();
  private applied = 0;

  constructor(
    readonly log: RunLog,
    public project: Project,
    private readonly askToRead?: (thread: Thread, path: string) => Promise<void>,
  ) {}

  /** Puts it to the user if a model names a settings file that is withheld. Reading it then succeeds or is refused. */
  async seekRelease(thread: Thread, name: string): Promise<void> {
    const path = await this.project.resolve(name).catch(() => undefined);
    if (path && this.project.secrets.withholds(path)) await this.askToRead?.(thread, path);
  }

  /** `path` has been through `Project.resolve`. */
  async read(path: string): Promise<TextFile | undefined> {
    if (!this.upToDate.taken.has(path)) {
      const file = await this.project.read(path);
      if (!this.upToDate.taken.has(path)) this.log.append('taken', { file: this.describe(path, file) });
    }
    return this.current(path);
  }

  /** Reads a file whose line numbers an agent is about to see. */
  async show(agent: string, path: string): Promise<TextFile | undefined> {
    const file = await this.read(path);
    if (file) this.noteShown(agent, path, file);
    return file;
  }

  /** The version is only named. It is stored if the file is ever read in full or edited. */
  noteShown(agent: string, path: string, file: TextFile): void {
    const blob = digest(file.bytes);
    if (!this.versionsShown(agent, path).includes(blob)) this.log.append('shown', { agent, path, blob });
  }

  wasShown(path: string): boolean {
    return this.upToDate.shown.has(path);
  }

  /** The numbers of the lines of this very version that the agent has read, for a read to add to. */
  linesReadBy(agent: string, { bytes }: TextFile): Set<number> {
    const key = `${agent} ${digest(bytes)}`;
    return this.linesRead.get(key) ?? this.linesRead.set(key, new Set()).get(key)!;
  }

  /** Whether the agent has read this line as it is now, or lines up to it mean the same in every version that it has seen. */
  numbering(agent: string, path: string, line: number, current: TextFile): 'holds' | 'moved' | 'unseen' {
    if (this.linesReadBy(agent, current).has(line)) return 'holds';
    const versions = this.versionsShown(agent, path);
    const agrees = (blob: string): boolean =>
      this.log.has(blob) &&
      differences(this.load(blob, current.encoding)!.rawLines, current.rawLines).every(
        ({ start, added, removed }) => start >= line || added === removed,
      );
    if (!versions.length) return 'unseen';
    return versions.every(agrees) ? 'holds' : 'moved';
  }

  /** Where a line of each version that the agent has seen is now. */
  linesNow(agent: string, path: string, line: number, current: TextFile): number[] {
    return this.versionsShown(agent, path)
      .filter((blob) => this.log.has(blob))
      .map((blob) => differences(this.load(blob, current.encoding)!.rawLines, current.rawLines))
      .map((changes) => changes.filter(({ start, removed }) => start + removed < line))
      .map((above) => above.reduce((now, { added, removed }) => now + added - removed, line));
  }

  /** The state of a file that has been read. */
  entry(path: string): EditedFile {
    return this.upToDate.edited.get(path) ?? this.untouched(path);
  }

  untouched(path: string): EditedFile {
    return { path, blob: this.upToDate.taken.get(path)!.blob, reasons: [] };
  }

  /** Every file that an edit has touched, the old path of a moved one included. */
  get entries(): EditedFile[] {
    return [...this.upToDate.edited.values()].filter(({ path, blob }) => blob !== this.untouched(path).blob);
  }

  get changes(): DraftFile[] {
    const isMove = ({ path, blob, movedFrom }: EditedFile): boolean =>
      !!movedFrom && !!blob && !this.entry(movedFrom).blob && !this.untouched(path).blob;
    const movedAway = this.entries.filter(isMove).map(({ movedFrom }) => movedFrom);
    return this.entries
      .filter(({ path }) => !movedAway.includes(path))
      .map((entry): DraftFile => {
        const movedFrom = isMove(entry) ? entry.movedFrom : undefined;
        const base = this.untouched(movedFrom ?? entry.path).blob;
        return {
          path: entry.path,
          movedFrom,
          encoding: this.encodingOf(entry),
          base,
          result: entry.blob,
          reasons: entry.reasons,
        };
      })
      .sort((a, b) => a.path.localeCompare(b.path, 'en'));
  }

  /** The files as they were before some agents' edits since that point in the log. */
  before(isTheirs: (agent: string) => boolean, since: number): EditedFile[] {
    const own = this.upToDate.replaced.filter((edit) => isTheirs(edit.agent) && edit.at >= since);
    return [...new Map(own.reverse().map(({ previous }) => [previous.path, previous])).values()];
  }

  /** Those that a file of any round was proposed with. */
  reasonsFor({ hunks }: ProposedFile): EditedFile['reasons'] {
    return this.upToDate.proposedReasons.get(hunks[0]!.id) ?? [];
  }

  encodingOf({ path, movedFrom }: EditedFile): string {
    return this.upToDate.taken.get(movedFrom ?? path)!.encoding;
  }

  load(blob: string | null, encoding: string): TextFile | undefined {
    return blob === null ? undefined : new TextFile(this.log.blob(blob), encoding);
  }

  /** Stores a file of the user's, for an event to name. */
  describe(path: string, file: TextFile | undefined): TakenFile {
    return { path, encoding: file?.encoding ?? 'utf8', blob: file ? this.log.store(file.bytes) : null };
  }

  private current(path: string): TextFile | undefined {
    return this.load(this.entry(path).blob, this.encodingOf(this.entry(path)));
  }

  private versionsShown(agent: string, path: string): string[] {
    return this.upToDate.shown.get(path)?.get(agent) ?? [];
  }

  /** This draft, caught up with the log. */
  private get upToDate(): this {
    while (this.applied < this.log.events.length) this.apply(this.log.events[this.applied]!, this.applied++);
    return this;
  }

  private apply(event: RunEvent, at: number): void {
    if (event.type === 'taken') this.taken.set(event.file.path, event.file);
    if (event.type === 'shown') {
      const versions = this.shown.get(event.path) ?? new Map<string, string[]>();
      this.shown.set(event.path, versions.set(event.agent, [...(versions.get(event.agent) ?? []), event.blob]));
    }
    if (event.type === 'takenAfresh') {
      // Who wrote what is still known of a file that neither the user nor the draft has changed.
      const isAsBefore = (path: string): boolean =>
        event.taken.some((file) => file.path === path && file.blob === this.taken.get(path)?.blob) &&
        event.edited.some((file) => file.path === path && file.blob === this.edited.get(path)?.blob);
      this.replaced = this.replaced.filter(({ previous }) => isAsBefore(previous.path));
      this.taken.clear();
      this.edited.clear();
      for (const file of event.taken) this.taken.set(file.path, file);
      for (const file of event.edited) this.edited.set(file.path, file);
    }
    if (event.type === 'proposed') {
      for (const { path, hunks } of event.files)
        this.proposedReasons.set(hunks[0]!.id, this.edited.get(path)?.reasons ?? []);
    }
    if (event.type !== 'edited') return;
    for (const file of event.files) {
      const { path } = file;
      const previous = this.edited.get(path) ?? { path, blob: this.taken.get(path)!.blob, reasons: [] };
      this.replaced.push({ at, agent: event.agent, previous });
      this.edited.set(path, file);
    }
  }
}
