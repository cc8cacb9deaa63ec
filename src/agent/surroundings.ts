import type { Catalogue } from '../models/catalogue';
import type { ModelError, ModelRequest } from '../models/model';
import type { Thread } from '../runs/thread';
import type { ModelInfo } from '../schemas/model';

export interface Reservation {
  /** The output limit that the money covers, which may be less than was asked for. */
  outputTokens: number;
  /** Output that may have been billed without being reported stays set aside. */
  release(unknownOutputTokens: number): void;
}

/** What the loop needs from the run around it. */
export interface Surroundings {
  readonly models: Catalogue;
  /** When each rate-limited model may be called again. All agents share it, so they slow down together. */
  readonly notBefore: Map<string, number>;
  readonly cache: ModelRequest['cache'];
  mask(text: string): string;
  /** Puts anything that the user has typed to this agent into its history. */
  deliverMail(agent: string): void;
  reserve(thread: Thread, model: ModelInfo, inputTokens: number, outputTokens: number): Promise<Reservation>;
  /** Pauses on a failure that will not pass by itself. True means try again. */
  recover(thread: Thread, agent: string, error: ModelError): Promise<boolean>;
  /** The next piece of what an agent is writing, or undefined when it has finished. */
  showWriting(agent: string, text: string | undefined): void;
}
