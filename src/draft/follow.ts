// Finds lines again in a text that the user has edited. A diff cannot do that: among look-alikes it picks any.
import { isFiller } from './hunks';
import { indentOf, type Block, type Scope, type Span } from './scope';

/** A copy of some lines shows in their neighbours too, up to this far away. */
const NEARBY = 3;

/** Lines to find, and which of them is the first that says something. */
interface Passage {
  lines: string[];
  lead: number;
}

/** Where a span of `before` starts in `after`. Undefined if it has been changed, or could be in more than one place. */
export function follow(span: Span, before: Scope, after: Scope): number | undefined {
  if (areSame(before.lines, after.lines)) return span.start;
  const { start, end } = withContext(span, before.lines);
  const lines = before.lines.slice(Math.max(start, 0), end);
  const [first, lead] = [Math.max(start, 0), lines.findIndex((line) => !isFiller(line))];
  const found = lead < 0 ? undefined : findWithin(first + lead, { lines, lead }, before, after);
  if (found === undefined) return undefined;
  const shift = found - lead - first;
  const hasLeftEdge = (start < 0 && shift !== 0) || (end > before.end && before.end + shift !== after.end);
  return hasLeftEdge ? undefined : span.start + shift;
}

/** An insertion, or mere brackets, is known only by what is on both sides. That may be an edge, one past the text. */
function withContext(span: Span, lines: string[]): Span {
  if (!lines.slice(span.start, span.end).every(isFiller)) return span;
  let [start, end] = [span.start - 1, span.end + 1];
  while (start >= 0 && isFiller(lines[start]!)) start--;
  while (end <= lines.length && isFiller(lines[end - 1]!)) end++;
  return { start, end };
}

/** Goes down through the blocks that hold a line, so that only the same function of the same class is searched. */
function findWithin(line: number, passage: Passage, before: Scope, after: Scope): number | undefined {
  const block = before.blocks.find((each) => each.line <= line && line < each.body.end);
  if (!block) return findAmong(line, passage, before, after);
  const same = counterpartOf(block, before, after);
  if (!same) return undefined;
  if (block.line < line) return findWithin(line, passage, block.body, same.body);
  return isAt(same.line, passage, after) ? same.line : undefined;
}

/** A header without its parameters. */
const nameOf = ({ header }: Block): string => header.split('(')[0]!;

/** A block is known by its header wherever it has been moved. One with a common header is known by its neighbours. */
function counterpartOf(block: Block, before: Scope, after: Scope): Block | undefined {
  const alike = (scope: Scope, key: (block: Block) => string): Block[] =>
    scope.blocks.filter((other) => key(other) === key(block));
  const headerOf = ({ header }: Block): string => header;
  if (isFiller(block.header) || alike(before, headerOf).length > 1) {
    const line = findAmong(block.line, { lines: [block.header], lead: 0 }, before, after);
    return after.blocks.find((other) => other.line === line);
  }
  const twins = alike(after, headerOf);
  if (twins.length) return only(twins);
  const namesakes = alike(after, nameOf);
  if (namesakes.length && alike(before, nameOf).length === 1) return only(namesakes);

  // It has been renamed if it alone has gone, and the one new block has its body.
  const onlyIn = (scope: Scope, other: Scope): Block | undefined =>
    only(scope.blocks.filter(({ header }) => !other.placesOf(header).length));
  const renamed = onlyIn(before, after) === block ? onlyIn(after, before) : undefined;
  return renamed && areSame(block.body.slice(), renamed.body.slice()) ? renamed : undefined;
}

/** Finds a line between the nearest ones that occur once in each text, unless something has been copied or moved there. */
function findAmong(line: number, passage: Passage, before: Scope, after: Scope): number | undefined {
  const lead = before.lines[line]!;
  const matches = (scope: Scope, { start, end }: Span = scope): number[] =>
    scope.placesOf(lead).filter((at) => at >= start && at < end && isAt(at, passage, scope));
  const nearby = before.slice({
    start: Math.max(line - NEARBY, before.start),
    end: Math.min(line + NEARBY + 1, before.end),
  });
  const copied = nearby.filter((text) => !isFiller(text) && after.placesOf(text).length > before.placesOf(text).length);
  if (copied.some((text) => indentOf(text) === indentOf(lead))) return undefined;

  const [above, below] = [landmark(line, -1, before, after), landmark(line, 1, before, after)];
  const [old, fresh] = [
    { start: above.was + 1, end: below.was },
    { start: above.is + 1, end: below.is },
  ];
  const found = matches(after, fresh);
  if (areSame(before.slice(old), after.slice(fresh))) return found.find((at) => at - fresh.start === line - old.start);
  if (matches(before, old).length > 1) return undefined;
  if (!isFiller(lead) && matches(before).length === 1) return only(found);

  const count = (scope: Scope, text: string, { start, end }: Span): number =>
    scope.placesOf(text).filter((at) => at >= start && at < end).length;
  const isFromElsewhere = (text: string): boolean =>
    !isFiller(text) && before.placesOf(text).length > 0 && count(after, text, fresh) > count(before, text, old);
  return copied.length || after.slice(fresh).some(isFromElsewhere) ? undefined : only(found);
}

/** The nearest line in one direction that occurs once in each text, or else the edge of the scope. */
function landmark(from: number, step: 1 | -1, before: Scope, after: Scope): { was: number; is: number } {
  for (let was = from + step; was >= before.start && was < before.end; was += step) {
    const text = before.lines[was]!;
    const is = only(after.placesOf(text));
    if (is !== undefined && before.placesOf(text).length === 1 && !isFiller(text)) return { was, is };
  }
  return step < 0 ? { was: before.start - 1, is: after.start - 1 } : { was: before.end, is: after.end };
}

const isAt = (line: number, { lines, lead }: Passage, scope: Scope): boolean =>
  lines.every((text, index) => scope.lines[line - lead + index] === text);

const areSame = (some: string[], others: string[]): boolean =>
  some.length === others.length && some.every((line, index) => line === others[index]);

const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);
