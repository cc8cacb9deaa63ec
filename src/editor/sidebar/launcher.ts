import * as vscode from 'vscode';
import { messageOf } from '../../refusal';
import { refuseIfUnfit, type Task } from '../../schemas/task';
import { workspaceRoots } from '../buffers';
import type { Models } from '../models/models';
import type { Attempt } from '../notify';
import { findObstacle, unfit, type Obstacle } from '../runs/obstacles';
import type { Runs } from '../runs/runs';
import type { SavedState } from '../saved-state';
import { readSettings } from '../settings';
import type { Page } from './page';

const SUMMARY_LENGTH = 200;

/** Starts what the user asks for. Where something is in the way, it says what, and keeps the request until it is gone. */
export class Launcher implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private inTheWay?: Obstacle;
  /** What was wrong with the last request itself. */
  private objection?: Obstacle;
  /** What waits: a failure that a menu gave, and the box's text, which are one request. */
  private given?: Task;
  private typed?: { task: Task; isWithdrawn?: boolean };
  private readonly watches: vscode.Disposable[];

  constructor(
    private readonly runs: Runs,
    private readonly models: Models,
    private readonly saved: SavedState,
    private readonly page: Page,
    attempt: Attempt,
  ) {
    const tryAgain = (): Promise<void> => attempt(() => this.proceed());
    this.watches = [
      runs.onDidShow(({ isRereading }) => isRereading || this.setObjection(undefined)),
      runs.onDidShow(tryAgain),
      models.onDidChange(tryAgain),
      vscode.workspace.onDidGrantWorkspaceTrust(tryAgain),
      vscode.workspace.onDidChangeWorkspaceFolders(tryAgain),
    ];
    void tryAgain();
  }

  get obstacle(): Obstacle | undefined {
    return this.objection ?? this.inTheWay;
  }

  /** The first words of what will be sent once nothing is in the way. */
  get summary(): string | undefined {
    const { waiting } = this;
    return waiting && !this.objection ? asText(waiting).trim().slice(0, SUMMARY_LENGTH) : undefined;
  }

  /** `isTyped` says that the task is the text of the sidebar's box, which is cleared once the run has started. */
  async start(task: Task, isTyped = false): Promise<void> {
    try {
      refuseIfUnfit(isTyped ? together(this.given, task) : task);
    } catch (error) {
      return this.setObjection(unfit(messageOf(error)));
    }
    this.setObjection(undefined);
    [this.given, this.typed] = isTyped ? [this.given, { task }] : [task, undefined];
    await this.proceed();
  }

  /** What is sent is what the box showed when the user sent it. Once that has changed, they must send it again. */
  async withdrawTyped(now?: Task): Promise<void> {
    if (this.objection) this.setObjection(undefined);
    // With nothing in the way the request is about to start, and this is the user's next message.
    if (!this.typed || !this.inTheWay) return;
    this.typed = { task: now ?? this.typed.task, isWithdrawn: true };
    await this.proceed();
  }

  /** Drops the request that waits. */
  async cancel(): Promise<void> {
    this.given = this.typed = undefined;
    this.setObjection(undefined);
    await this.saved.keepUnsent(undefined);
    await this.proceed();
  }

  setObjection(objection: Obstacle | undefined): void {
    this.objection = objection;
    this.changed.fire();
  }

  /** After a reload nothing starts unasked (R1): a request that was waiting goes back into the box. */
  async restoreUnsent(): Promise<void> {
    const { unsent } = this.saved;
    if (!unsent || !workspaceRoots().length) return;
    await this.page.compose(unsent);
    await this.saved.keepUnsent(undefined);
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.watches).dispose();
  }

  private get waiting(): Task | undefined {
    return this.typed && !this.typed.isWithdrawn ? together(this.given, this.typed.task) : this.given;
  }

  /** Looks again at what is in the way, and starts the request that waits if nothing is. */
  private async proceed(): Promise<void> {
    const { brain } = readSettings();
    const [obstacle] = await Promise.all([findObstacle(this.models, brain), this.models.prepare(brain)]);
    // The settings may have changed meanwhile, and that change has its own turn.
    if (brain !== readSettings().brain) return;
    // The page keeps what is typed, but for one workspace only. So a folder is asked for once that text has been sent.
    const hasFolder = workspaceRoots().length > 0;
    const { given, typed, waiting } = this;
    this.inTheWay = given || typed || (hasFolder && !this.runs.shown) ? obstacle : undefined;
    this.changed.fire();
    if (!given && !typed) return;
    if (obstacle) {
      const unsent = typed && !hasFolder ? together(given, typed.task) : given;
      return this.saved.keepUnsent(unsent && { mode: unsent.mode, text: asText(unsent) });
    }
    this.given = this.typed = undefined;
    if (waiting) this.runs.start(waiting, brain);
    if (typed && !typed.isWithdrawn) this.page.post({ type: 'sent' });
    await this.saved.keepUnsent(undefined);
  }
}

/** Words typed while a failure waits are about that failure. */
const together = (given: Task | undefined, typed: Task): Task => ({
  ...given,
  ...typed,
  problem: [given?.problem, typed.problem].filter(Boolean).join('\n'),
});

const asText = ({ problem, check, trace, notes = [] }: Task): string =>
  [problem, check && `$ ${check.command}`, trace, ...notes.map(({ text }) => text)].filter(Boolean).join('\n');
