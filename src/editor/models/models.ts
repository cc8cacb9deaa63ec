import * as vscode from 'vscode';
import { Catalogue, catalogueId, providerNameOf } from '../../models/catalogue';
import type { Provider } from '../../models/model';
import { maskSecrets } from '../../project/secrets';
import { messageOf } from '../../refusal';
import { EDITOR, onDidChangeSettings, readSettings } from '../settings';
import { EditorProvider } from './editor-provider';
import type { Keys } from './keys';
import { groupOf, serviceNamed, services, variables } from './services';

export interface UsableModel {
  id: string;
  label: string;
  /** Who serves it. */
  group: string;
}

/** The models that the user can reach, kept in step with the settings, the keys and the editor. */
export class Models implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly editor = new EditorProvider();

  private cached?: Catalogue;
  private readonly listings = new Map<string, Promise<UsableModel[]>>();
  private readonly watches: vscode.Disposable[];

  constructor(
    readonly keys: Keys,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.watches = [
      onDidChangeSettings(() => this.forget()),
      keys.onDidChange(() => this.forget()),
      vscode.lm.onDidChangeChatModels(() => this.changed.fire()),
    ];
  }

  get catalogue(): Catalogue {
    return (this.cached ??= new Catalogue(
      // Each is given its own key and no other.
      services()
        .map((service) => service.open(() => this.keys.get(service), variables))
        .toSpliced(services().filter(({ url }) => !url).length, 0, this.editor),
      { ...readSettings(), onRequest: (line) => this.record(line) },
    ));
  }

  /** It lacks a key, or an option that it cannot do without. */
  async isUnconnected(provider: string): Promise<boolean> {
    const service = serviceNamed(provider);
    return !!service?.lacks?.(!!(await this.keys.get(service)), variables);
  }

  /**
   * What this provider, or each that the user has chosen, says that it serves. One that cannot be reached serves nothing,
   * and is asked again next time.
   */
  async usable(only?: string): Promise<UsableModel[]> {
    const listings = this.catalogue.providers.map(async (each) => {
      const isWanted = only === undefined ? await this.isChosen(each.name) : each.name === only;
      return isWanted && !(await this.isUnconnected(each.name)) ? this.listing(each) : [];
    });
    return (await Promise.all(listings)).flat();
  }

  /** Learns what a run must know as it starts: the keys, and the name of a brain that is one of the editor's. */
  async prepare(brain: string): Promise<void> {
    const isUnnamed = providerNameOf(brain) === EDITOR && this.catalogue.describe(brain).label === brain;
    // Every key that Fleet may use is read, so that each can be masked in what is about to be stored or sent.
    const keys = services().map(async (service) =>
      service.name === providerNameOf(brain) || (await this.isChosen(service.name))
        ? this.keys.get(service)
        : undefined,
    );
    await Promise.all([...keys, isUnnamed && this.listing(this.editor)]);
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.watches).dispose();
  }

  /** Another provider's key is often in the environment for a project's own use, which is no reason to call it. */
  private async isChosen(provider: string): Promise<boolean> {
    const service = serviceNamed(provider);
    if (!service?.name || service.url) return true;
    const { brain, workers, providerOptions } = readSettings();
    return (
      [brain, ...Object.values(workers)].some((id) => providerNameOf(id) === provider) ||
      Object.keys(service.options ?? {}).some((variable) => providerOptions[variable]) ||
      !!(await this.keys.saved(service))
    );
  }

  private listing(provider: Provider): Promise<UsableModel[]> {
    const group = groupOf(provider.name);
    const listing =
      this.listings.get(provider.name) ??
      provider.list().then(
        (models) =>
          models.map(({ id, label }) => {
            const { vendor } = provider.describe(id);
            return { id: catalogueId(provider, id), label, group: vendor ? `${group} (${vendor})` : group };
          }),
        (error) => {
          this.record(`${group}: no list of models: ${messageOf(error)}`);
          this.listings.delete(provider.name);
          return [];
        },
      );
    // Not every version of the editor says when its models change, as they do on signing in.
    if (provider !== this.editor) this.listings.set(provider.name, listing);
    return listing;
  }

  private forget(): void {
    this.cached = undefined;
    this.listings.clear();
    this.changed.fire();
  }

  private record(line: string): void {
    this.log.info(maskSecrets(line, this.keys.known));
  }
}
