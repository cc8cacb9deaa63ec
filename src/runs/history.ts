import { t } from '@vscode/l10n';
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spendOf, type Spend } from '../models/ledger';
import type { Root } from '../project/roots';
import { Refusal } from '../refusal';
import { isHeldElsewhere, refuseIfHeld, withoutFailing } from './holder';
import { digest, RunLog } from './log';
import { firstView, reduce, settle, showVerdict } from './reducer';
import type { RunView } from './view';

export interface RunSummary extends Pick<RunView, 'id' | 'startedAt' | 'mode' | 'title' | 'status'> {
  spend: Spend;
  /** Hunks that wait for the user. */
  pending: number;
  isAsking?: boolean;
}

/** The stored runs of one workspace, a folder each. */
export class History {
  private readonly folder: string;

  constructor(home: string, roots: Root[]) {
    this.folder = join(home, 'runs', digest(roots.map((root) => root.folder).join('\n')));
  }

  /** A log for a new run. Ids sort by time. */
  create(): RunLog {
    const time = new Date().toISOString().replace(/\D/g, '');
    return new RunLog(join(this.folder, `${time}-${randomBytes(3).toString('hex')}`));
  }

  open(id: string): RunLog {
    if (!existsSync(this.folderOf(id))) throw new Refusal(t('This run has been deleted.'));
    return RunLog.open(this.folderOf(id));
  }

  /** Newest first. */
  ids(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder).sort().reverse() : [];
    return names.filter((name) => existsSync(join(this.folder, name, 'events.jsonl')));
  }

  list(): RunSummary[] {
    return this.ids().flatMap((id) => this.summary(id) ?? []);
  }

  delete(id: string): void {
    refuseIfHeld(this.folderOf(id));
    rmSync(this.folderOf(id), { recursive: true, force: true });
  }

  /** A run that was killed has no summary, so its log is read. One that cannot be read is listed by its error. */
  private summary(id: string): RunSummary | undefined {
    const folder = join(this.folder, id);
    try {
      return JSON.parse(readFileSync(join(folder, 'summary.json'), 'utf8')) as RunSummary;
    } catch {
      try {
        const log = RunLog.open(folder);
        const view = firstView(log);
        for (const event of log.events) reduce(view, event);
        showVerdict(view, log.state.proof);
        markIfInterrupted(view, folder);
        return summarise(view);
      } catch (error) {
        if (!(error instanceof Refusal)) return undefined;
        return {
          id,
          startedAt: 0,
          mode: 'fix',
          title: error.message,
          status: 'failed',
          spend: spendOf([]),
          pending: 0,
        };
      }
    }
  }

  private folderOf(id: string): string {
    if (!/^[\w-]+$/.test(id)) throw new Refusal(t('This run has been deleted.'));
    return join(this.folder, id);
  }
}

/** A log that stops in mid-round, with no process at work on it. */
export function markIfInterrupted(view: RunView, folder: string): void {
  if (view.status !== 'running' || isHeldElsewhere(folder)) return;
  settle(view);
  view.status = 'interrupted';
}

export function summarise({ id, startedAt, mode, title, status, agents, proposal, questions }: RunView): RunSummary {
  const pending = (proposal?.files ?? [])
    .flatMap((file) => file.hunks)
    .filter((hunk) => hunk.state === 'pending').length;
  return { id, startedAt, mode, title, status, pending, isAsking: questions.length > 0, spend: spendOf(agents) };
}

/** A summary spares the list from reading the log. It exists only while no round is under way. */
export function storeSummary({ folder, isAbandoned }: RunLog, view: RunView): void {
  if (isAbandoned) return;
  const file = join(folder, 'summary.json');
  withoutFailing(() =>
    view.status === 'running' || view.status === 'interrupted'
      ? rmSync(file, { force: true })
      : writeFileSync(file, JSON.stringify(summarise(view)), { mode: 0o600 }),
  );
}
