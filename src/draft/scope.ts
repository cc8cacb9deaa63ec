// The nesting of a text, read from its indentation and brackets, so that it holds for any language.
import { isFiller } from './hunks';

/** Lines `start` up to but not including `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
}

/** A line and those nested under it, such as a function. */
export interface Block {
  header: string;
  line: number;
  body: Scope;
}

/** People put these at any indentation. */
const BLANK_OR_COMMENT = /^\s*($|\/\/|\/\*|#|--)/;

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** A whole text, or the body of one of its blocks. */
export class Scope implements Span {
  private index?: Map<string, number[]>;
  private outermost?: Block[];

  constructor(
    readonly lines: string[],
    readonly start = 0,
    readonly end = lines.length,
  ) {}

  /** Those directly in this scope. */
  get blocks(): Block[] {
    if (this.outermost) return this.outermost;
    const blocks: Block[] = [];
    for (let line = this.start; line < this.end;) {
      const [header, end] = [this.lines[line]!, this.endOfBlock(line)];
      if (end > line + 1) blocks.push({ header, line, body: new Scope(this.lines, line + 1, end) });
      line = end;
    }
    return (this.outermost = blocks);
  }

  /** Where a line occurs, at any depth. */
  placesOf(text: string): number[] {
    if (!this.index) {
      this.index = new Map();
      for (let line = this.start; line < this.end; line++) {
        const places = this.index.get(this.lines[line]!);
        if (places) places.push(line);
        else this.index.set(this.lines[line]!, [line]);
      }
    }
    return this.index.get(text) ?? [];
  }

  slice({ start, end }: Span = this): string[] {
    return this.lines.slice(start, end);
  }

  private endOfBlock(line: number): number {
    const header = this.lines[line]!;
    if (BLANK_OR_COMMENT.test(header)) return line + 1;
    let end = this.endOfNested(line);
    // A body may open on a later line: under a signature, or after its list of parameters.
    const goesOn = (next: string): boolean =>
      indentOf(next) === indentOf(header) && /^\s*(\{\s*$|\).*[{:]\s*$)/.test(next);
    while (end < this.end && !isFiller(header) && goesOn(this.lines[end]!)) end = this.endOfNested(end);
    return end;
  }

  private endOfNested(opening: number): number {
    const depth = indentOf(this.lines[opening]!);
    const hasBracket = /[{([]\s*$/.test(this.lines[opening]!);
    let end = opening + 1;
    let hasLeft = false;
    for (let line = end; line < this.end; line++) {
      const text = this.lines[line]!;
      if (BLANK_OR_COMMENT.test(text)) continue;
      const indent = indentOf(text);
      // Up to its closing bracket, a block also holds what is not indented as it should be.
      if (hasBracket && indent === depth && /^\s*[})\]]/.test(text)) return line;
      hasLeft ||= indent <= depth;
      if (!hasLeft) end = line + 1;
      else if (!hasBracket) break;
    }
    return end;
  }
}
