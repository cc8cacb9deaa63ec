import { inEnvironment, type Service } from '../models/model';
import { bedrock } from './anthropic/bedrock';
import { anthropic } from './anthropic/provider';
import { vertex } from './anthropic/vertex';
import { openai } from './openai/provider';

/** The providers that the editor and the command line both offer. The first serves the ids that name no provider. */
export const ALL_SERVICES: [Service, ...Service[]] = [anthropic, openai, bedrock, vertex];

/** Those that the editor can connect. */
export const SERVICES: [Service, ...Service[]] = [anthropic];

/** What the picker shows until the user chooses. */
export const FIRST_BRAIN = 'claude-fable-5-2';

export const keyInEnvironment = ({ keyVariable }: Service): string | undefined =>
  keyVariable && inEnvironment(keyVariable);

export const keysInEnvironment = (): string[] => ALL_SERVICES.flatMap((service) => keyInEnvironment(service) ?? []);
