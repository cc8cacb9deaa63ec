import { indentOf } from '../../text';

/** In bytes. */
const ROOM = {
  head: 10_000,
  tail: 20_000,
  /** For each way of marking a failure, so that a log full of one word cannot crowd out the runner's reports. */
  marks: 200_000,
  openings: 400_000,
  details: 10_000,
};

/** Enough to name a failed test and its file, and to tell it from a failed suite. */
const OPENING_LINES = 6;
const FAILURE_LINES = 60;

/** A verdict stands at the start or the end of a line. In the middle, the same word is part of a name or a message. */
const FAILED = [
  /^\W{0,40}not ok /,
  /^\W{0,40}FAIL/,
  /^ +Failed /,
  /^ *(?:[✖✗✘✕×]|● (?!Console$))/,
  /^ *\d+\) /,
  /^ERROR(?: [^:]+\.py\b|: \S+ \()/,
  /^(?:_+ [^_ ].* _+$|---- .* ----$|rspec |test at )/,
  /(?:FAILED|<<< FAILURE!|<<< ERROR!)$/,
];
const PASSED = /^\W{0,40}?(?:ok |PASS|[✓✔√])| (?:PASSED|\.\.\. ok)\b/;

export interface Line {
  /** Its place in the whole output, from 0. */
  number: number;
  text: string;
}

/** The room that a line of a failure takes, should it fall between the head and the tail. */
interface Claim {
  name: string;
  bytes: number;
}

/** Keeps the beginning and the end of any number of lines, and the failures between them. */
export class KeptLines {
  private readonly kept: Line[] = [];
  private readonly tail: (Line & { bytes: number; claim?: Claim })[] = [];
  private readonly taken = new Map<string, number>();
  private readonly marks: RegExp[];
  private headBytes = 0;
  private tailBytes = 0;
  private failure?: { start: number; opening: number; indent: number };

  /** `scale` multiplies every room. */
  constructor(
    failureStart?: RegExp,
    private readonly scale = 1,
  ) {
    this.marks = failureStart ? [...FAILED, failureStart] : FAILED;
  }

  add({ number, text }: Line): void {
    const [bytes, claim] = [Buffer.byteLength(text) + 1, this.claimOf(number, text)];
    this.headBytes += bytes;
    if (this.headBytes <= ROOM.head * this.scale) return void this.kept.push({ number, text });
    this.tail.push({ number, text, bytes, claim });
    this.tailBytes += bytes;
    if (this.tailBytes > 2 * ROOM.tail * this.scale) this.trimTail();
  }

  lines(): Line[] {
    this.trimTail();
    return [...this.kept, ...this.tail];
  }

  private claimOf(number: number, text: string): Claim | undefined {
    const mark = this.marks.find((pattern) => pattern.test(text));
    if (mark) {
      this.failure = { start: number, opening: OPENING_LINES, indent: indentOf(text) };
      return { name: mark.source, bytes: ROOM.marks };
    }
    if (!this.failure) return undefined;
    const [line, indent] = [number - this.failure.start, indentOf(text)];
    if (line >= FAILURE_LINES || (line >= this.failure.opening && PASSED.test(text))) return (this.failure = undefined);
    // A name that steps down through nested suites is whole only at its last step.
    if (line === this.failure.opening && indent > this.failure.indent) this.failure.opening++;
    this.failure.indent = indent;
    const name = line < this.failure.opening ? 'openings' : 'details';
    return { name, bytes: ROOM[name] };
  }

  private trimTail(): void {
    let dropped = 0;
    for (const { number, text, bytes, claim } of this.tail) {
      if (this.tailBytes <= ROOM.tail * this.scale) break;
      this.tailBytes -= bytes;
      dropped++;
      if (!claim) continue;
      const taken = (this.taken.get(claim.name) ?? 0) + bytes;
      this.taken.set(claim.name, taken);
      // A slice of a string would hold on to the whole chunk that it came in.
      if (taken <= claim.bytes * this.scale) this.kept.push({ number, text: Buffer.from(text).toString() });
    }
    this.tail.splice(0, dropped);
  }
}
