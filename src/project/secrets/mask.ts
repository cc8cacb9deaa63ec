import { credentialSpans } from './credentials';
import { KnownValues } from './known-values';
import type { Span } from './span';
import { tokenSpans } from './tokens';

export const MASK = '[secret]';

export type Mask = (text: string) => string;

/** Hides the known values and whatever is plainly a credential. Every line stays where it was. */
export function maskSecrets(text: string, known: string[] | KnownValues): string {
  const values = known instanceof KnownValues ? known : new KnownValues(known);
  return hide(text, [...values.spans(text), ...tokenSpans(text), ...credentialSpans(text)]);
}

/** All the spans are found in the text as it was, so that no mask splits what another search would have found. */
export function hide(text: string, spans: Span[]): string {
  const joined: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  const parts = joined.map(
    ([start, end], index) =>
      text.slice(joined[index - 1]?.[1] ?? 0, start) + text.slice(start, end).replace(/.+/g, MASK),
  );
  return parts.join('') + text.slice(joined.at(-1)?.[1] ?? 0);
}
