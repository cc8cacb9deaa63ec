import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { untilAborted } from '../../abort';
import { guessFromId, newestFirst } from '../../models/guess-from-id';
import { NO_USAGE } from '../../models/ledger';
import {
  contextFull,
  ModelError,
  UNSEEN_IMAGE,
  type Listener,
  type Message,
  type ModelFacts,
  type ModelRequest,
  type PromptBlock,
  type Provider,
  type Reply,
} from '../../models/model';
import { promptTokens } from '../../models/prices';
import { usageFrom, type WholePromptCounts } from '../../models/whole-prompt-usage';
import { messageOf } from '../../refusal';
import type { ReplyBlock, Usage } from '../../schemas/model';
import { EDITOR } from '../settings';

const { LanguageModelChatMessage: ChatMessage, LanguageModelTextPart: TextPart } = vscode;

/** These are listed for the editor's agent sessions alone. Asked by an extension, they refuse or answer with nothing. */
const SESSION_VENDORS = /^(claude-code|copilotcli|agent-host(-.+)?|remote-.+-.+)$/;

/** Copilot's Auto picks a model by the text of the last message, and refuses one that has none. */
const AFTER_RESULTS: PromptBlock = { type: 'text', text: 'Go on with the task, using these results.' };

const idOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;
const vendorOf = (id: string): string => id.split('/')[0]!;

/** The editor's own models, such as Copilot's. They take no output limit. Some report usage, and all can count tokens. */
export class EditorProvider implements Provider {
  readonly name = EDITOR;
  private readonly listed = new Map<string, vscode.LanguageModelChat>();
  private readonly reportsUsage = new Set<string>();

  async list(): Promise<{ id: string; label: string }[]> {
    const models = (await vscode.lm.selectChatModels()).filter(({ vendor }) => !SESSION_VENDORS.test(vendor));
    for (const model of models) this.listed.set(idOf(model), model);
    // Copilot follows a model with its aliases, under the same name.
    return models
      .filter((model) => model === models.find(({ vendor, name }) => vendor === model.vendor && name === model.name))
      .map((model) => ({ id: idOf(model), label: model.name }));
  }

  /** The editor declares a model's name and context, but no tier. */
  describe(id: string): ModelFacts {
    const model = this.listed.get(id);
    const { tier, contextTokens } = guessFromId(id);
    return { label: model?.name, vendor: vendorOf(id), tier, contextTokens: model?.maxInputTokens || contextTokens };
  }

  async peersOf(model: string): Promise<string[]> {
    return newestFirst(await this.list()).filter((id) => vendorOf(id) === vendorOf(model));
  }

  async send(id: string, request: ModelRequest, listener: Listener): Promise<Reply> {
    const { signal } = listener;
    const vendor = vendorOf(id);
    const model = (await vscode.lm.selectChatModels({ vendor })).find((m) => idOf(m) === id);
    signal.throwIfAborted();
    if (!model) throw new ModelError('missingModel', t('The editor has no model {0}.', id));

    const cancellation = new vscode.CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    signal.addEventListener('abort', cancel);
    try {
      // Stop must not wait for a model that ignores its token.
      const { blocks, hasUsage } = await untilAborted(
        requestReply(model, request, listener, cancellation.token),
        signal,
      );
      if (hasUsage) this.reportsUsage.add(id);
      // Copilot passes off a reply that was cut off as a whole one. The only sign is that its usage is missing.
      return { blocks, cutOff: !hasUsage && this.reportsUsage.has(id) };
    } catch (error) {
      throw toModelError(error);
    } finally {
      signal.removeEventListener('abort', cancel);
      cancellation.dispose();
    }
  }
}

/** The editor's API has no code for a rate limit or a full context. The name and the words here are Copilot's. */
function toModelError(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  const said = messageOf(error);
  if (/exceeds token limit/i.test(said)) return contextFull();
  if (error instanceof Error && error.name === 'ChatRateLimited')
    return new ModelError('transient', t('The provider is busy or failing: {0}', said));
  const isMissing = error instanceof vscode.LanguageModelError && error.code === 'NotFound';
  return new ModelError(isMissing ? 'missingModel' : 'other', said);
}

async function requestReply(
  model: vscode.LanguageModelChat,
  { system, messages, tools }: ModelRequest,
  listener: Listener,
  token: vscode.CancellationToken,
): Promise<{ blocks: ReplyBlock[]; hasUsage: boolean }> {
  // A reply is worth more than its count.
  const count = (text: string): Thenable<number | undefined> =>
    model.countTokens(text, token).then(undefined, () => undefined);
  const prompt = JSON.stringify([system, tools, messages], withoutImages);
  // Copilot cuts what does not fit in silence, the instructions first. No token is shorter than a byte.
  const counted = Buffer.byteLength(prompt) > model.maxInputTokens ? await count(prompt) : undefined;
  if (counted && counted > model.maxInputTokens) throw contextFull();

  // The editor's API has no system role.
  const conversation = [ChatMessage.User(system), ...messages.flatMap(toChatMessages)];
  const justification = t('Fleet uses this model for the runs that you start.');
  const response = await model.sendRequest(conversation, { tools, justification }, token);
  const blocks: ReplyBlock[] = [];
  let usage: Usage | undefined;
  for await (const part of response.stream) {
    if (token.isCancellationRequested) break;
    usage = usageIn(part) ?? usage;
    if (part instanceof vscode.LanguageModelToolCallPart) {
      blocks.push({ type: 'call', id: part.callId, name: part.name, input: { ...part.input } });
    } else if (part instanceof TextPart && part.value) {
      const last = blocks.at(-1);
      if (last?.type === 'text') last.text += part.value;
      else blocks.push({ type: 'text', text: part.value });
      listener.onText(part.value);
    }
  }
  if (usage && promptTokens(usage)) listener.onUsage(usage, true);
  else {
    const [input, output] = await Promise.all([counted ?? count(prompt), count(JSON.stringify(blocks))]);
    if (input && output) listener.onUsage({ ...NO_USAGE, input, output }, true);
  }
  return { blocks, hasUsage: !!usage };
}

/** Copilot sends it last, in a kind of part that the oldest supported editor does not declare. */
function usageIn(part: unknown): Usage | undefined {
  const { mimeType, data } = part as { mimeType?: string; data?: Uint8Array };
  try {
    return mimeType === 'usage'
      ? usageFrom(JSON.parse(new TextDecoder().decode(data)) as WholePromptCounts)
      : undefined;
  } catch {
    return undefined;
  }
}

const withoutImages = (key: string, value: unknown): unknown => (key === 'base64' ? undefined : value);

function toChatMessages(message: Message): vscode.LanguageModelChatMessage[] {
  if (message.role === 'assistant') return [ChatMessage.Assistant(toReplyParts(message.blocks))];
  // Some models refuse a message that mixes tool results with text.
  const results = message.blocks.filter(({ type }) => type === 'result');
  const rest = message.blocks.filter(({ type }) => type !== 'result');
  return [results, rest.length ? rest : [AFTER_RESULTS]]
    .filter((blocks) => blocks.length)
    .map((blocks) => ChatMessage.User(blocks.map(toPromptPart)));
}

/** Copilot reads only the first text of a reply, so there is one. */
function toReplyParts(blocks: ReplyBlock[]): (vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart)[] {
  const text = blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  const calls = blocks.filter((block) => block.type === 'call');
  return [
    ...(text ? [new TextPart(text)] : []),
    ...calls.map(({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, input ?? {})),
  ];
}

function toPromptPart(block: PromptBlock): vscode.LanguageModelTextPart | vscode.LanguageModelToolResultPart {
  if (block.type === 'result') return new vscode.LanguageModelToolResultPart(block.callId, [new TextPart(block.text)]);
  return new TextPart(block.type === 'text' ? block.text : UNSEEN_IMAGE);
}
