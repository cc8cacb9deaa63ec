import * as vscode from 'vscode';
import type { Service } from '../../models/model';
import { keyInEnvironment, keysInEnvironment } from '../../providers';

/** A key is stored under its endpoint's address too, so that it never follows a name to another host. */
const slotOf = ({ name, url }: Service): string => `key ${name} ${url ? new URL(url).origin : ''}`.trim();

/** The API keys, in SecretStorage. */
export class Keys implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly given = new vscode.EventEmitter<string>();
  readonly onDidChange = this.changed.event;
  /** The user has given a key in this window, for the provider of this name. */
  readonly onDidSave = this.given.event;

  private readonly stored = new Map<string, Thenable<string | undefined>>();
  private readonly seen = new Set<string>();
  private readonly watch: vscode.Disposable;

  constructor(private readonly storage: vscode.SecretStorage) {
    this.watch = storage.onDidChange(({ key }) => this.forget(key));
  }

  /** A saved key comes before the environment's, so that a wrong one there can be mended without a restart. */
  async get(service: Service): Promise<string | undefined> {
    const key = (await this.saved(service)) ?? keyInEnvironment(service);
    if (key) this.seen.add(key);
    return key;
  }

  async saved(service: Service): Promise<string | undefined> {
    const slot = slotOf(service);
    if (!this.stored.has(slot)) this.stored.set(slot, this.storage.get(slot));
    const key = await this.stored.get(slot);
    if (key) this.seen.add(key);
    return key;
  }

  /** An empty key removes the saved one. */
  async save(key: string, service: Service): Promise<void> {
    const slot = slotOf(service);
    await (key ? this.storage.store(slot, key) : this.storage.delete(slot));
    this.forget(slot);
    this.given.fire(service.name);
  }

  /** Every key that has been read, to be kept out of prompts, logs and commands. */
  get known(): string[] {
    return [...this.seen, ...keysInEnvironment()];
  }

  dispose(): void {
    vscode.Disposable.from(this.watch, this.changed, this.given).dispose();
  }

  private forget(slot: string): void {
    this.stored.delete(slot);
    this.changed.fire();
  }
}
