import { isTestFile } from '../../runners/test-files';
import { indentOf } from '../../text';
import {
  ASIDE_HEADING,
  ASIDE,
  ASSERTION_VALUES,
  CAUSE_FOLLOWS,
  ERROR_WORDS,
  LEAD_UP,
  NEW_ERROR,
  RUBY_HEADING,
  STACK_BREAK,
  SUPPRESSED,
} from './formats';
import type { Located } from './locate';
import type { Mention } from './mentions';

/** How much of a line is read to tell what it announces. */
const OPENING = 400;

/** How far above its stack a runner names the test. */
const HEADING_ROWS = 30;

/** How much a place has to do with the error, most first. */
const [ERROR, LEADS_UP, IS_ASIDE] = [0, 1, 2];

/** A stretch of the text, as its headings describe it. */
interface Passage {
  /** An error and its causes share a number. */
  error: number;
  /** How many causes down it is. */
  depth: number;
}

interface Stack {
  passage: Passage;
  standing: number;
  innermostLast: boolean;
  places: Located[];
}

/** Orders places by closeness to the fault: the first error's root cause, from its innermost frame outwards. */
export function byCloseness(located: Located[], lines: string[]): Located[] {
  return splitStacks(located, lines)
    .sort((a, b) => a.standing - b.standing || a.passage.error - b.passage.error || b.passage.depth - a.passage.depth)
    .flatMap(({ places, innermostLast }) => (innermostLast ? places.reverse() : places));
}

function splitStacks(located: Located[], lines: string[]): Stack[] {
  const stacks: Stack[] = [];
  const headings = new Headings();
  let row = 0;
  for (const [at, place] of located.entries()) {
    const { mention } = place;
    for (; row <= mention.row; row++) headings.read(lines[row]!, row === mention.row ? mention : undefined);

    const { passage } = headings;
    const isBefore = leadsUp(mention) || headsStack(place, located.slice(at + 1, at + 3));
    const standing = headings.isAside || ASIDE.test(mention.shape) ? IS_ASIDE : isBefore ? LEADS_UP : ERROR;
    const innermostLast = mention.innermostLast || (headings.innermostLast && /§:in |^§(?: in|$)/.test(mention.shape));
    const stack = stacks.at(-1);
    if (stack?.passage === passage && stack.standing === standing && stack.innermostLast === innermostLast)
      stack.places.push(place);
    else stacks.push({ passage, standing, innermostLast, places: [place] });
  }
  return stacks;
}

/** Go's logger and test runner start a line with the bare name of the file that wrote it, whatever it says. */
function leadsUp({ shape, paths, column, isFrame }: Mention): boolean {
  const isGoLog = !column && /^\w+\.go$/.test(paths[0]!) && !ASSERTION_VALUES.test(shape);
  return !isFrame && (isGoLog || LEAD_UP.test(shape));
}

/** A place in a test file that stands above a stack, and is none of its frames, is where the test is declared. */
function headsStack({ mention, frame }: Located, following: Located[]): boolean {
  if (mention.isFrame || mention.innermostLast || !isTestFile(frame.file) || ASSERTION_VALUES.test(mention.shape))
    return false;
  const below = following.filter((next) => next.mention.isFrame && next.mention.row - mention.row <= HEADING_ROWS);
  // The error's message comes between them.
  const isApart = below.length > 0 && below[0]!.mention.row > mention.row + 1;
  return isApart && !below.some((next) => next.frame.file === frame.file && next.frame.line === frame.line);
}

/** Follows the lines between frames, which say what the frames below them are. */
class Headings {
  passage: Passage = { error: 0, depth: 0 };
  innermostLast = false;
  private underAside = false;
  private suppressedIndent?: number;
  /** Until a passage has frames, further headings only add to its message. */
  private hasFrames = false;
  private previous = '';

  get isAside(): boolean {
    return this.underAside || this.suppressedIndent !== undefined;
  }

  read(whole: string, mention?: Mention): void {
    if (whole === '') return;
    const line = whole.slice(0, OPENING);
    const indent = indentOf(line);
    if (indent < (this.suppressedIndent ?? 0)) this.suppressedIndent = undefined;

    if (SUPPRESSED.test(line)) this.suppressedIndent ??= indent;
    else if (CAUSE_FOLLOWS.test(line) || (/^\s*from /.test(this.previous) && RUBY_HEADING.test(line))) this.begin(true);
    else if (STACK_BREAK.test(line) || (this.hasFrames && NEW_ERROR.test(line))) this.begin(false);

    if (line.includes('most recent call')) this.innermostLast = line.includes('most recent call last');
    if (!mention && ASIDE_HEADING.test(line)) this.underAside = true;
    else if (this.underAside && !/^\s*(?:at|-->|(?:> *)?\d* ?[|│]) /.test(line))
      this.underAside = mention ? indent > 0 : !ERROR_WORDS.test(line);

    // Node prints the place of the throw alone above the error that it belongs to.
    this.hasFrames ||= mention ? mention.shape !== '§' : /^\s+at /.test(line);
    this.previous = line;
  }

  private begin(isCause: boolean): void {
    const { error, depth } = this.passage;
    if (isCause) this.passage = { error, depth: depth + 1 };
    else this.passage = this.hasFrames ? { error: error + 1, depth: 0 } : { error, depth };
    this.hasFrames = false;
  }
}
