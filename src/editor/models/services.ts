// The providers as the settings have them.
import { t } from '@vscode/l10n';
import type { Service, Variables } from '../../models/model';
import { inEnvironment, SERVICES } from '../../providers';
import { baseUrlOf as anthropicUrlOf } from '../../providers/anthropic/client';
import { anthropicProvider } from '../../providers/anthropic/provider';
import { baseUrlOf as openaiUrlOf } from '../../providers/openai/client';
import { openaiProvider } from '../../providers/openai/provider';
import { EDITOR, readSettings, type EndpointSetting } from '../settings';

/** What an endpoint can speak. */
export const APIS = {
  anthropic: {
    title: () => t('An Anthropic-compatible endpoint'),
    examples: () => t('A gateway, DeepSeek, Kimi or a local Ollama.'),
    baseUrlOf: anthropicUrlOf,
    providerAt: anthropicProvider,
  },
  openai: {
    title: () => t('An OpenAI-compatible endpoint'),
    examples: () => t('Gemini, Qwen, GLM, or a local LM Studio or vLLM.'),
    baseUrlOf: openaiUrlOf,
    providerAt: openaiProvider,
  },
};
export type ApiName = keyof typeof APIS;

/** A setting comes before the environment. */
export const variables: Variables = (name) => readSettings().providerOptions[name] || inEnvironment(name);

export const endpointService = ({ name, url, models, api = 'anthropic' }: EndpointSetting): Service => ({
  name,
  label: name,
  url,
  keyHint: () => t('It is sent only to {0}. Leave it empty if no key is needed.', new URL(url).host),
  open: (key) => APIS[api].providerAt({ name, baseUrl: url, models, key }),
});

/** An endpoint takes the place of a provider of its name, so that the ids that name it never move to another host. */
export function services(): Service[] {
  const endpoints = readSettings().endpoints.map(endpointService);
  return [...SERVICES.filter(({ name }) => !endpoints.some((endpoint) => endpoint.name === name)), ...endpoints];
}

export const serviceNamed = (provider?: string): Service | undefined =>
  services().find(({ name }) => name === provider);

export const groupOf = (provider: string): string =>
  provider === EDITOR ? t('This editor') : (serviceNamed(provider)?.label ?? provider);
