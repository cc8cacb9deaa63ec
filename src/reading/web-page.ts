import { t } from '@vscode/l10n';
import { Refusal } from '../refusal';
import { pdfText } from './pdf';

const MAX_PAGE_MB = 20;
const PAGE_TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 5;

export const isAddress = (name: string): boolean => /^https?:\/\//i.test(name);

/** A redirect is followed by itself only within the host that was allowed. */
export async function pageText(
  address: string,
  signal: AbortSignal,
  allows: (address: string) => Promise<boolean>,
): Promise<string> {
  let url = new URL(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await fetch(url, {
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(PAGE_TIMEOUT_MS)]),
    });
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location) return textOf(response, signal);
    await response.body?.cancel();
    const next = new URL(location, url);
    if (next.host !== url.host && !(isAddress(next.href) && (await allows(next.href))))
      throw new Refusal(t('it leads to {0}, which was not allowed', next.href));
    url = next;
  }
  throw new Refusal(t('it redirects without end'));
}

async function textOf(response: Response, signal: AbortSignal): Promise<string> {
  if (!response.ok) throw new Refusal(t('the server answered {0}', response.status));
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_PAGE_MB * 2 ** 20) throw new Refusal(t('it is over {0} MB', MAX_PAGE_MB));
    chunks.push(chunk);
  }
  const type = response.headers.get('content-type') ?? 'text/plain';
  if (type.includes('pdf')) return pdfText(Buffer.concat(chunks), signal);
  if (!/text|json|xml/.test(type)) throw new Refusal(t('it is {0}, not text', type));
  const text = decode(Buffer.concat(chunks), type);
  if (!type.includes('html')) return text;
  const { convert } = await import('html-to-text');
  const asWritten = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({
    selector,
    options: { uppercase: false },
  }));
  return convert(text, {
    wordwrap: false,
    selectors: [{ selector: 'a', options: { ignoreHref: true } }, { selector: 'img', format: 'skip' }, ...asWritten],
  });
}

/** By the encoding that the server or the page itself declares, else as UTF-8. */
function decode(bytes: Buffer, type: string): string {
  const head = bytes.toString('latin1', 0, 1024).match(/<meta[^>]+>/gi) ?? [];
  const [, encoding = 'UTF-8'] = /charset=["']?([\w-]+)/i.exec([type, ...head].join(' ')) ?? [];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(t('it is not {0} text. Save a copy as UTF-8 in the project', encoding));
  }
}
