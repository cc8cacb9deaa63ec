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

/** Starts what the user asks for. Where something is in the way, it says what, and keeps the request until it is gone. */
export class Launcher implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private inTheWay?: Obstacle;
  /** What was wrong with the last request itself. */
  private objection?: Obstacle;
  private waiting?: { task: Task; typed: boolean };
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

  /** `typed` says that the task is the text of the sidebar's box, which is cleared once the run has started. */
  async start(given: Task, typed = false): Promise<void> {
    // Words typed while a selection waits are about that selection.
    const task = typed && !this.waiting?.typed ? { ...this.waiting?.task, ...given } : given;
    try {
      refuseIfUnfit(task);
    } catch (error) {
      return this.setObjection(unfit(messageOf(error)));
    }
    this.setObjection(undefined);
    this.waiting = { task, typed };
    await this.proceed();
  }

  /** Drops the request that waits. */
  async cancel(): Promise<void> {
    this.waiting = undefined;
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

  /** Looks again at what is in the way, and starts the request that waits if nothing is. */
  private async proceed(): Promise<void> {
    const { brain } = readSettings();
    const [obstacle] = await Promise.all([findObstacle(this.models, brain), this.models.prepare(brain)]);
    // The settings may have changed meanwhile, and that change has its own turn.
    if (brain !== readSettings().brain) return;
    // The page keeps what is typed, but for one workspace only. So a folder is asked for once that text has been sent.
    const hasFolder = workspaceRoots().length > 0;
    this.inTheWay = this.waiting || (hasFolder && !this.runs.shown) ? obstacle : undefined;
    this.changed.fire();
    if (!this.waiting) return;
    const { task, typed } = this.waiting;
    if (obstacle) {
      const text = asText(typed && hasFolder ? { ...task, problem: '' } : task);
      return this.saved.keepUnsent(text ? { mode: task.mode, text } : undefined);
    }
    this.waiting = undefined;
    this.runs.start(task, brain);
    if (typed) this.page.post({ type: 'sent' });
    await this.saved.keepUnsent(undefined);
  }
}

const asText = ({ problem, check, trace, notes = [] }: Task): string =>
  [problem, check && `$ ${check.command}`, trace, ...notes.map(({ text }) => text)].filter(Boolean).join('\n');
