import type { Anthropic, ClientOptions } from '@anthropic-ai/sdk';
import { t } from '@vscode/l10n';
import { ModelError } from '../../models/model';

const ANTHROPIC_URL = 'https://api.anthropic.com';
/** Anthropic sends pings while a model thinks. Others can be silent while a model loads or writes a long tool call. */
const SILENCE_MS = { anthropic: 120_000, elsewhere: 300_000 };

export interface Endpoint {
  /** Empty for Anthropic, or for whatever `ANTHROPIC_BASE_URL` puts in its place. */
  name: string;
  baseUrl?: string;
  /** Read for each request, so that a key that has been mended takes effect. */
  key(): Promise<string | undefined>;
  /** For an endpoint that has no Models API. */
  models?: string[];
}

/** Loading the SDK takes longer than the rest of Fleet's start, so it can be begun early. */
export const preloadSdk = (): Promise<typeof import('@anthropic-ai/sdk')> => import('@anthropic-ai/sdk');

/** People paste an address with the path that the SDK adds, or with OpenAI's. */
export const baseUrlOf = (pasted: string): string =>
  pasted.trim().replace(/(\/+v1(\/(messages|models|chat\/completions))?)?\/*$/, '');

export async function createClient(endpoint: Endpoint): Promise<Anthropic> {
  const [{ Anthropic }, key] = await Promise.all([preloadSdk(), endpoint.key()]);
  const options = clientOptions(endpoint, key);
  // The SDK adds these headers to every request, even over an explicit key and to another host.
  const { ANTHROPIC_CUSTOM_HEADERS: customHeaders } = process.env;
  delete process.env.ANTHROPIC_CUSTOM_HEADERS;
  try {
    return new Anthropic(options);
  } finally {
    if (customHeaders !== undefined) process.env.ANTHROPIC_CUSTOM_HEADERS = customHeaders;
  }
}

export function clientOptions({ name, baseUrl }: Omit<Endpoint, 'key'>, key: string | undefined): ClientOptions {
  const baseURL = baseUrlOf(baseUrl || ANTHROPIC_URL);
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL))
    throw new ModelError('missingModel', t('{0} is not an address that starts with https:// or http://', baseURL));
  if (!key && !name) throw new ModelError('key', t('No API key is set.'));
  // A local endpoint needs no key, but with none given the SDK would go looking for Anthropic's.
  const apiKey = key || 'none';
  if (!/^[!-~]+$/.test(apiKey))
    throw new ModelError('key', t('The API key holds a space or another character that no key has.'));
  if (apiKey.startsWith('sk-ant-oat'))
    throw new ModelError('key', t('This is a subscription’s login. Fleet needs an API key.'));

  const isAnthropic = baseURL === ANTHROPIC_URL;
  return {
    baseURL,
    apiKey,
    authToken: null,
    // Others may know only the API's older version, and read the key from this header or from the SDK's own.
    defaultHeaders: isAnthropic ? undefined : { 'anthropic-version': '2023-06-01', 'x-api-key': apiKey },
    // A redirect would carry the key to wherever it leads.
    fetchOptions: { redirect: 'error' },
    maxRetries: 0,
    streamIdleTimeout: isAnthropic ? SILENCE_MS.anthropic : SILENCE_MS.elsewhere,
    logLevel: 'off',
    openTelemetry: false,
  };
}
