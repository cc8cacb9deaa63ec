// Secrets that their own shape gives away.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { anyOf } from '../../text';
import { KnownValues } from './known-values';
import type { Span } from './span';

export function* tokenSpans(text: string): Generator<Span> {
  for (const { 0: token, index } of text.matchAll(TOKEN)) yield [index, index + token.length];
  yield* listedTokens(text);
  yield* privateKeys(text);
}

/** These read files, heed comments in the text, or hide a whole address or key where a part of it is enough. */
const UNUSED_RULES = /-(gcp|filter-comments|basicauth|database-connection-string|privatekey)$/;
/** The rules see only words that could be tokens, cut to a length that keeps any pattern's cost linear. */
const LONG_WORD = /(?<![\w+/.:=-])[\w+/.:=-]{20,}/g;
const MAX_WORD = 2000;
/** Room for the name that a token is assigned to. */
const LEAD = 40;

type Scan = (source: { content: string; filePath: string; ext: string }) => void;
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file: Scan };
}
let scans: Scan[] | undefined;
let reported: { range: Span; message?: { KEY?: string } }[] = [];

/** secretlint's engine is asynchronous, and its rules are not, so they are called with the little that they use of it. */
function createScans(): Scan[] {
  const context = {
    createTranslator: () => (_: string, data: unknown) => data,
    report: (finding: (typeof reported)[number]) => reported.push(finding),
  };
  return (rules as Rule[])
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => rule.create(context, {}).file);
}

function* listedTokens(text: string): Generator<Span> {
  const pieces = [...text.matchAll(LONG_WORD)]
    .filter(([word]) => /[\dA-Z]/.test(word))
    .map(({ 0: word, index }) => text.slice(Math.max(0, index - LEAD), index + Math.min(word.length, MAX_WORD) + 1));
  if (!pieces.length) return;
  const content = pieces.join('\n');
  reported = [];
  for (const scan of (scans ??= createScans())) scan({ content, filePath: '', ext: '' });
  const tokens = reported.map(({ range, message }) => message?.KEY ?? content.slice(...range));
  // Some rules also match names in code, such as `npm_config_…` and `SG.a.b`.
  const found = new Set(tokens.filter((token) => token.length >= 20 && /\d|[A-Z]{2}[a-z].*[A-Z]{2}/.test(token)));
  yield* new KnownValues([...found]).plainSpans(text);
}

/** Where a word starts, which keeps the search linear: also after an escape, a colour code or a shell's `:-`. */
const TOKEN_START = /(?:(?<![\w-])|(?<=\\[nt]|%[\dA-F]{2}|\[[\d;]*m|:-))/;
/** What secretlint lacks, or knows only at one length. */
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

const KEY_START = /(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)/;
/** The `n` of an escaped line break is no part of it. */
const BASE64 = /(?<!\\)[A-Za-z0-9+/]{2,}={0,2}/g;
const MIN_KEY_LINE = 40;
/** Room between a key's lines for headers, quotes and indentation. */
const MAX_KEY_GAP = 120;

/** Goes by the base64 that follows the marker, because code that handles keys names the markers too. */
function* privateKeys(text: string): Generator<Span> {
  let offset = 0;
  for (const [number, part] of text.split(KEY_START).entries()) {
    if (number > 0 && number % 2 === 0) for (const [from, to] of keyLines(part)) yield [offset + from, offset + to];
    offset += part.length;
  }
}

function* keyLines(text: string): Generator<Span> {
  const [body = ''] = text.split('-----END ', 1);
  const lines = [...body.matchAll(BASE64)];
  let position = 0;
  for (const [number, { 0: line, index }] of lines.entries()) {
    if (index - position > MAX_KEY_GAP) break;
    // Only the last line is short. A line number or a checksum may follow it.
    const isLast = position > 0 && body !== text && number >= lines.length - 2 && /\D/.test(line);
    if (line.length < MIN_KEY_LINE && !isLast) continue;
    position = index + line.length;
    yield [index, position];
  }
}
