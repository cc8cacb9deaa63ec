import type { Anthropic, ClientOptions } from '@anthropic-ai/sdk';
import { t } from '@vscode/l10n';
import { ModelError } from '../../models/model';
import { checkedAddress, checkedKey, hiding, SDK_OPTIONS, type Endpoint } from '../common/endpoint';

const ANTHROPIC_URL = 'https://api.anthropic.com';
export const HEADERS_VARIABLE = 'ANTHROPIC_CUSTOM_HEADERS';

/** Anthropic sends pings while a model thinks. Others can be silent while a model loads or writes a long tool call. */
const SILENCE_MS = { anthropic: 120_000, elsewhere: 300_000 };
export const CLIENT_OPTIONS = {
  ...SDK_OPTIONS,
  streamIdleTimeout: SILENCE_MS.elsewhere,
  openTelemetry: false,
} as const;

/** People paste an address with the path that the SDK adds, or with OpenAI's. */
export const baseUrlOf = (pasted: string): string =>
  pasted.trim().replace(/(\/+v1(\/(messages|models|chat\/completions))?)?\/*$/, '');

export async function createClient(endpoint: Endpoint): Promise<Anthropic> {
  const [{ Anthropic }, key] = await Promise.all([import('@anthropic-ai/sdk'), endpoint.key()]);
  return hiding(HEADERS_VARIABLE, () => new Anthropic(clientOptions(endpoint, key)));
}

export function clientOptions(endpoint: Omit<Endpoint, 'key'>, key?: string): ClientOptions {
  const headers = endpoint.headers?.();
  const baseURL = checkedAddress(baseUrlOf(endpoint.baseUrl || ANTHROPIC_URL));
  const apiKey = checkedKey(key, !endpoint.name);
  if (apiKey.startsWith('sk-ant-oat'))
    throw new ModelError('key', t('This is a subscription’s login. Fleet needs an API key.'));

  const options = { ...CLIENT_OPTIONS, baseURL, apiKey, authToken: null };
  if (baseURL === ANTHROPIC_URL)
    return { ...options, defaultHeaders: headers, streamIdleTimeout: SILENCE_MS.anthropic };
  // Others may know only the API's older version, and read the key from this header or from the SDK's own.
  return { ...options, defaultHeaders: { 'anthropic-version': '2023-06-01', ...headers, 'x-api-key': apiKey } };
}
