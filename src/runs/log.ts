import { t } from '@vscode/l10n';
import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { whyUnwritable } from '../project/disk-trouble';
import { messageOf, Refusal } from '../refusal';
import { eventSchema, FORMAT, type EventOf, type EventType, type Fields, type RunEvent } from '../schemas/events';
import { fromFormat1, type StoredEvent } from './format-1';
import { RunState } from './state';
import { storedForm, type Masks } from './stored-form';

/** Each takes a run from one format to the next, starting at format 1. */
const MIGRATIONS = [fromFormat1];

export const digest = (content: Buffer | string): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 32);

/** A run as it is stored: `events.jsonl`, only ever appended to, and the bytes that its events name, in `blobs/`. */
export class RunLog {
  readonly events: RunEvent[] = [];
  readonly state = new RunState();
  /** Why the newest events are not on disk yet. They stay in memory, and every append tries again. */
  unsavedBecause?: string;
  /** They stay off the disk wherever they turn up, as in a command that the user typed. */
  secrets?: Masks;
  /** Another window has taken the run over, so nothing more is stored from here. */
  isAbandoned = false;

  private readonly byKey = new Map<string, RunEvent>();
  private readonly listeners = new Set<(event: RunEvent) => void>();
  private readonly unsavedBlobs = new Map<string, Buffer>();
  private savedEvents = 0;
  /** Where the last whole event ends. */
  private savedBytes = 0;
  private knownSize = 0;
  /** The file is in an older format, so the first new event replaces it whole. */
  private isOldFormat = false;

  constructor(readonly folder: string) {}

  /** Opens a stored run up to its last whole event. */
  static open(folder: string): RunLog {
    const log = new RunLog(folder);
    const bytes = readFileSync(log.file);
    log.knownSize = bytes.length;
    log.savedBytes = bytes.lastIndexOf('\n') + 1;
    const lines = bytes.toString('utf8', 0, log.savedBytes).split('\n').slice(0, -1);
    try {
      const stored = lines.map((line) => JSON.parse(line) as StoredEvent);
      if (stored[0]?.type !== 'started') throw new Refusal(t('This run was cut off before anything was stored.'));
      const format = stored[0].format as number;
      if (format > FORMAT) throw new Refusal(t('A newer version of Fleet stored this run. Update Fleet to open it.'));
      log.isOldFormat = format < FORMAT;
      const events = MIGRATIONS.slice(format - 1).reduce((older, migrate) => migrate(older), stored);
      for (const event of events) log.remember(eventSchema.parse(event));
    } catch (error) {
      throw error instanceof Refusal
        ? error
        : new Refusal(t('This run is damaged: {0}', messageOf(error).slice(0, 200)));
    }
    log.savedEvents = log.events.length;
    return log;
  }

  get id(): string {
    return basename(this.folder);
  }

  /** Whether another window has written to this run since it was read. */
  get isOutdated(): boolean {
    if (this.isAbandoned) return true;
    return !this.unsavedBecause && (statSync(this.file, { throwIfNoEntry: false })?.size ?? 0) !== this.knownSize;
  }

  append<Type extends EventType>(type: Type, fields: Fields<Type>, key?: string): EventOf<Type> {
    const event = { type, at: Date.now(), key, ...fields } as unknown as EventOf<Type>;
    this.remember(event);
    this.save();
    for (const listener of this.listeners) listener(event);
    return event;
  }

  /** Calls the listener with every event so far and each new one. Returns how to stop. */
  follow(listener: (event: RunEvent) => void): () => void {
    this.events.forEach((event) => listener(event));
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  step(key: string): RunEvent | undefined {
    return this.byKey.get(key);
  }

  /** Keeps bytes, and returns the name by which an event can refer to them. */
  store(bytes: Buffer): string {
    const name = digest(bytes);
    // A crash can leave half of one.
    if (statSync(this.blobFile(name), { throwIfNoEntry: false })?.size !== bytes.length)
      this.unsavedBlobs.set(name, bytes);
    return name;
  }

  has(name: string): boolean {
    return this.unsavedBlobs.has(name) || existsSync(this.blobFile(name));
  }

  blob(name: string): Buffer {
    return this.unsavedBlobs.get(name) ?? readFileSync(this.blobFile(name));
  }

  /** Blobs go first, so that no stored event names one that is missing. */
  save(): void {
    if (this.isAbandoned) return;
    try {
      if (!this.savedBytes) mkdirSync(join(this.folder, 'blobs'), { recursive: true, mode: 0o700 });
      for (const [name, bytes] of this.unsavedBlobs) {
        writeFileSync(this.blobFile(name), bytes, { mode: 0o600 });
        this.unsavedBlobs.delete(name);
      }
      this.saveEvents();
      this.unsavedBecause = undefined;
    } catch (error) {
      this.unsavedBecause = whyUnwritable(error, this.folder);
    }
  }

  private saveEvents(): void {
    const json = this.events
      .slice(this.isOldFormat ? 0 : this.savedEvents)
      .map((event) => `${storedForm(event, this.secrets)}\n`);
    const lines = Buffer.from(json.join(''));
    if (this.isOldFormat) {
      writeFileSync(`${this.file}.new`, lines, { mode: 0o600, flush: true });
      renameSync(`${this.file}.new`, this.file);
      [this.isOldFormat, this.savedBytes] = [false, 0];
    } else this.appendLines(lines);
    this.knownSize = this.savedBytes += lines.length;
    this.savedEvents = this.events.length;
  }

  private appendLines(lines: Buffer): void {
    const file = openSync(this.file, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      if (this.unsavedBecause || this.knownSize > this.savedBytes) ftruncateSync(file, this.savedBytes);
      for (let done = 0; done < lines.length;) done += writeSync(file, lines, done, undefined, this.savedBytes + done);
    } finally {
      closeSync(file);
    }
  }

  private remember(event: RunEvent): void {
    this.events.push(event);
    if (event.key) this.byKey.set(event.key, event);
    this.state.apply(event);
  }

  private get file(): string {
    return join(this.folder, 'events.jsonl');
  }

  private blobFile(name: string): string {
    if (!/^[0-9a-f]+$/.test(name)) throw new Refusal(t('This run is damaged: {0}', name));
    return join(this.folder, 'blobs', name);
  }
}
