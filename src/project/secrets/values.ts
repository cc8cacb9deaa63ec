// Tells the secret values among settings from the harmless ones.
import { unescape } from 'node:querystring';
import { anyOf } from '../../text';
import { credentialSpans } from './credentials';
import { isSecretFile } from './files';
import { settingsIn, type Setting } from './settings';
import { isPlaceholder, isReference, kindOfName, looksRandom, type NameKind } from './words';

const FILE_PATH = /^(\.{0,2}|~)\/[\w./ -]*\.\w+$|^\/run\/secrets\/|^[\w./-]+\.(pem|key|json|p12)$/;
const CERTIFICATE = /-----BEGIN (CERTIFICATE|PUBLIC KEY)-----[^-]*/g;
/** A path, a hash or an id. */
const NOT_A_KEY = /^\/|^[\da-f-]+$/i;
const ADDRESS = /^[a-z][\w+.:-]*:\/\/([^/?#\s]*)(\S*)$/i;
const HARMLESS = anyOf([
  /^[-+v^~]?\d[\d.,:_/ TZ-]{0,24}(?<!\d{12})[a-zA-Z%]{0,3}$/,
  /^([\w.+-]+@)?([a-z\d-]+\.)+([a-z]{2,}|\d+)(:\d+)?$|^[a-z][\w-]*:\d+$/,
  /^(\.{0,2}\/|~\/|[A-Za-z]:[\\/])[\w.@ \\/-]*$|^[\w.-]+(\/[\w.-]+)*\.[a-z]{1,6}\d?$/,
  /^[A-Za-z]{1,15}([ _./:-][A-Za-z]{1,15})?$|^[a-z]{2}(-[a-z]+)+-?\d$|^[a-z]{2}_[A-Z]{2}\b|^[A-Z][a-z]+\/\w+$/,
  /^(utf|sha|base|es|[hre]s|[HRE]S|python|sqlite|oauth|http|tls|TLS|ipv|aes|AES|node|net|x|arm|amd|argon|log|ed)[v-]?\d[\w.-]{0,8}$/,
  /^--?[a-z]|^[\d*/, -]+$/,
]);

/** The values of those variables whose names say that they are secret, and the credentials within the others. */
export const secretValues = (variables: Record<string, string | undefined>): string[] =>
  Object.entries(variables).flatMap(([name, value = '']) => {
    const kind = kindOfName(name);
    const isKey = kind === 'neutral' && /^[\w+/-]{32,}=*$/.test(value) && !NOT_A_KEY.test(value) && looksRandom(value);
    if (isKey) return [value];
    return kind === 'secret' || kind === 'doubtful' ? secretsOf(name, value, kind) : credentialsIn(name, value);
  });

/**
 * What to hide of a file's values, and the plain words among the rest. In a file that is kept for secrets, a value is
 * secret unless it is plainly harmless. In other settings, its name or its look must say so.
 */
export function valuesOfFile(path: string, text: string): { secrets: string[]; ordinary: string[] } {
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  const isForSecrets = isSecretFile(path) || /secret|cred|password|token/i.test(fileName);
  const kindOf = ({ name, parent }: Setting): NameKind => {
    const kind = kindOfName(name || fileName.replace(/\.txt$/, ''));
    if (kind !== 'neutral') return kind;
    if (kindOfName(parent) === 'secret' || /secret|credential/i.test(fileName)) return 'doubtful';
    return isForSecrets ? kind : 'descriptive';
  };
  const [secrets, ordinary]: [string[], string[]] = [[], []];
  for (const setting of settingsIn(fileName, text.replace(CERTIFICATE, ''))) {
    const { name, value } = setting;
    const found = secretsOf(name, value, kindOf(setting));
    secrets.push(...found, ...found.flatMap((secret) => [...decoded(name, secret), ...partsOf(secret)]));
    if (!found.length && /(name|db|database|host|schema)$/i.test(name) && !/user/i.test(name)) ordinary.push(value);
  }
  return { secrets, ordinary };
}

function secretsOf(name: string, written: string, kind: NameKind): string[] {
  const value = written.trim().replace(/^\$\{\w+:-(.*)\}$/, '$1');
  if (value.includes('\n'))
    return value.split('\n').flatMap((line) => (/^\s*-{5}/.test(line) ? [] : secretsOf(name, line, kind)));
  const within = credentialsIn(name, value);
  // The rest of an address or a connection string helps to find a fault.
  if (within.length || !value || /^(\$\{[^}]*\}|\$[A-Z_]+|\{\{.*\}\}|<.*>)$/.test(value) || FILE_PATH.test(value))
    return within;
  if (ADDRESS.test(value)) return kind === 'secret' && !/^\w+:\/\/[^/]*\/?$/.test(value) ? [value] : [];
  if (/tokens$/i.test(name) && /^\d+$/.test(value)) return [];
  if (kind === 'secret') return withoutScheme(value);
  if (/^([\w.-]+\.[a-z]{2,}|\/.*)$/.test(value) && kind === 'descriptive') return [];
  if (looksRandom(value)) return withoutScheme(value);
  if (kind === 'descriptive' || value.length < 6 || isReference(value) || isPlaceholder(value)) return [];
  const isHarmless = (part: string): boolean => HARMLESS.test(part) || ADDRESS.test(part) || part.length < 3;
  if (kind === 'doubtful' && /^[A-Za-z_-]{8,}$/.test(value)) return [value];
  return isHarmless(value) || (/[,;]/.test(value) && value.split(/\s*[,;=]\s*/).every(isHarmless)) ? [] : [value];
}

const withoutScheme = (value: string): string[] => [value.replace(/^(Bearer|Basic|Token) +/, '')];

/** Also the part of an address that is its own key, as a webhook's is. */
function credentialsIn(name: string, value: string): string[] {
  const found = [...credentialSpans(value)].map((span) => value.slice(...span));
  const [, host, rest = ''] = ADDRESS.exec(value) ?? [];
  const isHook = /hook/i.test(name + host) && !/^(localhost|127\.)/.test(host ?? '');
  const keys = rest
    .split(/[/?&=#]/)
    .filter((part) => looksRandom(part) || (isHook && /^(?=.*[\dA-Z]).{6}|^.{16}|-.*-/.test(part)));
  return [
    ...found,
    ...found.map((each) => unescape(each)),
    ...(keys.length ? [value, ...keys.filter((key) => key.length >= 8)] : []),
  ];
}

/** What a program gets when it takes a value apart: a list, `user:password`, or JSON. */
function partsOf(value: string): string[] {
  if (/^[{[]/.test(value)) return valuesOfFile('value.json', value).secrets.filter((part) => part !== value);
  if (ADDRESS.test(value)) return [];
  const parts = value.includes(',') ? value.split(/\s*,\s*/) : [value];
  return parts.map((part) => part.replace(/^[\w.@-]+:/, '')).filter((part) => part !== value && part.length >= 6);
}

/** npm, Docker and Kubernetes store a password, or `user:password`, in base64. */
function decoded(name: string, value: string): string[] {
  if (!/^(?:[A-Za-z\d+/]{4}){2,100}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(value)) return [];
  const plain = Buffer.from(value, 'base64').toString('latin1').trimEnd();
  if (!/^[ -~]{6,}$/.test(plain)) return [];
  return [/auth/i.test(name) ? plain.slice(plain.indexOf(':') + 1) : plain];
}
