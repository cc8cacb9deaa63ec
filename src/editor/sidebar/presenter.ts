import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Run } from '../../fleet/run';
import { providerNameOf } from '../../models/catalogue';
import { summarise, type RunSummary } from '../../runs/history';
import type { RunView } from '../../runs/view';
import type { ModelInfo } from '../../schemas/model';
import type { Models, UsableModel } from '../models/models';
import { groupOf } from '../models/services';
import type { SidebarState } from '../protocol';
import type { InlineReview } from '../review';
import { isElsewhere, type Runs } from '../runs/runs';
import type { VerdictWatch } from '../runs/verdict-watch';
import { readSettings } from '../settings';
import { throttle } from '../throttle';
import type { Launcher } from './launcher';
import type { Page } from './page';

const UNPROVEN: RunView['status'][] = ['checksPass', 'checksFail', 'unchecked', 'answered', 'failed'];

/** Keeps the page showing the truth. Streaming text goes on its own, so that it does not send the whole run again. */
export class Presenter implements vscode.Disposable {
  /** A model that could take over the shown run. */
  strongerBrain?: ModelInfo;

  /** Set while it is shown. Listing reads the disk, so it is not done for each event of a run. */
  private history?: RunSummary[];
  private brains: UsableModel[] = [];
  private listing?: Promise<UsableModel[]>;
  private isStale = true;
  private eventsDrawn = 0;
  private readonly drawSoon = throttle(() => this.draw());
  private readonly watches: vscode.Disposable[];

  constructor(
    private readonly page: Page,
    private readonly runs: Runs,
    private readonly models: Models,
    private readonly launcher: Launcher,
    private readonly review: InlineReview,
    private readonly verdicts: VerdictWatch,
  ) {
    const refresh = (): void => this.refresh();
    this.watches = [
      runs.onDidChange((run) => run === runs.shown && this.drawSoon()),
      runs.onDidChange((run) => this.updateRow(run)),
      runs.onDidShow(({ isRereading }) => isRereading || this.showHistory(false)),
      runs.onDidShow(() => this.findStrongerBrain()),
      runs.onDidEnd(() => this.findStrongerBrain()),
      runs.onDidEnd(() => this.showHistory(this.isShowingHistory)),
      models.onDidChange(() => this.listBrains()),
      page.onDidChangeVisibility(() => this.listBrains()),
      launcher.onDidChange(refresh),
      review.onDidChange(refresh),
    ];
  }

  get isShowingHistory(): boolean {
    return !!this.history;
  }

  showHistory(isShown: boolean): void {
    this.history = isShown ? this.runs.list() : undefined;
    this.verdicts.list(this.history ?? []);
    this.refresh();
  }

  private updateRow({ view }: Run): void {
    const row = this.history?.find(({ id }) => id === view.id);
    if (!row || isDeepStrictEqual(row, summarise(view))) return;
    Object.assign(row, summarise(view));
    this.refresh();
  }

  private refresh(): void {
    this.isStale = true;
    this.drawSoon();
  }

  /** For a page that has just loaded, and has nothing to show. */
  drawNow(): void {
    this.isStale = true;
    this.draw();
  }

  dispose(): void {
    vscode.Disposable.from(...this.watches).dispose();
  }

  private draw(): void {
    if (!this.page.isWatching) return;
    const run = this.runs.shown;
    const events = run?.log.events.length ?? 0;
    if (this.isStale || events !== this.eventsDrawn) this.page.post({ type: 'state', state: this.state(run) });
    this.page.post({ type: 'live', live: run?.live ?? { writing: {} } });
    this.isStale = false;
    this.eventsDrawn = events;
  }

  private state(run: Run | undefined): SidebarState {
    const { brain } = readSettings();
    const { obstacle } = this.launcher;
    const current = { id: brain, label: this.models.catalogue.describe(brain).label };
    return {
      run: run && this.review.placed(run.view),
      isElsewhere: run && isElsewhere(run),
      history: this.history,
      conflicts: this.review.conflicts,
      hasApplied: this.review.hasApplied,
      strongerBrain: run && UNPROVEN.includes(run.view.status) ? this.strongerBrain?.label : undefined,
      brain,
      brains: this.brains.some(({ id }) => id === brain)
        ? this.brains
        : [{ ...current, group: groupOf(providerNameOf(brain)) }, ...this.brains],
      obstacle: obstacle && { text: obstacle.text, button: obstacle.fix.title, waiting: this.launcher.summary },
      banner: process.env.FLEET_BANNER || undefined,
    };
  }

  private async listBrains(): Promise<void> {
    this.refresh();
    if (!this.page.isVisible) return;
    const listing = (this.listing = this.models.usable());
    const brains = await listing;
    // A slow provider can make an older list arrive after a newer one.
    if (listing === this.listing) this.brains = brains;
    this.refresh();
  }

  private async findStrongerBrain(): Promise<void> {
    const run = this.runs.shown;
    this.strongerBrain = undefined;
    this.refresh();
    // A verdict that has lapsed may come back.
    if (!run || ![...UNPROVEN, 'outdated'].includes(run.view.status)) return;
    const model = await this.models.catalogue.strongerThan(run.view.agents[0]!.model);
    if (run === this.runs.shown) this.strongerBrain = model;
    this.refresh();
  }
}
