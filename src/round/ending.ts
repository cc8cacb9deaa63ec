import { ModelError } from '../models/model';
import { messageOf } from '../refusal';
import type { Fields } from '../schemas/events';

export type Ending = Fields<'roundEnded'>;

/** Ends a round from wherever it is, as the reason of its abort signal. */
export class EarlyEnding extends Error {
  constructor(readonly ending: Ending) {
    super(ending.cause ?? ending.outcome);
  }
}

export function endingFor(error: unknown): Ending {
  if (error instanceof EarlyEnding) return error.ending;
  const isFull = error instanceof ModelError && error.kind === 'contextFull';
  return { outcome: isFull ? 'contextFull' : 'failed', cause: messageOf(error) };
}
