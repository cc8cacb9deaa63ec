import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Project } from '../../project/project';
import type { TextFile } from '../../project/text-file';
import { indentOf } from '../../text';
import { generatedRows } from './generated';
import { outline, type Definition } from './outline';

export interface FileLine {
  file: string;
  line: number;
}

export const distinctLines = (places: FileLine[]): FileLine[] => [
  ...new Map(places.map(({ file, line }) => [`${line}:${file}`, { file, line }])).values(),
];

export interface LineRange {
  startLine: number;
  endLine: number;
}

/** A function, or a stretch of code outside any: the unit that evidence ranks and the brain reads. */
export interface Section extends LineRange {
  file: string;
  name: string;
  /** Its code and the comment above it, without the sections inside it. */
  text: string;
  isFunction: boolean;
}

const MAX_BYTES = 2 ** 21;
const MAX_STRETCH = 40;
const COMMENT = /^\s*(\/[/*]|\*|#|--|@)/;

const lengthOf = ({ startLine, endLine }: LineRange): number => endLine - startLine + 1;

export const holds = ({ startLine, endLine }: LineRange, line: number): boolean => startLine <= line && line <= endLine;

/** `add` of `Cart.add`. */
export const lastName = ({ name }: { name: string }): string => name.slice(name.lastIndexOf('.') + 1);

/** Without docstrings and the lines that are only a comment. */
export const withoutComments = (code: string): string =>
  code.replace(/"""[^]*?"""|^[ \t]*(?:\/[/*]|\*[ /]|# ).*/gm, '');

/** A file divided into sections, so that each line of code that no compiler added belongs to exactly one. */
export class Source {
  readonly sections: Section[];
  private readonly owners: (Section | undefined)[];
  private readonly docstringLines = new Set<number>();

  constructor(
    readonly file: string,
    readonly lines: string[],
    readonly definitions: Definition[],
  ) {
    this.owners = new Array<Section | undefined>(lines.length);
    const generated = /\.[cm]?js$/.test(file) ? generatedRows(lines) : new Set<number>();
    this.sections = definitions
      .filter(({ isClass, startLine }) => !isClass && !generated.has(startLine - 1))
      .map(({ name, startLine, endLine }) => ({ file, name, startLine, endLine, text: '', isFunction: true }));
    for (const section of this.sections) {
      let first = section.startLine - 1;
      while (first > 0 && COMMENT.test(lines[first - 1]!)) first--;
      this.owners.fill(section, first, section.endLine);
    }
    for (const { startLine, endLine } of definitions.flatMap(({ docstring }) => docstring ?? [])) {
      for (let line = startLine; line <= endLine; line++) this.docstringLines.add(line);
    }
    this.addStretches(generated);
    for (const [row, owner] of this.owners.entries()) if (owner) owner.text += `${lines[row]}\n`;
  }

  sectionAt(line: number): Section | undefined {
    return this.owners[line - 1];
  }

  /** The lines of a range with their numbers, without docstrings. */
  codeIn({ startLine, endLine }: LineRange): { line: number; text: string }[] {
    return this.lines
      .slice(startLine - 1, endLine)
      .map((text, row) => ({ line: startLine + row, text }))
      .filter(({ line }) => !this.docstringLines.has(line));
  }

  /** The innermost section that holds the whole range, else the one in which it starts. */
  sectionAround({ startLine, endLine }: LineRange): Section | undefined {
    const first = this.sectionAt(startLine);
    if (first && holds(first, endLine)) return first;
    return this.sections.findLast((section) => holds(section, startLine) && holds(section, endLine)) ?? first;
  }

  /** Tables, constants, and all code in a language with no grammar: cut where a blank line ends a statement. */
  private addStretches(generated: Set<number>): void {
    let open: Section | undefined;
    for (const [row, line] of this.lines.entries()) {
      const isTaken = this.owners[row] || generated.has(row);
      if (isTaken) open = undefined;
      if (isTaken || !line.trim()) continue;
      const isAfterGap = !this.lines[row - 1]?.trim();
      const isFresh = open && isAfterGap && (indentOf(line) === 0 || lengthOf(open) > MAX_STRETCH / 4);
      if (!open || isFresh || lengthOf(open) >= MAX_STRETCH) {
        open = { file: this.file, name: '', startLine: row + 1, endLine: row + 1, text: '', isFunction: false };
        this.sections.push(open);
      }
      this.owners.fill(open, open.endLine - 1, row + 1);
      open.endLine = row + 1;
    }
    let previous: Section | undefined;
    for (const stretch of this.sections.filter(({ isFunction }) => !isFunction)) {
      const code = this.codeIn(stretch).flatMap(({ text }) => (COMMENT.test(text) ? [] : text));
      // The rest of a long table goes by the table's name.
      const goesOn = previous?.endLine === stretch.startLine - 1 && indentOf(code[0] ?? '') > 0;
      stretch.name = goesOn ? previous!.name : stretchName(code);
      previous = stretch;
    }
  }
}

const NAME = String.raw`(?<![\p{L}\w$])[\p{L}_$][\p{L}\w$]*`;
/** A name before what declares or assigns it. Before a bracket it needs a word ahead of it, or it is only a call. */
const DECLARED = new RegExp(String.raw`${NAME}(?=\s*(?:=(?!=)|\??:(?!:)|[<{]|extends\b))|(?<=\w )${NAME}(?=\()`, 'gu');
const STRING = /(["'`]).*?(?:\1|$)/g;
const IMPORT = /^\s*(?:import|from \S+ import|(?:pub )?use|using|package|export (?:type )?[{*])(?:(?<=\W)|\s)/;
const CONTROL =
  /^[\s}]*(?:if|elif|else|for|while|do|switch|case|try|catch|except|finally|with|return|throw|raise|new|await)\b/;
const KEYWORD = /^(?:function|async|default|const|let|var|type|class|struct|enum|static|public|private|protected)$/;

/** What to call these lines of code outside any function. Imports and bare brackets have no name, and are no suspects. */
export function stretchName(code: string[]): string {
  const lines = code.map((line) => line.slice(0, 200));
  const declared = lines
    .filter((line) => !IMPORT.test(line) && !CONTROL.test(line))
    .flatMap((line) => line.replace(STRING, '""').match(DECLARED) ?? [])
    .find((name) => !KEYWORD.test(name));
  const opening = lines.find((line) => /\p{L}/u.test(line) && !line.includes('use strict'));
  return declared ?? (opening && !IMPORT.test(opening) ? '(statements)' : '');
}

/** A trace can name anything: a folder, a secret file, a name that the system rejects. None of that is an error. */
export const readIfAllowed = (project: Project, file: string): Promise<TextFile | undefined> =>
  project.read(file).catch(() => undefined);

/** The project's files as sections, each read once. */
export class Sources {
  private readonly opened = new Map<string, Promise<Source | undefined>>();

  constructor(
    readonly project: Project,
    readonly signal: AbortSignal,
  ) {}

  /** Undefined for what is missing, binary, huge, or not for a model to see. */
  open(file: string): Promise<Source | undefined> {
    if (!this.opened.has(file)) this.opened.set(file, this.divide(file));
    return this.opened.get(file)!;
  }

  private async divide(file: string): Promise<Source | undefined> {
    await yieldToEventLoop();
    this.signal.throwIfAborted();
    const content = await readIfAllowed(this.project, file);
    if (!content || content.isBinary || content.bytes.length > MAX_BYTES) return undefined;
    return new Source(file, content.lines, await outline(file, content.text));
  }
}
