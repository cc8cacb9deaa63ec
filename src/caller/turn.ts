import { UNSEEN_IMAGE, type Message, type ModelRequest } from '../models/model';
import type { ReplyBlock } from '../schemas/model';

/** Claude Code takes 25,000 tokens in one result, and a token is seldom under two and a half bytes. */
const PAGE_BYTES = 50_000;
const MORE = '\n\n(More follows. Call wait for it.)';
const HOW_TO_ACT =
  'Read, run and edit only with Fleet’s tools, never your own. Fleet hears your words only through say.';

export interface Result {
  text: string;
  failed?: boolean;
}

/** One request to the caller: what it has yet to hear, and then its reply. */
export class Turn {
  answer!: (block: ReplyBlock) => void;
  readonly reply = new Promise<ReplyBlock>((resolve) => (this.answer = resolve));
  /** The brain knows that this worker needs a sub-agent. */
  isAnnounced = false;
  private unheard: string;

  constructor(
    readonly model: string,
    private readonly request: ModelRequest,
  ) {
    this.unheard = this.news;
  }

  get isHeard(): boolean {
    return !this.unheard;
  }

  get isFirst(): boolean {
    return this.request.messages.length === 1;
  }

  /** The next page. Once all is heard it starts again, since a caller that gave up on a call has lost its result. */
  hear(): Result {
    const text = this.unheard || this.news;
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(PAGE_BYTES));
    const end = read === text.length ? read : text.lastIndexOf('\n', read) + 1 || read;
    this.unheard = text.slice(end);
    const failed = this.request.messages.at(-1)!.blocks.some((block) => block.type === 'result' && block.failed);
    return { text: text.slice(0, end) + (this.unheard && MORE), failed };
  }

  /** Starts from the top, for a sub-agent that may be new to the conversation (R15). */
  rewind(): void {
    this.unheard = this.whole;
  }

  private get news(): string {
    return this.isFirst ? this.whole : textOf(this.request.messages.at(-1)!);
  }

  private get whole(): string {
    const { system, messages } = this.request;
    return [`${system}\n${HOW_TO_ACT}`, ...messages.map(textOf)].join('\n\n');
  }
}

function textOf({ role, blocks }: Message): string {
  const texts = blocks.map((block) => {
    if (block.type === 'call') return `You called ${block.name} with ${JSON.stringify(block.input)}`;
    if (!('text' in block)) return UNSEEN_IMAGE;
    return role === 'assistant' ? `You said: ${block.text}` : block.text;
  });
  return texts.join('\n\n');
}
