import type { OpenAI } from 'openai';
import { checkedAddress, checkedKey, hiding, SDK_OPTIONS, type Endpoint } from '../common/endpoint';

export const OPENAI_URL = 'https://api.openai.com/v1';
export const HEADERS_VARIABLE = 'OPENAI_CUSTOM_HEADERS';

/** People paste an address with the path that the SDK adds. */
export const baseUrlOf = (pasted: string): string =>
  pasted.trim().replace(/(\/+(chat\/completions|responses|models))?\/*$/, '');

/** The addresses that one may mean, likeliest first: servers often name theirs without the `/v1`. */
export function addressesFor(pasted: string): string[] {
  const base = baseUrlOf(pasted);
  return /\/v\d/.test(base.replace(/^.*?\/\/[^/]*/, '')) ? [base] : [`${base}/v1`, base];
}

export async function createClient(endpoint: Endpoint, address: string): Promise<OpenAI> {
  const [{ OpenAI }, key] = await Promise.all([import('openai'), endpoint.key()]);
  class Client extends OpenAI {
    /** The SDK keeps only a body's `error`, and many servers put their reason elsewhere. */
    protected override makeStatusError(
      ...[status, body, text, headers]: Parameters<OpenAI['makeStatusError']>
    ): ReturnType<OpenAI['makeStatusError']> {
      return super.makeStatusError(status, { error: body }, text, headers);
    }
  }
  const options = {
    ...SDK_OPTIONS,
    baseURL: checkedAddress(address),
    apiKey: checkedKey(key, address === OPENAI_URL),
    defaultHeaders: endpoint.headers?.(),
    // Left out, these would be read from the environment and sent to any host.
    adminAPIKey: null,
    organization: null,
    project: null,
  };
  return hiding(HEADERS_VARIABLE, () => new Client(options));
}
