import { parseEnv } from 'node:util';
import { anyOf } from '../text';

export const MASK = '[secret]';

/** A short value, or a plain word such as `postgres`, turns up all over innocent text, which masking would garble. */
const TOO_COMMON = /^(.{0,7}|[a-z]{0,11})$/;

const ENV_FILE = /(^|\/)(\.env([^a-z/][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars)$/i;
const TEMPLATE = /(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults?|schema)(\.[^/]*)?$/i;
const SOURCE_CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|md)$/i;
const CREDENTIAL_STORES = [
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/i,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)[\w-]*$/i,
  /(^|\/)([._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|my\.cnf|s3cfg|boto|dockercfg))$/i,
  /(^|\/)\.?(secrets?|credentials)(\.(local|dev|development|prod|production))?\.(json|ya?ml|toml|ini|properties)$/i,
  /(^|\/)(client_secret|service[_-]?account)[^/]*\.json$/i,
  /(^|\/)(\.secrets|kubeconfig|application_default_credentials\.json)$/i,
  /(^|\/)\.(ssh|gnupg)\//i,
  /(^|\/)\.(aws\/credentials|gem\/credentials|cargo\/credentials|kube\/config|docker\/config\.json|config\/gh\/hosts\.yml)$/i,
];

const isReal = (path: string): boolean => !TEMPLATE.test(path) && !SOURCE_CODE.test(path);

/** `.env` and its kin, but not the templates that projects commit. */
export const isEnvFile = (name: string): boolean => ENV_FILE.test(name) && isReal(name);

export function isSecretFile(path: string): boolean {
  const slashed = path.replaceAll('\\', '/');
  const name = slashed.slice(slashed.lastIndexOf('/') + 1);
  return isEnvFile(name) || (isReal(name) && CREDENTIAL_STORES.some((pattern) => pattern.test(slashed)));
}

/** Where a word starts, which keeps the search linear: also after an escape, a colour code or a shell's `:-`. */
const TOKEN_START = /(?:(?<![\w-])|(?<=\\[nt]|%[\dA-F]{2}|\[[\d;]*m|:-))/;
const TOKEN_SHAPES = anyOf([
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}/,
  /(?:sk|xai)-[A-Za-z0-9]{32,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{20,}/,
  /(?:gh[pousr]|npm|hf|gsk|whsec|shpat)_[A-Za-z0-9]{30,}/,
  /github_pat_\w{40,}/,
  /(?:glpat|GOCSPX)-[\w-]{20,}/,
  /pypi-AgE[\w-]{40,}/,
  /xox[abeprs]-\d[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b(?<!EXAMPLE)/,
  /LTAI[A-Za-z0-9]{20}\b/,
  /AIza[\w-]{35}/,
  /ya29\.[\w.-]{60,}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/,
]);
const TOKEN = new RegExp(`${TOKEN_START.source}(?:${TOKEN_SHAPES.source})`, 'g');

const URL_PASSWORD = /:\/\/([\w.%+~@-]{0,128}):(?!\d+[?#])([^\s/@'"`]{4,256})(?=@(?!example\.|sha256:)[\w[])/g;
/** What code and manuals put where a password goes: `${password}`, `{0}`, `%s`, `<password>`, or the word itself. */
const PLACEHOLDER = /^[$%:]|[{}<>()[\]\\]|^(pass(word|wd)?|pwd?|secret|\*+|x+)$/i;

const KEY_START = /(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)/;
/** The `n` of an escaped line break is no part of it. */
const BASE64 = /(?<!\\)[A-Za-z0-9+/]{2,}={0,2}/g;
const MIN_KEY_LINE = 40;
/** Room between a key's lines for headers, quotes and indentation. */
const MAX_KEY_GAP = 120;

/** Hides the known values and whatever is plainly a credential. Every line stays where it was. */
export function maskSecrets(text: string, known: string[]): string {
  const values = known
    .flatMap((value) => value.split('\n'))
    .map((value) => value.trim())
    .filter((value) => !TOO_COMMON.test(value))
    .sort((a, b) => b.length - a.length);
  return values
    .reduce((masked, value) => masked.replaceAll(value, MASK), maskPrivateKeys(text))
    .replace(TOKEN, MASK)
    .replace(URL_PASSWORD, (whole, user: string, password: string) =>
      password === user || PLACEHOLDER.test(password) ? whole : `://${user}:${MASK}`,
    );
}

/** Goes by the base64 that follows the marker, because code that handles keys names the markers too. */
function maskPrivateKeys(text: string): string {
  return text
    .split(KEY_START)
    .map((part, index) => (index > 0 && index % 2 === 0 ? maskKeyLines(part) : part))
    .join('');
}

function maskKeyLines(text: string): string {
  const [body = ''] = text.split('-----END ', 1);
  const lines = [...body.matchAll(BASE64)];
  let masked = '';
  let position = 0;
  for (const [number, { 0: line, index }] of lines.entries()) {
    if (index - position > MAX_KEY_GAP) break;
    // Only the last line is short. A line number or a checksum may follow it.
    const isLast = position > 0 && body !== text && number >= lines.length - 2 && /\D/.test(line);
    if (line.length < MIN_KEY_LINE && !isLast) continue;
    masked += text.slice(position, index) + MASK;
    position = index + line.length;
  }
  return masked + text.slice(position);
}

const SECRET_NAME =
  /(SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|(\b|_)(KEY|PASS|AUTH|SALT|DSN|PAT)|_PWD)(_(KEY|BASE|VALUE|\d+))?$/i;
const FILE_PATH = /^\.{0,2}\/[\w./ -]*\.\w+$/;

/** The values of those variables whose names say that they are secret. */
export function secretValues(variables: Record<string, string | undefined>): string[] {
  return Object.entries(variables).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && !FILE_PATH.test(value) ? [value] : [],
  );
}

/** For some programs a `#` within a bare value starts a comment, and for others it is part of the value. */
export function secretsOfEnvFile(text: string): string[] {
  const whole = secretValues(parseEnv(text.replace(/(?<=\S)#/g, '\0'))).map((value) => value.replaceAll('\0', '#'));
  return [...whole, ...secretValues(parseEnv(text))];
}
