import { t } from '@vscode/l10n';
import type { Effort, FailureKind, Image, Price, ReplyBlock, ToolDefinition, Usage } from '../schemas/model';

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
  /** Whose conversation it is: the brain's, or a worker's by its number. */
  agent?: string;
  onText(text: string): void;
  /** Called with the usage so far whenever more is known, so that a request that breaks off is still counted. */
  onUsage(usage: Usage, isFinal?: boolean): void;
}

/** What a provider states about a model. What it does not know is left out. */
export interface ModelFacts {
  label?: string;
  /** Who receives the requests, at a provider that stands for several vendors. */
  vendor?: string;
  tier?: 'mechanical' | 'routine' | 'hard' | 'top';
  contextTokens?: number;
  price?: Price;
  /** Only a change of effort per message keeps the cache. */
  effort?: 'none' | 'perRequest' | 'perMessage';
  images?: boolean;
}

/** Somewhere that serves models: a maker's API, a gateway, or the editor. */
export interface Provider {
  /** Starts the ids of its models, as `name/model`. Empty for the default provider. */
  name: string;
  /** `afresh` asks the server even where the user has given the ids. */
  list(options?: { afresh: boolean }): Promise<{ id: string; label: string }[]>;
  /** What is known now, with no request. */
  describe(model: string): ModelFacts;
  /** The models that may work with this one unasked, each tier's best first. Code must reach no other vendor. */
  peersOf(model: string): Promise<string[]>;
  /** Rejects with a `ModelError`. */
  send(model: string, request: ModelRequest, listener: Listener): Promise<Reply>;
}

/** Reads a variable of the environment, or the setting that stands in for it. One that is blank is not set. */
export type Variables = (name: string) => string | undefined;

/** How a provider is set up, by the editor or the command line. */
export interface Service {
  name: string;
  label: string;
  /** The address of an endpoint that the user added. */
  url?: string;
  keyVariable?: string;
  urlVariable?: string;
  /** Its other variables, each with the words that ask for it. None is a secret or an address. */
  options?: Record<string, () => string>;
  keyHint(): string;
  /** A variable that has to be set before it can be used. */
  lacks?(hasKey: boolean, read: Variables): string | undefined;
  open(key: () => Promise<string | undefined>, read: Variables): Provider;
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

/** The key is of no use until this one of the service's `options` is given, or corrected. */
export class OptionError extends ModelError {
  constructor(
    readonly variable: string,
    message: string,
  ) {
    super('key', message);
  }
}

export const contextFull = (): ModelError =>
  new ModelError('contextFull', t('The conversation no longer fits the model’s context.'));
