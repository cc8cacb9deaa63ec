// Reads names and values out of a settings file. One lenient reader serves every format, because a file that its own
// parser would reject holds its secrets all the same, and because programs differ on comments and escapes.
import { indentOf } from '../../text';
import { isScript } from './files';

export interface Setting {
  name: string;
  value: string;
  /** The name of the section, list or object that holds it. */
  parent: string;
}

const QUOTED = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^]|'')*'(?!')|'[^']*'|${'`[^`]*`'}`;
const STRINGS = new RegExp(QUOTED, 'g');
const OPENS_QUOTED = new RegExp(`^(?:${QUOTED})`);
/** A pair anywhere in a line: `{ a: "b" }`, `'a' => 'b'`, `define('a', 'b')`, `config['a'] = 'b'`. */
const QUOTED_PAIR = new RegExp(
  String.raw`(?<![\w.-])([\w.-]+)(?:["']\]?\s*(?:=>|[:=,])|\s*(?:=>|:=|[:=]))\s*[rb]?(${QUOTED})`,
  'g',
);
/** A name, and all that it is given on its line: `a: str = 'b'`, `a = ('b', 'c')`, `a: env.A || 'b'`. */
const ASSIGNED = /^[ \t]*(?:(?:export|const|let|var) )*["']?([\w.$-]+)["']?[ \t]*[:=](.*)/gm;
const INLINE_PAIR = /[{,]\s*([\w.-]+)\s*[:=]\s*([^\s"'{[,}][^,}]*)/g;
const LINE_PAIR = /^(?:export |set |- )?\s*["']?((?:\/\/\S+:)?[\w.@/-]+(?: \w+)?)["']?\s*(?:=|:(?!\/\/))\s*(.*)$/;
const MARKUP_PAIRS = [
  /<([\w.:-]+)[^<>]*>([^<>]+)<\//g,
  /\b(?:key|name)="([^"]+)"\s+value="([^"]*)"/g,
  /<key>([^<]+)<\/key>\s*<string>([^<]*)/g,
];
const MAX_QUOTED = 20_000;

export function settingsIn(name: string, content: string): Setting[] {
  const text = content.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const pairs = (pattern: RegExp): Setting[] =>
    [...text.matchAll(pattern)].flatMap(([, name = '', value = '']) =>
      readings(value).map((value) => ({ name, value, parent: '' })),
    );
  if (/netrc$/i.test(name)) return pairs(/\b(password|account)\s+("[^"]*"|\S+)/g);
  if (/pgpass$/i.test(name)) return pairs(/^(?:[^:\n]*:){4}()(.+)/gm).map((each) => ({ ...each, name: 'password' }));
  if (/^\s*</.test(text)) return [...MARKUP_PAIRS.flatMap(pairs), ...pairs(QUOTED_PAIR)].flatMap(withoutEntities);
  return inJson(text) ?? [...byLine(text, isScript(name)), ...pairs(QUOTED_PAIR), ...defaultsIn(text)];
}

/** The last string in an expression is its default, or the password after a user. Capitals alone name a variable. */
const defaultsIn = (text: string): Setting[] =>
  [...text.matchAll(ASSIGNED)].flatMap(([, name = '', expression = '']) => {
    const last = /^\s*["'`{]/.test(expression) ? undefined : expression.match(STRINGS)?.at(-1);
    return last && !/^.[A-Z\d_]+.$/.test(last) ? readings(last).map((value) => ({ name, value, parent: '' })) : [];
  });

function inJson(text: string): Setting[] | undefined {
  const flatten = (value: unknown, name: string, parent: string): Setting[] => {
    if (Array.isArray(value)) return value.flatMap((item) => flatten(item, name, parent));
    if (!(value instanceof Object)) return [{ name, value: String(value), parent }];
    const entries = Object.entries(value);
    // As in `{ "name": "DB_PASSWORD", "value": … }`.
    const label: unknown = entries.find(([key]) => /^(name|key)$/i.test(key))?.[1];
    return entries.flatMap(([key, item]) =>
      flatten(item, /^value$/i.test(key) ? (typeof label === 'string' ? label : name) : key, name),
    );
  };
  try {
    return /^\s*[{[]/.test(text) ? flatten(JSON.parse(text), '', '') : undefined;
  } catch {
    return undefined;
  }
}

/** A line with no name of its own, as in a list, a block of text or a key, goes by the name above it. */
function* byLine(text: string, isCode: boolean): Generator<Setting> {
  let section = '';
  let above: { indent: number; name: string }[] = [];
  let readUpTo = 0;
  for (const { 0: line, index } of text.matchAll(/^.*\S/gm)) {
    if (index < readUpTo) continue;
    const isComment = /^\s*(#|;|\/\/ )/.test(line);
    const bare = line.trim().replace(/^(#|;|\/\/ )[#\s]*/, '');
    const heading = /^\[\[?([^\]"']+)\]+$/.exec(bare)?.[1];
    if (heading) [section, above] = [heading, []];
    if (heading || /^-{3,}/.test(bare)) continue;
    const indent = indentOf(line) + Number(bare.startsWith('- '));
    if (!isComment) above = above.filter((each) => each.indent < indent);
    const parent = above.at(-1)?.name ?? section;
    const [, name, rest = ''] = /^[A-Za-z\d+/]{20,}=*$/.test(bare) ? [] : (LINE_PAIR.exec(bare) ?? []);
    if (isComment && (name === undefined || name.includes(' '))) continue;
    if (name !== undefined && !isComment) above.push({ indent, name });
    const written = name === undefined ? bare.replace(/^- /, '') : rest;
    const start = index + line.length - written.length;
    const quoted = OPENS_QUOTED.exec(text.slice(start, start + MAX_QUOTED))?.[0];
    if (quoted && !isCode && !isComment) readUpTo = start + quoted.length;
    const isCollection = /^\[.*\],?$|^\{.*\},?$/.test(written);
    const values = quoted ? [quoted] : isCode ? [] : isCollection ? itemsOf(written) : [written];
    for (const value of values.flatMap(readings))
      yield name === undefined ? { name: parent, value, parent: '' } : { name, value, parent };
    for (const [, inner = '', value = ''] of isCollection && !isCode ? written.matchAll(INLINE_PAIR) : [])
      yield { name: inner, value: value.trim(), parent: name ?? parent };
  }
}

const itemsOf = (collection: string): string[] =>
  collection.startsWith('[') ? (collection.match(STRINGS) ?? collection.slice(1, -1).split(',')) : [];

/** Every value that some program would take this for. */
function readings(written: string): string[] {
  const [, quote, inner = ''] = /^("""|'''|["'`])([^]*)\1$/.exec(written) ?? [];
  // Some programs end it at the first quotation mark, escaped or not.
  if (quote) return [...new Set([inner, unescaped(inner), inner.replaceAll("''", "'"), inner.split(quote)[0]!])];
  const value = written
    .replace(/\s[#;].*/, '')
    .replace(/^[&!]\S+ /, '')
    .trim();
  // For some programs a `#` within a bare value starts a comment, and for others it is part of the value.
  return /^[|>][+-]?$|^[[\]{}(),]*$/.test(value) ? [] : [...new Set([value, unescaped(value), value.split('#')[0]!])];
}

const unescaped = (text: string): string =>
  text.replace(/\\(u[\da-f]{4}|.)/gi, (_, escape: string) =>
    escape.length > 1
      ? String.fromCharCode(parseInt(escape.slice(1), 16))
      : ({ n: '\n', r: '\r', t: '\t' }[escape] ?? escape),
  );

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const withoutEntities = (setting: Setting): Setting[] => [
  setting,
  { ...setting, value: setting.value.replace(/&(\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole) },
];
