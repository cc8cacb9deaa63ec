// Credentials that the text around them gives away: in headers, addresses and connection strings.
import { endOf, type Span } from './span';
import { isPlaceholder, isReference, isStockWord, kindOfName, looksRandom } from './words';

export function* credentialSpans(text: string): Generator<Span> {
  yield* inHeaders(text);
  yield* inAddresses(text);
  yield* inParameters(text);
}

/** A header's name and what leads to its value, as logs, dumps and calls write them. */
const HEADER =
  /(authorization|cookie|(?:api|auth|access|subscription|functions)[-_]?key|\bx-[\w-]{0,30}(?:token|secret|key|password)|private-token)(?:\\?["']\]?[ \t]?(?::|=>?|,)|:|[ \t]?=>?)[ \t]{0,20}(?:\[\s{0,20})?(?:b?(\\?["'`]))?/gi;
const MAX_HEADER = 8000;
const SCHEME = /^(basic|bearer|token|digest|negotiate|ntlm|api-?key|key|bot|ssws|oauth|dpop)$/i;
const CREDENTIAL = /^(?:([A-Za-z][\w-]{0,30}) +)?([\w.~+/:|!@#*^-]{4,}=*)(?=$|[\s"'`,;)\]}\\&])/;
const WITH_PARAMETERS = /^[A-Za-z][\w-]{0,30} +(?=\w+=(?:\\?")?[\w/[])/;
const PARAMETER = /(?<![\w.-])([\w.-]+)=(?:\\?")?([^\s"'`,;\\]+)/g;
const CODE = /^[A-Za-z_]+\d{0,3}(\.[A-Za-z_]+\d{0,3})*$/;

function* inHeaders(text: string): Generator<Span> {
  const headers = [...text.matchAll(HEADER)];
  for (const [number, { 0: lead, 1: name, 2: quote, index }] of headers.entries()) {
    const start = index + lead.length;
    // After a name in quotes, a bare value is code. So is a list of longer names.
    if ((!quote && /["']/.test(lead)) || (lead.includes(',') && /\w/.test(text.charAt(index - 1)))) continue;
    // A cookie may be named like a header. Stopping at the next but one keeps the search linear.
    const limit = Math.min(start + MAX_HEADER, headers[number + 2]?.index ?? text.length);
    const [line = ''] = text.slice(start, limit).split(/[\r\n]|\\[rn]/, 1);
    const value = quote ? line.split(quote === '"' ? /(?<!\\)"/ : quote, 1)[0]! : line;
    const isCookie = /cookie/i.test(name!);
    const hasParameters = isCookie ? /^[\w.-]+=[^\s=>]/.test(value) : WITH_PARAMETERS.test(value);
    const spans = hasParameters ? secretParameters(value) : isCookie ? [] : credentialIn(value, name!, !!quote);
    for (const [from, to] of spans) yield [start + from, start + to];
  }
}

function secretParameters(value: string): Span[] {
  return [...value.matchAll(PARAMETER)]
    .filter(([, name = '', given = '']) => {
      if (isPlaceholder(given) || /^(path|domain|expires|max-age|samesite|uri|realm|algorithm)$/i.test(name))
        return false;
      if (/^[A-Za-z_][\w.]*[([]/.test(given)) return false;
      return (
        /sess|sid|auth|jwt|token|secret|key|pass|sig|response|remember/i.test(name) ||
        /^(?=.*\d).{8}|^.{16}/.test(given)
      );
    })
    .map(endOf);
}

function credentialIn(value: string, name: string, isQuoted: boolean): Span[] {
  const match = CREDENTIAL.exec(value);
  if (!match) return [];
  const [whole, scheme, credential = ''] = match;
  if (isPlaceholder(credential) || SCHEME.test(credential) || /^(\w+:)?\/\//.test(credential)) return [];
  const isAlone = /^\s*($|["'\]])/.test(value.slice(whole.length));
  const isWord = /^[A-Za-z][a-z]*[.:!=]?$/.test(credential);
  const isName = /^[A-Za-z_.:-]+$/.test(credential) && !looksRandom(credential) && /key|token|auth/i.test(credential);
  let isLiteral: boolean;
  if (scheme && SCHEME.test(scheme))
    isLiteral = !isWord || (isAlone && !/^(auth\w+|scheme|header)s?$/.test(credential));
  else if (scheme)
    isLiteral = /^[A-Z]/.test(scheme) && /authorization/i.test(name) && !isWord && (isAlone || /\d/.test(credential));
  else if (isQuoted)
    isLiteral =
      isAlone &&
      credential.length >= 6 &&
      !isWord &&
      !isName &&
      !/^[A-Z][a-z]+(-[A-Z][a-z]+)+$|^[a-z]+-[a-z]+$/.test(credential);
  else
    isLiteral =
      looksRandom(credential) ||
      (/\d|-.*-/.test(credential) && (!CODE.test(credential) || (name.includes('-') && !credential.includes('.'))));
  if (isLiteral) return [endOf(match)];
  // What was taken for a scheme may be the credential, with other words after it.
  return scheme && !isQuoted ? credentialIn(scheme, name, false) : [];
}

/** The password runs to the last `@`, as people forget to escape theirs. */
const URL_PASSWORD = /:\\?\/\\?\/([\w.%+~@-]{0,128}):(?!\d+[?#])([^\s/'"`]{3,256})(?=@(?!example\.|sha256:)[\w[])/g;
const URL_TOKEN = /:\/\/([\w.~%-]{12,256})(?=:?@[\w[])/g;
const OTHER_PASSWORDS = [
  /jdbc:oracle:\w{1,10}:\w{1,64}\/([^\s@'"]{3,128})(?=@)/g,
  /(?<=\w):([^\s:@'"`]{3,128})(?=@(?:tcp|unix)\()/g,
  /\s(?:-u|--user)[ =]["']?[\w.@-]{1,64}:(?!\d+\s)(?<=\bcurl\b.{1,300})([^\s'"]{3,256})/g,
];

function* inAddresses(text: string): Generator<Span> {
  for (const match of text.matchAll(URL_PASSWORD)) {
    const password = match[2]!;
    if (!isReference(password) && !isStockWord(password) && !/^[$%]\w*\(|[{}]/.test(password)) yield endOf(match);
  }
  for (const match of text.matchAll(URL_TOKEN)) if (looksRandom(match[1]!)) yield endOf(match);
  for (const pattern of OTHER_PASSWORDS)
    for (const match of text.matchAll(pattern)) if (!isPlaceholder(match[1]!)) yield endOf(match);
}

const QUERY_PARAMETER = /(?:\?|(?<![&\s])&(?:amp;)?)([\w.-]{1,40})=([^\s&#"'`<>\\]{3,2000})/g;
const CONNECTION_PASSWORD =
  /(?<![\w.$?&-])(?:password|pwd|accountkey|sharedaccess(?:key|signature)|(?:client ?)?secret|accesskey)( ?= ?)("[^"\n]{1,200}"(?=;)|'[^'\n]{1,200}'(?=[; "])|\{[^}\n]{1,200}\}(?=;|["']|$)|[^\s;"'`]{3,500})/gim;
/** Another setting of a connection string. In code, a comma or a quotation mark would be beside it. */
const CONNECTION_SETTING =
  /(?<![\w.$-])(?:server|host|data source|user id|uid|user(?:name)?|database|dbname|initial catalog|endpoint|accountname|driver|dsn)(?:=[^\s"'`,;=()]+ \w+=|=[^"'`;\n]{1,200};\s?\w[\w ]{0,30}=| = [^"'`;\n]{1,200}; ?\w+ \w+ = )|;\s?(?:server|host|data source|user id|uid|database)=|jdbc:\w+:|:\d{2,5},\w+=/i;
const NEARBY = 200;

function* inParameters(text: string): Generator<Span> {
  for (const match of text.matchAll(QUERY_PARAMETER)) {
    const [, name = '', value = ''] = match;
    const kind = name === 'pwd' ? 'secret' : kindOfName(name);
    if (kind !== 'secret' && !(kind === 'doubtful' && looksRandom(value))) continue;
    if (!isPlaceholder(value) && !/[{}]/.test(value)) yield endOf(match);
  }
  for (const match of text.matchAll(CONNECTION_PASSWORD)) {
    const { 2: value = '', index } = match;
    const [start, end] = endOf(match);
    const before = text
      .slice(Math.max(0, index - NEARBY), index)
      .split('\n')
      .at(-1)!;
    const after = text.slice(end, end + NEARBY).split('\n', 1)[0]!;
    if (/(, |\()$/.test(before) || !CONNECTION_SETTING.test(before + match[0] + after)) continue;
    const isWrapped = /^["'{]/.test(value);
    const bare = isWrapped ? value.slice(1, -1) : value;
    if (
      isPlaceholder(bare) ||
      /^["']\s*[+.]|^\{[A-Za-z_.]*\d?\}|^[A-Za-z_]+(\.[A-Za-z_]+)*\.(password|pwd)$/i.test(value)
    )
      continue;
    yield isWrapped ? [start + 1, end - 1] : [start, end];
  }
}
