import { t } from '@vscode/l10n';
import { untilAborted } from '../abort';
import { modelOf } from '../agent/request';
import type { Reservation, Surroundings } from '../agent/surroundings';
import type { Catalogue } from '../models/catalogue';
import type { ModelError, ModelRequest } from '../models/model';
import { maskSecrets } from '../project/secrets';
import type { RunLog } from '../runs/log';
import { Thread } from '../runs/thread';
import { BRAIN, type Live, type RunView } from '../runs/view';
import type { EventOf } from '../schemas/events';
import type { ModelInfo } from '../schemas/model';
import { agreed, type Answer, type Question } from '../schemas/questions';
import type { Task } from '../schemas/task';
import { Budget } from './budget';
import { EarlyEnding, type Ending } from './ending';
import type { Host } from './host';

/** A command this slow, run a few times, outlasts the provider's usual five minutes of cache. */
const SLOW_COMMAND_SECONDS = 100;
const WRITING_SHOWN = 2000;

interface RunParts {
  log: RunLog;
  view: RunView;
  live: Live;
  given: Task;
  host: Host;
  changed(): void;
}

/** What the user has typed that the brain has not heard yet. */
export function unheard(log: RunLog): EventOf<'userSaid'>[] {
  return log.all('userSaid').slice(log.all('told').findLast(({ heard }) => heard)?.heard ?? 0);
}

/** One stretch of work, from the user's word to an outcome: its link to the user, its budget and how it is stopped. */
export class Round implements Surroundings {
  readonly log: RunLog;
  readonly view: RunView;
  /** As it is stored: with no colour codes or secrets, and only the ends of a huge text. */
  readonly task: Task;
  /** The task as the user gave it, for the evidence to search whole. */
  readonly given: Task;
  readonly host: Host;
  readonly thread: Thread;
  readonly budget = new Budget(this);
  readonly notBefore = new Map<string, number>();

  private readonly whole = new AbortController();
  private readonly recoveries = new Map<string, Promise<boolean>>();
  private readonly parts = new Map<string, AbortController>();

  constructor(private readonly run: RunParts) {
    ({ log: this.log, view: this.view, given: this.given, host: this.host } = run);
    this.task = this.log.all('started')[0]!.task;
    this.thread = new Thread(this.log, String(this.log.all('roundStarted').length), this.whole.signal);
  }

  get brain(): ModelInfo {
    return this.view.agents[0]!.model;
  }

  get models(): Catalogue {
    return this.host.models;
  }

  get cache(): ModelRequest['cache'] {
    return this.log.all('commandEnded').some(({ result }) => result.seconds > SLOW_COMMAND_SECONDS) ? 'long' : 'short';
  }

  stop(ending: Ending = { outcome: 'stopped' }): EarlyEnding {
    const reason = new EarlyEnding(ending);
    this.whole.abort(reason);
    return reason;
  }

  /** The signal of a part that the user can stop by itself: a worker, or the whole suite. */
  partSignal(name: string): AbortSignal {
    const controller = this.part(name);
    // A stop counts once: a worker can be put to work again.
    if (controller.signal.aborted) this.parts.delete(name);
    else controller.signal.addEventListener('abort', () => this.parts.delete(name));
    return AbortSignal.any([this.whole.signal, controller.signal]);
  }

  /** Also stops a part that is still waiting to start. */
  stopPart(name: string): void {
    this.part(name).abort();
  }

  async ask(thread: Thread, question: Question): Promise<Answer> {
    const { answer } = await thread.step('answered', async ({ name, signal }) => {
      const id = `${name}@${this.log.events.length}`;
      this.log.append('asked', { id, question });
      try {
        const { choice, text } = await untilAborted(this.host.ask(question, id, signal), signal);
        return { id, answer: { choice, text: text && this.mask(text) } };
      } catch (error) {
        this.log.append('answered', { id });
        throw error;
      }
    });
    return answer!;
  }

  /** What the user has answered in this run to questions of one kind, oldest first. */
  answersTo<Kind extends Question['kind']>(
    kind: Kind,
  ): { question: Extract<Question, { kind: Kind }>; answer: Answer }[] {
    return this.log.all('asked').flatMap(({ id, question }) => {
      const answer = question.kind === kind && this.log.all('answered').find((event) => event.id === id)?.answer;
      return answer ? [{ question: question as Extract<Question, { kind: Kind }>, answer }] : [];
    });
  }

  mask(text: string): string {
    return maskSecrets(text, this.host.secrets());
  }

  deliverMail(agent: string): void {
    const mail = agent === BRAIN ? unheard(this.log) : [];
    if (!mail.length) return;
    const text = this.mask(mail.map((message) => `The user says: ${message.text}`).join('\n\n'));
    const images = mail.flatMap((message) => message.images ?? []);
    this.log.append('told', { agent, text, images, heard: this.log.all('userSaid').length });
  }

  async reserve(thread: Thread, model: ModelInfo, inputTokens: number, outputTokens: number): Promise<Reservation> {
    // Nothing is bought while the run could not keep it.
    while (this.log.unsavedBecause) {
      const cause = t('Fleet cannot store this run: {0}', this.log.unsavedBecause);
      if (!agreed(await this.ask(thread, { kind: 'retry', cause, failure: 'other' })))
        throw this.stop({ outcome: 'failed', cause });
    }
    return this.budget.reserve(thread, model, inputTokens, outputTokens);
  }

  async recover(thread: Thread, agent: string, error: ModelError): Promise<boolean> {
    if (error.kind === 'contextFull') return false;
    const model = modelOf(this.log, agent);
    if (error.kind === 'missingModel' && model.id !== this.brain.id) {
      await thread.record('modelChanged', { agent, model: await this.substitute(thread, model.label) });
      return true;
    }
    const cause = error.message;
    // Workers that fail alike share one question, and a no holds for those still to come.
    const shared = agent !== BRAIN && this.recoveries.get(cause);
    if (shared) return untilAborted(shared, thread.signal);
    const question = { kind: 'retry', cause, failure: error.kind, model: model.id } as const;
    const recovery = this.ask(thread.branch('retry', this.thread.signal), question).then((answer) => {
      if (agreed(answer)) this.recoveries.delete(cause);
      return agreed(answer);
    });
    this.recoveries.set(cause, recovery);
    return untilAborted(recovery, thread.signal);
  }

  /** The brain's own model in place of a missing one. It may be dearer, so the user decides, once for the run. */
  substitute(thread: Thread, missing: string): Promise<ModelInfo> {
    return this.budget.inTurn(thread, async () => {
      const earlier = this.answersTo('substitute').some(
        ({ question, answer }) => question.missing === missing && agreed(answer),
      );
      if (earlier || agreed(await this.ask(thread, { kind: 'substitute', missing, model: this.brain })))
        return this.brain;
      throw this.stop({ outcome: 'failed', cause: t('No model is available for this worker: {0}.', missing) });
    });
  }

  showWriting(agent: string, text: string | undefined): void {
    const { writing } = this.run.live;
    if (text === undefined) delete writing[agent];
    else writing[agent] = ((writing[agent] ?? '') + text).slice(-WRITING_SHOWN);
    this.run.changed();
  }

  showCopying(copying: Live['copying']): void {
    this.run.live.copying = copying;
    this.run.changed();
  }

  private part(name: string): AbortController {
    if (!this.parts.has(name)) this.parts.set(name, new AbortController());
    return this.parts.get(name)!;
  }
}
