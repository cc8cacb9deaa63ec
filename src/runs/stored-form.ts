import type { ProjectSecrets } from '../project/project-secrets';
import type { EventType, RunEvent } from '../schemas/events';

export type Masks = Pick<ProjectSecrets, 'mask' | 'maskKnown'>;

/** A model's made-up token, as in a test that it writes, must be there when the run resumes. */
const BY_MODELS = new Set<EventType>(['joined', 'replied', 'called', 'spec', 'brief', 'edited', 'remembered']);
/** Names that the run is rebuilt from, and data that is not text. */
const NOT_TEXT =
  /^(key|id|callId|agent|model|brain|path|file|movedFrom|cwd|blob|base|result|seen|tree|base64|signature|data)$/;

/** An event as a line of the log. A single word is left alone, as it may be one of the schema's. */
export function storedForm(event: RunEvent, secrets?: Masks): string {
  const mask = BY_MODELS.has(event.type) ? secrets?.maskKnown : secrets?.mask;
  return JSON.stringify(event, (name, value: unknown) =>
    mask && typeof value === 'string' && !NOT_TEXT.test(name) && !/^[A-Za-z]{0,15}$/.test(value) ? mask(value) : value,
  );
}
