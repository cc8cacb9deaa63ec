import type { Service } from '../models/model';
import { anthropic } from './anthropic/provider';

/** The providers that the editor and the command line both offer. The first serves the ids that name no provider. */
export const SERVICES: [Service, ...Service[]] = [anthropic];

/** What the picker shows until the user chooses. */
export const FIRST_BRAIN = 'claude-fable-5-2';

export const keyInEnvironment = ({ keyVariable }: Service): string | undefined =>
  (keyVariable && process.env[keyVariable]?.trim()) || undefined;

export const keysInEnvironment = (): string[] => SERVICES.flatMap((service) => keyInEnvironment(service) ?? []);
