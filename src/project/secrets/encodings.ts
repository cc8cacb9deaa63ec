const hex = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, '0');
const unicodeEscape = (character: string): string => `\\u${hex(character, 4)}`;
const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** A value as it is, and as the usual libraries escape it for a URL, JSON, a string literal or HTML. */
export function escapedForms(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [value];
  const whole = value.toWellFormed();
  const strict = encodeURIComponent(whole).replace(/[!'()*]/g, (character) => `%${hex(character, 2).toUpperCase()}`);
  const inUrl = [
    encodeURI(whole),
    encodeURIComponent(whole),
    strict,
    strict.replaceAll('%2F', '/'),
    strict.replaceAll('%20', '+'),
    new URLSearchParams({ v: whole }).toString().slice('v='.length),
    Object.assign(new URL('http://localhost'), { password: whole }).password,
  ];
  const json = inJson(value);
  const ascii = json.replace(/[^ -~]/g, unicodeEscape);
  const html = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return [
    value,
    ...inUrl,
    ...inUrl.map((form) => form.replace(/%[\dA-F]{2}/g, (escape) => escape.toLowerCase())),
    json,
    inJson(json),
    ascii,
    ascii.replaceAll('/', '\\/'),
    json.replace(/[<>&]/g, unicodeEscape),
    Buffer.from(value)
      .toString('latin1')
      .replace(/[^ -~]/g, (byte) => `\\x${hex(byte, 2)}`),
    value.replaceAll('\\', '\\\\'),
    value.replace(/[\\']/g, '\\$&'),
    html,
    ...['&#39;', '&#x27;'].map((apostrophe) => html.replaceAll('"', '&quot;').replaceAll("'", apostrophe)),
  ];
}

/** Shorter ones would turn up by chance. */
const MIN_ENCODED = 6;

/** A value's bytes in hex, and the characters of base64 that they alone decide, wherever in the data they start. */
export function encodedForms(value: string): string[] {
  const bytes = Buffer.from(value);
  const base64 = [0, 1, 2].flatMap((before) => {
    const all = Buffer.concat([Buffer.alloc(before), bytes]);
    const own = [Math.ceil((before * 4) / 3), Math.floor((all.length * 4) / 3)] as const;
    return [all.toString('base64').slice(...own), all.toString('base64url').slice(...own)];
  });
  const digits = [bytes.toString('hex'), bytes.toString('hex').replace(/..(?!$)/g, '$& ')];
  const alone = [bytes.toString('base64'), bytes.toString('base64url')];
  return [...base64, ...alone, ...digits, ...digits.map((form) => form.toUpperCase())].filter(
    (form) => form.length >= MIN_ENCODED,
  );
}
