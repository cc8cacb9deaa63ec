import * as z from 'zod';
import { untilAborted } from '../abort';
import type { Thread } from '../runs/thread';
import { agreed, type Question, type Answer } from '../schemas/questions';
import type { Host } from './host';
import type { Round, Ending } from './round';

/** Questions to the user. Each is a step, so a resumed run does not ask it again. */
export class User {
  private readonly fileQuestions = new Map<string, Promise<unknown>>();

  constructor(
    private readonly host: Host,
    private readonly round: Round,
  ) {}

  async ask(thread: Thread, question: Question): Promise<Answer> {
    const { answer } = await thread.step('answered', async ({ log, name, signal }) => {
      const id = `${name}@${log.events.length}`;
      log.append('asked', { id, question });
      try {
        const { choice, text } = await untilAborted(this.host.ask(question, id, signal), signal);
        // A command must run as it was typed. The log masks what it stores of it.
        if (!text || question.kind === 'command') return { id, answer: { choice, text } };
        this.host.projectSecrets.refresh();
        return { id, answer: { choice, text: this.host.projectSecrets.mask(text) } };
      } catch (error) {
        log.append('answered', { id });
        throw error;
      }
    });
    return answer!;
  }

  async agrees(thread: Thread, question: Question): Promise<boolean> {
    return agreed(await this.ask(thread, question));
  }

  /** A question about a running command. Once it is withdrawn, the answer is no. */
  agreesUntil(withdrawn: AbortSignal, thread: Thread, question: Question): Promise<boolean> {
    const asking = thread.branch(question.kind, AbortSignal.any([withdrawn, thread.signal]));
    return this.agrees(asking, question).catch(() => false);
  }

  /** A no ends the round. */
  async mustAgree(thread: Thread, question: Question, otherwise: Ending): Promise<Answer> {
    const answer = await this.ask(thread, question);
    if (!agreed(answer)) throw this.round.stop(otherwise);
    return answer;
  }

  /** Asks once in a run whether models may read a settings file that git ignores. */
  async askToRead(thread: Thread, path: string): Promise<void> {
    if (thread.state.answersTo('settingsFile').some(({ question }) => question.path === path)) return;
    if (!this.fileQuestions.has(path))
      this.fileQuestions.set(path, this.ask(this.round.thread.branch(`file-${path}`), { kind: 'settingsFile', path }));
    await untilAborted(this.fileQuestions.get(path)!, thread.signal);
  }

  /** Whether the user has agreed that the brain may do without a crew (R2). */
  get letsGoAlone(): boolean {
    const answers = this.round.thread.state.answersTo('alone');
    return this.host.permissions().alone || answers.some(({ answer }) => agreed(answer));
  }

  /** The user is asked once, and the answer can be remembered. */
  askToGoAlone(thread: Thread, why: string): Promise<boolean> {
    return thread.remember('alone', z.boolean(), async (inner) => {
      if (this.letsGoAlone) return true;
      const answer = await this.ask(inner, { kind: 'alone', why });
      if (answer.choice === 'always') this.host.savePermissions({ ...this.host.permissions(), alone: true });
      return agreed(answer);
    });
  }
}
