import { encodedForms, escapedForms } from './encodings';
import type { Span } from './span';
import { isEverydayWord, kindOfName } from './words';

/** Forms are looked up by their first characters, so one pass finds any number of them. */
const HEAD = 4;
/** A value this long is no part of another word by chance. */
const DISTINCT = 12;
/** So much of a value beside an ellipsis is what a cut has left of it. */
const MIN_PIECE = 8;
const CUT_AFTER = /^\s?\[?(…|\.{3})/;
/** Also a line of a diff, which may leave out what both sides start with. */
const CUT_BEFORE = /(?:…\]?\s?|\.{3}|(?:^|\s)[-+] )(?=(\S{8}))/g;
/** Lines as `base64` and `xxd -p` break them. */
const WRAPPED = /(?<![A-Za-z\d+/])(?:[A-Za-z\d+/]{60,76}\r?\n){1,5000}[A-Za-z\d+/=]*/g;
const ASSIGNMENT = /(?<![\w.-])([\w.-]{2,60})(?:["']? ?(?:=>|[:=]) ?["']|=|: )(?=([^\s"',;&]{1,20})(?:["'&\r\n]|$))/g;

const headAt = (text: string, at: number): number =>
  (((text.charCodeAt(at) * 31 + text.charCodeAt(at + 1)) * 31 + text.charCodeAt(at + 2)) * 31 +
    text.charCodeAt(at + 3)) &
  0xffff;

interface Form {
  text: string;
  /** It counts only where it is not part of a longer word. */
  isWord: boolean;
}

/** Finds given values in a text, however they are escaped or encoded. */
export class KnownValues {
  private readonly byHead = new Map<number, Form[]>();
  private readonly hasHead = new Uint8Array(0x10000);
  /** Values that are also ordinary words or numbers. They are hidden only where a secret's name is given them. */
  private readonly common = new Set<string>();
  /** The long values, a line each. */
  private readonly long: string;

  /** `isOrdinary` knows the words that the project uses for other things. */
  constructor(values: string[], isOrdinary: (word: string) => boolean = () => false) {
    const lines = new Set(values.flatMap((value) => value.split('\n')).map((line) => line.trim()));
    const distinct: string[] = [];
    for (const value of lines) {
      const isCommon =
        value.length < HEAD || /^\d{1,4}$|^[\W_]{1,7}$/.test(value) || isEverydayWord(value) || isOrdinary(value);
      if (!isCommon) distinct.push(value);
      else if (kindOfName(value) === 'neutral' && !/^(true|false|null|none|undefined|string)$/i.test(value))
        this.common.add(value);
    }
    for (const value of distinct) {
      const isWord = value.length < DISTINCT && /^([A-Za-z]+|\d+|.{1,5})$/.test(value);
      for (const text of new Set(escapedForms(value))) this.add({ text, isWord });
      for (const text of new Set(encodedForms(value))) this.add({ text, isWord: false });
    }
    this.long = distinct.flatMap((value) => (value.length >= DISTINCT ? `${value}\n` : [])).join('');
  }

  *spans(text: string): Generator<Span> {
    yield* this.plainSpans(text);
    if (this.byHead.size) yield* this.acrossLines(text);
    if (this.long) yield* this.afterCuts(text);
    if (this.common.size) yield* this.assigned(text);
  }

  plainSpans(text: string): Span[] {
    const spans: Span[] = [];
    for (let at = 0; this.byHead.size && at + HEAD <= text.length; at++) {
      const head = headAt(text, at);
      if (!this.hasHead[head]) continue;
      for (const form of this.byHead.get(head)!) {
        const end = at + sharedLength(text, at, form.text);
        const isWhole = end - at === form.text.length;
        if (isWhole ? !form.isWord || standsAlone(text, at, end) : isCutAt(text, at, end)) spans.push([at, end]);
      }
    }
    return spans;
  }

  private add(form: Form): void {
    const head = headAt(form.text, 0);
    this.hasHead[head] = 1;
    if (!this.byHead.get(head)?.push(form)) this.byHead.set(head, [form]);
  }

  private *acrossLines(text: string): Generator<Span> {
    for (const { 0: block, index } of text.matchAll(WRAPPED)) {
      const spans = this.plainSpans(block.replace(/\s/g, ''));
      const places = spans.length ? [...block.matchAll(/\S/g)].map((character) => index + character.index) : [];
      for (const [start, end] of spans) yield [places[start]!, places[end - 1]! + 1];
    }
  }

  private *afterCuts(text: string): Generator<Span> {
    for (const { 0: cut, 1: piece, index } of text.matchAll(CUT_BEFORE)) {
      const from = this.long.indexOf(piece!);
      if (from < 0) continue;
      const [start, rest] = [index + cut.length, this.long.slice(from, this.long.indexOf('\n', from))];
      if (text.startsWith(rest, start)) yield [start, start + rest.length];
    }
  }

  private *assigned(text: string): Generator<Span> {
    for (const { 0: lead, 1: name, 2: value, index } of text.matchAll(ASSIGNMENT)) {
      const start = index + lead.length;
      if (this.common.has(value!) && kindOfName(name!) === 'secret') yield [start, start + value!.length];
    }
  }
}

function sharedLength(text: string, at: number, form: string): number {
  let length = 0;
  while (length < form.length && text.charCodeAt(at + length) === form.charCodeAt(length)) length++;
  return length;
}

const isCutAt = (text: string, start: number, end: number): boolean =>
  end - start >= MIN_PIECE && CUT_AFTER.test(text.slice(end, end + 5));

/** An escape or a colour code before it is no part of the word. */
const standsAlone = (text: string, start: number, end: number): boolean =>
  /(^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2}|\[[\d;]*m)$/.test(text.slice(Math.max(0, start - 12), start)) &&
  !/[A-Za-z\d]/.test(text.charAt(end));
