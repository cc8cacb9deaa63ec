import type { Live } from './view';

const WRITING_SHOWN = 2000;

/** Keeps what is shown as it happens and never logged. */
export class Progress {
  readonly live: Live = { writing: {} };

  constructor(private readonly changed: () => void) {}

  showWriting(agent: string, text: string | undefined): void {
    const { writing } = this.live;
    if (text === undefined) delete writing[agent];
    else writing[agent] = ((writing[agent] ?? '') + text).slice(-WRITING_SHOWN);
    this.changed();
  }

  showCopying(copying: Live['copying']): void {
    this.live.copying = copying;
    this.changed();
  }
}
