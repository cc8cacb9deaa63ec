import { t } from '@vscode/l10n';
import type { Effort, FailureKind, Image, ReplyBlock, ToolDefinition, Usage } from '../schemas/model';

/** Stands in for an image that a model does not take. */
export const UNSEEN_IMAGE = '[The user attached an image, which you cannot be shown. Say so if it matters.]';

export type PromptBlock =
  // Other agents start with the same `shared` text, so it is worth caching apart.
  | { type: 'text'; text: string; shared?: boolean }
  | ({ type: 'image' } & Image)
  | { type: 'result'; callId: string; text: string; failed: boolean };

export type Message =
  | { role: 'user'; blocks: PromptBlock[]; /** The effort from here on. */ effort?: Effort }
  | { role: 'assistant'; blocks: ReplyBlock[] };

export interface ModelRequest {
  system: string;
  tools: ToolDefinition[];
  messages: Message[];
  maxOutputTokens: number;
  /** How long the history is worth keeping: `long` where the next request may be many minutes away, `none` where none is expected. */
  cache: 'none' | 'short' | 'long';
}

export interface Reply {
  blocks: ReplyBlock[];
  /** The reply reached `maxOutputTokens`, so none of it can be trusted to be whole. */
  cutOff: boolean;
}

export interface Listener {
  signal: AbortSignal;
  onText(text: string): void;
  /** Called with the usage so far whenever more is known, so that a request that breaks off is still counted. */
  onUsage(usage: Usage, isFinal?: boolean): void;
}

/** Somewhere that serves models: the Anthropic API, a compatible endpoint, or the editor. */
export interface Provider {
  /** Starts the ids of its models, as `name/model`. Empty for Anthropic. */
  name: string;
  list(): Promise<{ id: string; label: string }[]>;
  /** Who receives a model's requests, at a provider that stands for several vendors. */
  vendorOf?(model: string): string;
  labelOf?(model: string): string | undefined;
  /** Rejects with a `ModelError`, or with the signal's reason. */
  send(model: string, request: ModelRequest, listener: Listener): Promise<Reply>;
}

export class ModelError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

export const contextFull = (): ModelError =>
  new ModelError('contextFull', t('The conversation no longer fits the model’s context.'));
