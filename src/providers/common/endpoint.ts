import { t } from '@vscode/l10n';
import { ModelError, type Variables } from '../../models/model';

export interface Endpoint {
  name: string;
  baseUrl?: string;
  /** Read for each request, so that a key that has been mended takes effect. */
  key(): Promise<string | undefined>;
  /** For an endpoint that has no Models API. */
  models?: string[];
  /** Read for each request too. */
  headers?(): Record<string, string | undefined>;
}

/** The loop owns retries, and a redirect would carry the key to wherever it leads. */
export const SDK_OPTIONS = { maxRetries: 0, fetchOptions: { redirect: 'error' }, logLevel: 'off' } as const;

export function checkedAddress(address: string): string {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return address;
  throw new ModelError('missingModel', t('{0} is not an address that starts with https:// or http://', address));
}

/** A local endpoint needs no key, but with none given an SDK would go looking for its maker's. */
export function checkedKey(key: string | undefined, isNeeded: boolean): string {
  if (!key && isNeeded) throw new ModelError('key', t('No API key is set.'));
  if (key && !/^[!-~]+$/.test(key))
    throw new ModelError('key', t('The API key holds a space or another character that no key has.'));
  return key || 'none';
}

export const hostOf = (address = ''): string | undefined => (URL.canParse(address) ? new URL(address).host : undefined);

/** The `Name: value` lines of a variable. None may stand in for the key. */
export function headersIn(read: Variables, variable: string): Record<string, string> {
  const lines = (read(variable) ?? '').matchAll(/^[ \t]*([\w-]+)[ \t]*:(.*)/gm);
  const headers = [...lines].map(([, name, value]) => [name!.toLowerCase(), value!.trim()] as const);
  return Object.fromEntries(headers.filter(([name]) => !['authorization', 'x-api-key'].includes(name)));
}

/** An SDK that finds this variable as it is set up sends its headers to any host, and over an explicit key. */
export function hiding<Client>(variable: string, create: () => Client): Client {
  const value = process.env[variable];
  delete process.env[variable];
  try {
    return create();
  } finally {
    if (value !== undefined) process.env[variable] = value;
  }
}
