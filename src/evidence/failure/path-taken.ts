import { indentOf, shorten } from '../../text';
import type { LineRange, Source } from '../code/source';

interface Line {
  line: number;
  text: string;
}

const MAX_LINE = 200;
/** A marker costs as much as a short line, so less than this is left as it is. */
const MIN_FOLDED = 60;
const OPENS_BLOCK = /(?:[:{]|=>)\s*(?:(?:#|\/\/).*)?$/;
const BRANCH = /^[\s}]*(?:if|elif|else|for|while|case|default|catch|except|try|finally|switch|match)\b/;
const GOES_ON = /^\s*(?:[)\]}]|(?:elif|else|case|default|catch|except|finally)\b)/;
const LEAVES = /^\s*(?:return|throw|raise|break|continue)\b/;

/**
 * A function as numbered lines. Comments and docstrings are left out, and each stretch that did not run is one marker
 * under its condition. It goes by indentation, which means the same in every language.
 */
export function pathTaken(source: Source, range: LineRange, ran: Set<number>): string[] {
  const comment = source.file.endsWith('.py') ? /^\s*#/ : /^\s*(?:\/\/|\/\*(?!.*\*\/\s*\S)|\*(?:\/| |$))/;
  const code = source.codeIn(range).filter(({ text }) => text.trim() && !comment.test(text));
  const rows: string[] = [];
  for (let at = 0; at < code.length;) {
    const skipped = untakenFrom(code, at, ran);
    if (skipped.map(({ text }) => text.trim()).join('').length >= MIN_FOLDED && skipped.length > 1) {
      rows.push(`${skipped[0]!.line}-${skipped.at(-1)!.line} …`);
      at += skipped.length;
    } else {
      const { line, text } = code[at++]!;
      rows.push(`${line} ${shorten(text, MAX_LINE)}`);
    }
  }
  return rows;
}

/** The rest of the block from this line on, if the line begins a branch or follows an exit, and none of it ran. */
function untakenFrom(code: Line[], at: number, ran: Set<number>): Line[] {
  const indent = indentOf(code[at]!.text);
  const before = code.slice(0, at);
  const previous = before.at(-1);
  if (!previous || GOES_ON.test(code[at]!.text)) return [];
  const end = code.findIndex(({ text }, row) => row > at && indentOf(text) < indent);
  const rest = code.slice(at, end < 0 ? undefined : end);
  if (rest.some(({ line }) => ran.has(line))) return [];

  if (indentOf(previous.text) < indent) {
    // A condition may take several lines, and a literal's braces open no branch.
    const opener = before.findLast(({ text }) => indentOf(text) < indent && !/^\s*[)\]]/.test(text))!;
    return OPENS_BLOCK.test(previous.text) && (BRANCH.test(opener.text) || /=>|\b(?:def|func)/.test(opener.text))
      ? rest
      : [];
  }
  const lastRun = before.findLast(({ line }) => ran.has(line));
  return lastRun && LEAVES.test(lastRun.text) && indentOf(lastRun.text) > indent ? rest : [];
}
