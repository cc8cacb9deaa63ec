import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import { KeptLines, type Line } from './kept-lines';

const LINE_LENGTH = 2_000;
/** A secret must still be whole when it is masked, so more is held than is shown. */
const SLACK = 8;
const MEASUREMENT = /\d ?(?:[nuµm]?s|sec\w*|[KMG]i?B)\b|\b(?:time|elapsed|took|duration|ms|rss|heap)\b/i;
const IS_CUT = /\[… (?:\d+ lines left out|line cut) …\]/;

/** Collects a command's output in bounded memory, keeping its beginning, its end and the failures between them. */
export class Output {
  private readonly held: KeptLines;
  private readonly hash = createHash('sha1');
  private count = 0;
  private openLine = '';

  constructor(private readonly failureStart?: RegExp) {
    this.held = new KeptLines(failureStart, SLACK);
  }

  write(chunk: string): void {
    const lines = (this.openLine + chunk).split('\n').map((line) => cutMiddle(line, LINE_LENGTH * SLACK));
    this.openLine = lines.pop() ?? '';
    this.hash.update(lines.filter((line) => line.length <= LINE_LENGTH * SLACK && !MEASUREMENT.test(line)).join(''));
    for (const line of lines) this.held.add({ number: this.count++, text: asDisplayed(line) });
  }

  /** What stands for the lines that its `text` lacks, if it lacks any. */
  digestFor(text: string): string | undefined {
    return IS_CUT.test(text) ? this.hash.copy().digest('hex') : undefined;
  }

  /**
   * `rewrite` sees the plain text before the final cuts, so that no cut leaves half of what it looks for.
   * It must keep every line where it is.
   */
  text(rewrite: (plain: string) => string): string {
    const held = [...this.held.lines(), { number: this.count, text: asDisplayed(this.openLine) }];
    const rewritten = rewrite(held.map(({ text }) => text).join('\n')).split('\n');
    const shown = new KeptLines(this.failureStart);
    held.forEach(({ number }, index) => shown.add({ number, text: cutMiddle(rewritten[index] ?? '', LINE_LENGTH) }));
    return shown.lines().flatMap(withGapBefore).join('\n');
  }
}

function withGapBefore({ number, text }: Line, index: number, lines: Line[]): string[] {
  const omitted = number - (lines[index - 1]?.number ?? -1) - 1;
  return omitted ? [`[… ${omitted} lines left out …]`, text] : [text];
}

const CONTROL = /[^\P{Cc}\t]/gu;

/** What a terminal would be left showing: no colour, and only the last state of a progress line. */
function asDisplayed(line: string): string {
  if (line.search(CONTROL) < 0) return line;
  return (stripVTControlCharacters(line).split('\r').findLast(Boolean) ?? '').replace(CONTROL, '');
}

function cutMiddle(line: string, length: number): string {
  if (line.length <= length) return line;
  const start = line.slice(0, length / 2).replace(/[\ud800-\udbff]$/, '');
  const end = line.slice(-length / 2).replace(/^[\udc00-\udfff]/, '');
  return `${start} [… line cut …] ${end}`;
}
