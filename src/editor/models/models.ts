import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Catalogue, catalogueId, providerNameOf } from '../../models/catalogue';
import type { Provider, Service } from '../../models/model';
import { maskSecrets } from '../../project/secrets';
import { SERVICES } from '../../providers';
import { anthropicProvider } from '../../providers/anthropic/provider';
import { messageOf } from '../../refusal';
import { EDITOR, onDidChangeSettings, readSettings, type EndpointSetting } from '../settings';
import { EditorProvider } from './editor-provider';
import type { Keys } from './keys';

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
        .map((service) => service.open(() => this.keys.get(service)))
        .toSpliced(SERVICES.length, 0, this.editor),
      { ...readSettings(), onRequest: (line) => this.record(line) },
    ));
  }

  async lacksKey(provider: string): Promise<boolean> {
    const service = serviceNamed(provider);
    return !!service?.keyVariable && !(await this.keys.get(service));
  }

  /** What each provider says that it serves. One that cannot be reached serves nothing, and is asked again next time. */
  async usable(): Promise<UsableModel[]> {
    const { providers } = this.catalogue;
    const listings = providers.map(async (each) => ((await this.lacksKey(each.name)) ? [] : this.listing(each)));
    return (await Promise.all(listings)).flat();
  }

  /** Learns what a run must know as it starts: the keys, and the name of a brain that is one of the editor's. */
  async prepare(brain: string): Promise<void> {
    const isUnnamed = providerNameOf(brain) === EDITOR && this.catalogue.describe(brain).label === brain;
    // Every key is read, so that each can be masked in what is about to be stored or sent.
    await Promise.all([...services().map((service) => this.keys.get(service)), isUnnamed && this.listing(this.editor)]);
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.watches).dispose();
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

export const endpointService = ({ name, url, models }: EndpointSetting): Service => ({
  name,
  label: name,
  url,
  keyHint: () => t('It is sent only to {0}. Leave it empty if no key is needed.', new URL(url).host),
  open: (key) => anthropicProvider({ name, baseUrl: url, models, key }),
});

export const services = (): Service[] => [...SERVICES, ...readSettings().endpoints.map(endpointService)];

export const serviceNamed = (provider?: string): Service | undefined =>
  services().find(({ name }) => name === provider);

export const groupOf = (provider: string): string =>
  provider === EDITOR ? t('This editor') : (serviceNamed(provider)?.label ?? provider);
