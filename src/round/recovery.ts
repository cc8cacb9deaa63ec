import pLimit from 'p-limit';
import { t } from '@vscode/l10n';
import { untilAborted } from '../abort';
import type { ModelError } from '../models/model';
import type { Agent } from '../runs/state';
import type { Thread } from '../runs/thread';
import type { ModelInfo } from '../schemas/model';
import { agreed } from '../schemas/questions';
import type { User } from './user';

/** What to do, with the user's word, about a model that is missing or a request that keeps failing. */
export class Recovery {
  private readonly retries = new Map<string, Promise<boolean>>();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly user: User,
    /** The round's own. A shared question outlasts the worker that raised it. */
    private readonly signal: AbortSignal,
  ) {}

  async recover(thread: Thread, { agent, role, model }: Agent, error: ModelError): Promise<boolean> {
    if (error.kind === 'contextFull') return false;
    if (error.kind === 'missingModel' && model.id !== thread.state.brain.id) {
      await thread.record('modelChanged', { agent, model: await this.substitute(thread, model.label) });
      return true;
    }
    const cause = error.message;
    // Workers that fail alike share one question, and a no holds for those still to come.
    if (role === 'brain' || !this.retries.has(cause)) {
      const question = { kind: 'retry', cause, failure: error.kind, model: model.id } as const;
      const retry = this.user.agrees(thread.branch('retry', this.signal), question).then((agrees) => {
        if (agrees) this.retries.delete(cause);
        return agrees;
      });
      this.retries.set(cause, retry);
    }
    return untilAborted(this.retries.get(cause)!, thread.signal);
  }

  /** The brain's own model in place of a missing one. It may be dearer, so the user decides, once for the run. */
  substitute(thread: Thread, missing: string): Promise<ModelInfo> {
    return this.oneAtATime(async () => {
      thread.signal.throwIfAborted();
      const { state } = thread;
      const cause = t('No model is available for this worker: {0}.', missing);
      if (!state.answersTo('substitute').some(({ question, answer }) => question.missing === missing && agreed(answer)))
        await this.user.mustAgree(
          thread,
          { kind: 'substitute', missing, model: state.brain },
          { outcome: 'failed', cause },
        );
      return state.brain;
    });
  }
}
