import { providerNameOf } from '../models/catalogue';
import type { Service, Variables } from '../models/model';
import { bedrock } from './anthropic/bedrock';
import { anthropic } from './anthropic/provider';
import { vertex } from './anthropic/vertex';
import { openai } from './openai/provider';

/** The providers that the editor and the command line both offer. The first serves the ids that name no provider. */
export const SERVICES: [Service, ...Service[]] = [anthropic, openai, bedrock, vertex];

/** What the picker shows until the user chooses. */
export const FIRST_BRAIN = 'claude-fable-5-2';

export const inEnvironment: Variables = (name) => process.env[name]?.trim() || undefined;

export const keyInEnvironment = ({ keyVariable }: Service): string | undefined =>
  keyVariable && inEnvironment(keyVariable);

/** The keys that Fleet uses for these models, which no command gets. Another provider's may well be the project's own. */
export const keysInEnvironment = (models: string[] = []): string[] =>
  SERVICES.filter(({ name }) => !name || models.some((id) => providerNameOf(id) === name)).flatMap(
    (service) => keyInEnvironment(service) ?? [],
  );
