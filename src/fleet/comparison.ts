import { coveringProof } from '../proof/change/standing';
import type { Host } from '../round/host';
import { storeSummary } from '../runs/history';
import type { RunLog } from '../runs/log';
import type { RunView } from '../runs/view';

interface Compared {
  log: RunLog;
  view: RunView;
  isWorking: boolean;
}

/** Finds which proof, if any, is of exactly what is accepted or waiting now, and so which verdict every face shows. */
export class Comparison {
  private latest = Promise.resolve();
  private isQueued = false;
  private isWriting = false;

  constructor(
    private readonly run: Compared,
    private readonly host: Host,
  ) {}

  /** One at a time, and one for all who ask meanwhile. It never rejects. */
  request(): Promise<void> {
    if (this.isQueued) return this.latest;
    this.isQueued = true;
    return (this.latest = this.latest.then(() => {
      this.isQueued = false;
      return this.compare();
    }));
  }

  /** Between a hunk's write and its decision the files match no proof, so nothing is compared until the task ends. */
  async whileWriting<Result>(task: () => Promise<Result>): Promise<Result> {
    this.isWriting = true;
    try {
      return await task();
    } finally {
      this.isWriting = false;
      void this.request();
    }
  }

  private get isSettled(): boolean {
    const { log, view, isWorking } = this.run;
    if (!log.state.proofs.length || this.isWriting) return false;
    return isWorking ? !!log.state.openProposal : !log.isOutdated && !['running', 'interrupted'].includes(view.status);
  }

  private async compare(): Promise<void> {
    if (!this.isSettled) return;
    const { log, view } = this.run;
    const { state } = log;
    const [decisions, proofs] = [state.decisions, state.proofs.length];
    const proof = await this.host
      .openProject()
      .then((project) => coveringProof(log, project))
      .catch(() => undefined);
    // Whatever has happened meanwhile has asked for a comparison of its own.
    const isOvertaken = !this.isSettled || decisions !== state.decisions || proofs !== state.proofs.length;
    if (isOvertaken || proof === state.covering) return;
    log.append('covered', { proof });
    storeSummary(log, view);
  }
}
