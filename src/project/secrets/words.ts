// What a name or a value says about itself.

const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Switches, modes, and what manuals, images and tests use for a password. They turn up all over innocent text. */
const STOCK = wordSet(`
  true false yes no on off null nil none undefined empty enabled disabled required optional auto always never default
  development dev production prod staging local localhost debug info warn error strict lax include omit string
  password passwd pass pwd pw secret token key api apikey auth access refresh jwt session cookie bearer basic credentials
  test testing fake dummy mock example sample demo placeholder changeme change me todo redacted hidden value
  your my the a some here new old good bad wrong valid invalid expired foo bar baz abc xyz
  admin root user username guest app db database docker postgres postgresql mysql mariadb mongo redis rabbitmq elastic
`);

/** The commonest words of code and its comments. Shorter ones are never looked for. */
const EVERYDAY = wordSet(`
  this that these those there then than they them their with without from into over only also each both same other more
  have been were will would should must does what when where which while because about after before just like used
  self super return const class function import export public private static async await else case break continue
  type name data file path line list text code main read write open close start stop next first last error result
`);

/** `dbPassword`, `DB_PASSWORD` and `db.password` all give `db password`. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+|\d+/g) ?? [];

export const isStockWord = (value: string): boolean => STOCK.has(value.toLowerCase());

export const isEverydayWord = (value: string): boolean => isStockWord(value) || EVERYDAY.has(value.toLowerCase());

/** What stands where a secret would: `${password}`, `$PW`, `{0}`, `%s`, `<token>`, `***`. */
export const isReference = (value: string): boolean =>
  /^(\$[A-Za-z_]+|\$\d|%(\(\w+\))?[a-z]|%\w+%|:\w+|[*x.…]+)$|\$[{(]|#\{|\{[\w.[\]()]*\}|\{\{|^<.*>$|\[secret]/i.test(
    value,
  );

/** A reference, or what nobody would take for a secret, such as `test-token-123`. */
export const isPlaceholder = (value: string): boolean =>
  isReference(value) ||
  (/^[\w.-]+$/.test(value) && wordsOf(value).every((word) => STOCK.has(word) || /^\d{1,3}$/.test(word)));

/** Whether a machine made it up: a long run in which digits or capitals come and go as in no word. */
export const looksRandom = (value: string): boolean =>
  /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.test(value) ||
  (value.match(/[A-Za-z\d]{10,}/g) ?? []).some((run) => {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)!.length;
    return pieces >= 4 && run.length / pieces < (/\d/.test(run) ? 4.5 : 3);
  });

const SECRET_ENDING =
  /(secrets?|tokens?|passwords?|passwd|passphrase|passcode|(ssh|pg|db|smtp|mail)pass|credentials?|(api|access|secret|private|account|master|signing|encryption)keys?|. key|(api|secret) keys|\b(pass|pw|psw|pswd|creds|salt|pepper|pin)|. pwd)( (key|base|value|hash|base 64|b 64|\d+|dev|test|live|staging|prod|production|old|new))*$/;
const LOOKUP_KEY =
  /\b(sort|partition|range|hash|row|foreign|primary|unique|cache|storage|routing|object|group|project|config|context|message|hot|meta|public) key( \d+)?$/;
const DOUBTFUL_ENDING =
  /\b(keys?|auth|authorization|dsn|pat|sig|signature|cookie|seed|mnemonic|license|login)( (data|\d+))?$|\bsession\b(?!.* (id|type|class|desktop|address|manager)$)/;
const DESCRIPTIVE_ENDING =
  /(name|host|hosts|server|domain|region|zone|model|env|environment|mode|level|bucket|queue|topic|path|dir|folder|file|locale|lang|tz|version|user|\bdatabase|schema|table|title|description|type|format|driver|engine|provider|backend|runtime|image|tag|branch|prefix|project|module|class|scopes?|origins?|options|opts|flags|charset|encoding|algorithm|email|from|\bid|\bcurrency|theme)$/;

/** `doubtful` is for names such as `auth` and a bare `key`, and `descriptive` for those such as `REGION`. */
export type NameKind = 'secret' | 'doubtful' | 'descriptive' | 'neutral';

export function kindOfName(name: string): NameKind {
  const words = wordsOf(name).join(' ');
  if (LOOKUP_KEY.test(words)) return 'descriptive';
  if (SECRET_ENDING.test(words) && !/\b(max|min|num|allow|use)\b.* (tokens|credentials)$/.test(words)) return 'secret';
  if (DOUBTFUL_ENDING.test(words)) return 'doubtful';
  return DESCRIPTIVE_ENDING.test(words) ? 'descriptive' : 'neutral';
}
