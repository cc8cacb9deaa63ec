import * as vscode from 'vscode';
import { VIEW } from '../names';
import { intentSchema, type Intent, type ToPage } from '../protocol';
import { pageHtml } from './html';

/** The line to the sidebar's page, which comes and goes as the user opens, moves and hides the view. */
export class Page implements vscode.Disposable {
  private readonly received = new vscode.EventEmitter<Intent>();
  private readonly toggled = new vscode.EventEmitter<void>();
  readonly onDidReceive = this.received.event;
  readonly onDidChangeVisibility = this.toggled.event;

  /** As the page last said, or as it will say once it has loaded. */
  hasKeyboard = false;

  private view?: vscode.WebviewView;
  private isReady = false;
  private held: ToPage[] = [];

  constructor(private readonly dist: vscode.Uri) {}

  get isVisible(): boolean {
    return !!this.view?.visible;
  }

  /** Whether state that is posted now would be seen. */
  get isWatching(): boolean {
    return this.isVisible && this.isReady;
  }

  set badge(badge: vscode.ViewBadge) {
    if (this.view) this.view.badge = badge;
  }

  attach(view: vscode.WebviewView): void {
    this.view = view;
    this.isReady = false;
    view.webview.options = { enableScripts: true, localResourceRoots: [this.dist] };
    view.webview.html = pageHtml(view.webview, this.dist);
    view.webview.onDidReceiveMessage((message) => this.receive(intentSchema.parse(message)));
    view.onDidChangeVisibility(() => this.toggled.fire());
    view.onDidDispose(() => {
      if (this.view === view) Object.assign(this, { view: undefined, isReady: false });
    });
    this.toggled.fire();
  }

  /** A message for a page that is not ready is held until it is. */
  post(message: ToPage): void {
    if (this.isReady) void this.view?.webview.postMessage(message);
    else this.held.push(message);
  }

  async reveal(): Promise<void> {
    this.hasKeyboard = true;
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  /** Puts the caret in the input box. */
  async compose(draft: Omit<Extract<ToPage, { type: 'compose' }>, 'type'>): Promise<void> {
    await this.reveal();
    this.post({ type: 'compose', ...draft });
  }

  dispose(): void {
    vscode.Disposable.from(this.received, this.toggled).dispose();
  }

  private receive(intent: Intent): void {
    if (intent.type === 'ready') this.isReady = true;
    this.received.fire(intent);
    if (this.isReady) for (const message of this.held.splice(0)) this.post(message);
  }
}
