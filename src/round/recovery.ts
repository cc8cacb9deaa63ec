import pLimit from 'p-limit';
import { t } from '@vscode/l10n';
import { untilAborted } from '../abort';
import { providerNameOf } from '../models/catalogue';
import type { ModelError } from '../models/model';
import type { Agent, RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import type { ModelInfo } from '../schemas/model';
import { agreed, type Answer } from '../schemas/questions';
import { describeMissing, isTier } from '../wording/labels';
import type { Host } from './host';
import type { Round } from './round';
import type { User } from './user';

/** What to do, with the user's word, about a model that is missing or a request that keeps failing. */
export class Recovery {
  private readonly retries = new Map<string, Promise<boolean>>();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly user: User,
    private readonly round: Round,
    private readonly host: Pick<Host, 'models' | 'unattended'>,
  ) {}

  async recover(thread: Thread, agent: Agent, error: ModelError): Promise<boolean> {
    const { role, model } = agent;
    if (error.kind === 'contextFull') return false;
    if (error.kind === 'missingModel' && model.id !== thread.state.brain.id) {
      await thread.record('modelChanged', { agent: agent.agent, model: await this.substitute(thread, model.label) });
      return true;
    }
    // Workers that fail alike share one question, and going on without them holds for those still to come.
    const fault = JSON.stringify([role === 'brain', providerNameOf(model.id), error.message]);
    if (!this.retries.has(fault)) {
      const retry = this.askToRetry(thread, agent, error).then((agrees) => {
        if (agrees) this.retries.delete(fault);
        return agrees;
      });
      this.retries.set(fault, retry);
    }
    return untilAborted(this.retries.get(fault)!, thread.signal);
  }

  /** A model in place of a missing one, or for a tier that has none. It may be dearer, so the user decides. */
  substitute(thread: Thread, missing: string): Promise<ModelInfo> {
    return this.oneAtATime(async () => {
      thread.signal.throwIfAborted();
      const { state } = thread;
      const question = { kind: 'substitute', missing, model: state.brain } as const;
      const ending = { outcome: 'failed', cause: describeMissing(missing) } as const;
      return (
        this.earlierSubstitute(state, missing) ??
        this.modelIn(await this.user.mustAgree(thread, question, ending), state)
      );
    });
  }

  /** Giving up ends the round, so that nothing more is paid for. */
  private async askToRetry(thread: Thread, { role, model }: Agent, error: ModelError): Promise<boolean> {
    const cause = [error.message, describeWait(error)].filter(Boolean).join(' ');
    const isForWorkers = role !== 'brain';
    const question = { kind: 'retry', cause, failure: error.kind, model: model.id, isForWorkers } as const;
    // A shared question outlasts the worker that raised it.
    const answer = await this.user.ask(thread.branch('retry', this.round.thread.signal), question);
    if (agreed(answer)) return true;
    // With nobody there, nobody has given up, and the other workers' findings are still wanted.
    if (isForWorkers && (answer.choice === 'skip' || this.host.unattended)) return false;
    throw this.round.stop({ outcome: 'failed', cause });
  }

  /** One answer serves every tier that has no model, until that model turns out to be missing too. */
  private earlierSubstitute(state: RunState, missing: string): ModelInfo | undefined {
    const answers = state.answersTo('substitute');
    const gone = [missing, ...answers.map(({ question }) => question.missing)];
    const last = answers.findLast(
      ({ question, answer }) =>
        agreed(answer) && (question.missing === missing || [question.missing, missing].every(isTier)),
    );
    const model = last && this.modelIn(last.answer, state);
    return model === state.brain || (model && !gone.includes(model.label)) ? model : undefined;
  }

  private modelIn({ text }: Answer, { brain }: RunState): ModelInfo {
    return text ? this.host.models.describe(text) : brain;
  }
}

function describeWait({ retryAfterSeconds = 0 }: ModelError): string | undefined {
  const minutes = Math.ceil(retryAfterSeconds / 60);
  return minutes > 1 ? t('The provider asks you to wait {0} minutes.', minutes) : undefined;
}
