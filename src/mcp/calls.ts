import { randomUUID } from 'node:crypto';
import {
  inputRequired,
  inputResponse,
  type CallToolResult,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Asked } from '../caller/called-run';
import { Session } from '../caller/session';
import { onlyLooks } from '../caller/tools';
import type { Result } from '../caller/turn';
import { activityOf } from '../caller/words';
import { messageOf, Refusal } from '../refusal';
import { agreed, type Answer } from '../schemas/questions';
import { printable } from '../text';
import { wordQuestion, type WordedQuestion } from '../wording/questions';
import { answerIn, formFor } from './forms';
import type { Workspace } from './workspace';

/** The official client, and many built on it, give up on a call after a minute. */
const PATIENCE_MS = 50_000;
const PROGRESS_MS = 2000;
const FORM = 'fleet';
const NOT_APPROVED = 'The user has not approved, so nothing was written. Do not make the change yourself.';

type Input = Record<string, unknown>;
type FormState = 'shown' | 'answered';
type Request = ServerContext['mcpReq'];
type Response = CallToolResult | InputRequiredResult;

/** A call that has gone back to the client with a form, and that the client makes again with the user's answer. */
interface Paused {
  question: WordedQuestion;
  goOn(answer: Answer, request: Request): Promise<Response>;
}

/** Carries tool calls to the session, and its questions to the user. */
export class Calls {
  readonly session: Session;
  callerName = '';
  private readonly paused = new Map<string, Paused>();
  private readonly forms = new WeakMap<Asked, FormState>();
  private ticks = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly patienceMs = PATIENCE_MS,
  ) {
    this.session = new Session(workspace);
  }

  async handle(name: string, input: Input, request: Request): Promise<Response> {
    const ticket = request.requestState<string>() ?? '';
    const paused = this.paused.get(ticket);
    this.paused.delete(ticket);
    const stopReporting = this.reportProgress(request);
    try {
      if (paused)
        return await paused.goOn(answerIn(inputResponse(request.inputResponses, FORM), paused.question), request);
      if (name === 'apply') return await this.apply();
      // A call was made before its form, and is not made twice.
      return await this.call(ticket ? 'wait' : name, input, request, Date.now() + this.patienceMs);
    } catch (error) {
      request.signal.throwIfAborted();
      return asResponse({ text: messageOf(error), failed: true });
    } finally {
      stopReporting();
    }
  }

  private async call(name: string, input: Input, request: Request, deadline: number, made = name): Promise<Response> {
    const { workspace, session, forms, callerName } = this;
    const takes = (asked: Asked): boolean => workspace.canAsk && isDue(asked, forms.get(asked), made);
    const outcome = await session.call(name, input, { signal: request.signal, deadline, takes, callerName });
    if ('text' in outcome) return asResponse(outcome);

    forms.set(outcome, 'shown');
    return this.pause(wordQuestion(outcome.question), (answer, again) => {
      forms.set(outcome, 'answered');
      workspace.answer(outcome, answer);
      // A client that is still there after the deadline has a longer limit.
      return this.call('wait', input, again, deadline > Date.now() ? deadline : Date.now() + this.patienceMs, made);
    });
  }

  private async apply(): Promise<Response> {
    const { workspace, session } = this;
    if (!session.run || session.run.isWorking) throw new Refusal('There is nothing to apply until a run has ended.');
    if (!workspace.canAsk) throw new Refusal(`Nothing was written. ${workspace.howToApprove}`);
    const approval = await workspace.approval(session.run.view.id);
    return this.pause(approval.question, async (answer) =>
      asResponse({ text: agreed(answer) ? await approval.write() : NOT_APPROVED }),
    );
  }

  private pause(question: WordedQuestion, goOn: Paused['goOn']): InputRequiredResult {
    const ticket = randomUUID();
    this.paused.set(ticket, { question, goOn });
    const form = inputRequired.elicit(formFor(question, this.session.run!.view.id));
    return inputRequired({ inputRequests: { [FORM]: form }, requestState: ticket });
  }

  /** Returns how to stop. */
  private reportProgress({ _meta, notify }: Request): () => void {
    const progressToken = _meta?.progressToken;
    const timer = setInterval(
      () => {
        const view = this.session.run?.view;
        if (progressToken === undefined || !view) return;
        const params = { progressToken, progress: ++this.ticks, message: printable(activityOf(view)) };
        notify({ method: 'notifications/progress', params }).catch(() => undefined);
      },
      Math.min(PROGRESS_MS, this.patienceMs / 4),
    );
    return () => clearInterval(timer);
  }
}

/** Whether a call of this tool should carry the question to the user. */
function isDue({ question }: Asked, form: FormState | undefined, tool: string): boolean {
  // A client that gave up on a call has dropped its form.
  if (tool === 'wait') return form !== 'answered';
  // Reads come several at once, and none needs a command.
  return !form && !(onlyLooks(tool) && question.kind === 'command');
}

const asResponse = ({ text, failed }: Result): CallToolResult => ({
  content: [{ type: 'text', text }],
  isError: failed,
});
