import pLimit from 'p-limit';
import { untilAborted } from '../abort';
import { isAllowed, ruleFor } from '../runners/permission';
import type { Thread } from '../runs/thread';
import { agreed, type Answer, type Question } from '../schemas/questions';
import type { Round } from './round';

export type CommandRequest = Omit<Extract<Question, { kind: 'command' }>, 'kind'>;

/** The user's leave to run commands (R1). Nobody is asked the same thing twice. */
export class Leave {
  private readonly oneAtATime = pLimit(1);
  /** A no lasts until the user next speaks. */
  private readonly refused = new Set<string>();

  constructor(private readonly round: Round) {}

  /** The command as the user allows it, which may be an edited one, or undefined. */
  for(thread: Thread, request: CommandRequest): Promise<string | undefined> {
    return thread.remember((inner) =>
      untilAborted(
        this.oneAtATime(() => this.decide(inner, request)),
        inner.signal,
      ),
    );
  }

  private async decide(thread: Thread, request: CommandRequest): Promise<string | undefined> {
    const { round } = this;
    const { command } = request;
    if (isAllowed(command, round.host.permissions().commands)) return command;
    const granted = this.grantedEarlier(request);
    if (granted || this.refused.has(command)) return granted;

    const answer = await round.ask(thread, { kind: 'command', ...request });
    if (!agreed(answer)) return void this.refused.add(command);
    const allowed = asEdited(command, answer);
    const permissions = round.host.permissions();
    if (answer.choice === 'always')
      round.host.savePermissions({ ...permissions, commands: [...permissions.commands, ruleFor(allowed)] });
    return allowed;
  }

  /** A yes covers the rest of the run, but one to an experiment covers only the script that the user saw. */
  private grantedEarlier({ command, cwd, experiment }: CommandRequest): string | undefined {
    return this.round
      .answersTo('command')
      .filter(({ question, answer }) => agreed(answer) && question.cwd === cwd && question.purpose !== 'interrupted')
      .filter(({ question }) => !question.experiment || question.experiment === experiment)
      .map(({ question, answer }) => ({ asked: question.command, allowed: asEdited(question.command, answer) }))
      .findLast(({ asked, allowed }) => command === asked || command === allowed)?.allowed;
  }
}

const asEdited = (command: string, { text }: Answer): string => text?.trim() || command;
