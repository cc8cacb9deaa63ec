import { t } from '@vscode/l10n';
import * as z from 'zod';
import { errorCode, messageOf, Refusal } from '../refusal';
import { digest } from '../runs/log';
import type { Thread } from '../runs/thread';
import type { Fields, Prompt } from '../schemas/events';
import type { Call } from '../schemas/model';
import { request, type RequestOptions, type AgentRuntime } from './request';
import type { Tool } from './tool';

const FIRST_OUTPUT_TOKENS = 16_000;
const MAX_CUT_OFFS = 2;
/** How many calls in a row may only repeat earlier ones, and how many replies in a row may achieve nothing. */
const MAX_REPEATS = 3;
const MAX_FAILED_REPLIES = 5;

const CUT_OFF = 'Your reply reached the output limit, so nothing in it was done. Send it in smaller pieces.';

/** An agent's turn that ended in words alone. */
export const saidSchema = z.object({ kind: z.literal('said'), text: z.string() });
export type Said = z.infer<typeof saidSchema>;

/** An agent that is getting nowhere. */
export class Stuck extends Error {}

export interface Turn<Delivery> extends Omit<RequestOptions, 'outputTokens'> {
  agent: string;
  prompt: Prompt;
  /** What it may use in this turn. The definitions that it sees never change. */
  tools: Tool<Delivery>[];
}

/** The one loop that the brain and every worker run: tell the agent something, and go on until it delivers or answers. */
export async function converse<Delivery>(
  runtime: AgentRuntime,
  parent: Thread,
  turn: Turn<Delivery>,
): Promise<Delivery | Said> {
  const { agent, prompt, tools, ...options } = turn;
  const thread = parent.branch(`turn-${agent}`);
  const tell = ({ text, shared, ...rest }: Prompt): Promise<unknown> =>
    thread.step('told', () => ({ ...rest, agent, text: runtime.mask(text), shared: shared && runtime.mask(shared) }));
  const taken = new Set<string>();
  let repeats = 0;
  let cutOffs = 0;
  let failedReplies = 0;

  await tell(prompt);
  while (failedReplies < MAX_FAILED_REPLIES) {
    const outputTokens = FIRST_OUTPUT_TOKENS * 2 ** cutOffs;
    const reply = await thread.step('replied', (inner) => request(runtime, inner, agent, { ...options, outputTokens }));
    if (reply.cutOff && ++cutOffs > MAX_CUT_OFFS) throw new Stuck(t('The model kept reaching its output limit.'));

    const calls = reply.blocks.filter((block) => block.type === 'call');
    const text = reply.blocks
      .map((block) => (block.type === 'text' ? block.text : ''))
      .join('\n')
      .trim();
    if (!calls.length && text && !reply.cutOff) return { kind: 'said', text };
    if (!calls.length) await tell({ text: reply.cutOff ? CUT_OFF : 'Your reply was empty. Go on.' });

    const results: Fields<'called'>[] = [];
    let delivery: Delivery | undefined;
    for (const call of calls) {
      const tool = tools.find(({ name }) => name === call.name);
      const result = await thread.step('called', async (inner) => {
        const obstacle = reply.cutOff ? CUT_OFF : obstacleAfter(results, tool);
        const outcome = obstacle ? { text: obstacle, failed: true } : await execute(call, tools, agent, inner);
        return { ...outcome, agent, callId: call.id, text: runtime.mask(outcome.text) };
      });
      if (result.delivered) delivery = tool!.delivery.parse(result.delivered);
      results.push(result);
      const signature = digest(JSON.stringify([call.name, call.input, result.text]));
      repeats = taken.has(signature) ? repeats + 1 : 0;
      taken.add(signature);
      if (repeats === MAX_REPEATS) throw new Stuck(t('The model kept repeating its steps, and was stopped.'));
    }
    if (delivery) return delivery;
    failedReplies = results.every((result) => result.failed) ? failedReplies + 1 : 0;
  }
  throw new Stuck(t('The model’s steps kept failing, and it was stopped.'));
}

function obstacleAfter(earlier: Fields<'called'>[], tool?: Tool<unknown>): string | undefined {
  if (earlier.some((result) => result.delivered)) return 'Not done: your turn had already ended.';
  return !tool?.onlyLooks && earlier.some((result) => result.failed)
    ? 'Not done, because an earlier call failed.'
    : undefined;
}

async function execute<Delivery>(
  call: Call,
  tools: Tool<Delivery>[],
  agent: string,
  thread: Thread,
): Promise<Pick<Fields<'called'>, 'text' | 'failed' | 'delivered'>> {
  try {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool)
      throw new Refusal(
        `You cannot use "${call.name}" now. You have: ${tools.map(({ name }) => name).join(', ') || 'no tools'}.`,
      );
    if (!call.input) throw new Refusal('The input was not whole JSON, so nothing was done.');
    const result = await tool.execute(call.input, { agent, thread });
    return typeof result === 'string'
      ? { text: result || 'Nothing.', failed: false }
      : { text: 'Received.', failed: false, ...result };
  } catch (error) {
    thread.signal.throwIfAborted();
    // What the model can mend, or should know about the file system, goes back to it.
    if (error instanceof Refusal || errorCode(error)) return { text: messageOf(error), failed: true };
    throw error;
  }
}
