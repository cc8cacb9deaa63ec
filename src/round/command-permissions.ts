import pLimit from 'p-limit';
import * as z from 'zod';
import { untilAborted } from '../abort';
import { isAllowed, ruleFor } from '../runners/permission';
import type { RunState } from '../runs/state';
import type { Thread } from '../runs/thread';
import { agreed, type Answer, type Question } from '../schemas/questions';
import type { Host } from './host';
import type { User } from './user';

export type CommandRequest = Omit<Extract<Question, { kind: 'command' }>, 'kind'>;

/** Which commands the user allows (R1). Nobody is asked the same thing twice. */
export class CommandPermissions {
  private readonly oneAtATime = pLimit(1);
  /** A no lasts until the user next speaks. */
  private readonly refused = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly user: User,
  ) {}

  /** The command as the user allows it, which may be an edited one, or undefined. */
  permit(thread: Thread, request: CommandRequest): Promise<string | undefined> {
    return thread.remember('permit', z.string().optional(), (inner) =>
      untilAborted(
        this.oneAtATime(() => this.decide(inner, request)),
        inner.signal,
      ),
    );
  }

  isAllowed(state: RunState, command: string): boolean {
    const granted = state
      .answersTo('command')
      .some(({ question, answer }) => agreed(answer) && asEdited(question.command, answer) === command);
    return granted || isAllowed(command, this.host.permissions().commands);
  }

  private async decide(thread: Thread, request: CommandRequest): Promise<string | undefined> {
    const { command } = request;
    if (isAllowed(command, this.host.permissions().commands)) return command;
    const granted = this.grantedEarlier(thread.state, request);
    if (granted || this.refused.has(command)) return granted;

    const isSandboxed = await this.host.copy.hasSandbox();
    const answer = await this.user.ask(thread, { kind: 'command', ...request, isSandboxed });
    if (!agreed(answer)) return void this.refused.add(command);
    const allowed = asEdited(command, answer);
    const permissions = this.host.permissions();
    if (answer.choice === 'always')
      this.host.savePermissions({ ...permissions, commands: [...permissions.commands, ruleFor(allowed)] });
    return allowed;
  }

  /** A yes covers the rest of the run, but one to an experiment covers only the script that the user saw. */
  private grantedEarlier(state: RunState, { command, cwd, experiment }: CommandRequest): string | undefined {
    return state
      .answersTo('command')
      .filter(({ question, answer }) => agreed(answer) && question.cwd === cwd && question.purpose !== 'interrupted')
      .filter(({ question }) => !question.experiment || question.experiment === experiment)
      .map(({ question, answer }) => ({ asked: question.command, allowed: asEdited(question.command, answer) }))
      .findLast(({ asked, allowed }) => command === asked || command === allowed)?.allowed;
  }
}

const asEdited = (command: string, { text }: Answer): string => text?.trim() || command;
