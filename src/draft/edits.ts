import { MASK, maskSecrets, type Mask } from '../project/secrets';
import { splitLines, withoutEnding, type TextFile } from '../project/text-file';
import { Refusal } from '../refusal';
import { differences, endingNear, endingOf, splice, type Splice } from './hunks';

/** Replaces `old`, within the lines if they are given, or with no `old` the lines themselves: none for `13-12`. */
export interface TextEdit {
  from?: number;
  to?: number;
  /** Where the named line may be now, when lines have moved since the model saw them. */
  near?: number[];
  old?: string;
  new: string;
  /** Replaces each `old` that is there, as a rename does. */
  every?: boolean;
}

interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** A comment that stands in for code, such as "// ... rest of the code". */
const PLACEHOLDER =
  /^\s*(?:\/\/|#|\/\*|\{\/\*|<!--|--)\s*(?:(?:\.{3}|…).*\b(?:code|rest|existing|unchanged|same|remain)|.*\b(?:rest of|remaining|existing|previous|other) (?:the )?(?:code|file|function|method|class|implementation)|.*(?:其余|其他|原有)代码|.*省略).*$/gim;

/** The same letters as code: `cache[secret]`, `const [secret] = …`, `{ [secret]: 1 }`, `f([secret])`, `a = [secret];`. */
const CODE_BEFORE = /([\w)\].]|\b(const|let|var|return|in|of) |\( ?|, )$/;
const CODE_AFTER = /^( ?=[^=]|:|\.\w+\()/;
const ASSIGNED_LIST = /\w (=|=>) \[secret];$|\w: \[secret],$/;
const CLOSED_STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|`[^`]*\$\{[^}`]*$/g;

const MAX_QUOTED = 800;
const MISCOUNT = 2;

/** Ends a line that was too long to show whole. */
export const LINE_CUT = '… (line cut)';

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Applies all the edits, each counted in the file as given, or refuses them all. Only lines that change get new bytes. */
export function applyEdits(file: TextFile, edits: TextEdit[], mask: Mask = (text) => maskSecrets(text, [])): TextFile {
  const text = withLineFeeds(file.text);
  const replacements = edits
    .flatMap((edit) => replacementsFor(text, edit, mask))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  if (replacements.some(({ start }, index) => start < (replacements[index - 1]?.end ?? 0)))
    throw new Refusal('two edits overlap.');
  for (const replacement of replacements)
    refuseIfLossy(text.slice(replacement.start, replacement.end), replacement.text, mask);

  let line = 0;
  const splices = asWholeLines(text, replacements).flatMap(({ start, end, text: rewritten }, index, all) => {
    line += countLineFeeds(text.slice(all[index - 1]?.start, start));
    return rewrite(file, line, splitLines(text.slice(start, end)), splitLines(rewritten));
  });
  return file.withRawLines(splice(file.rawLines, splices));
}

/** Widens replacements to the lines that they touch, and joins those that share one. */
function asWholeLines(text: string, replacements: Replacement[]): Replacement[] {
  const joined: Replacement[] = [];
  for (const { start, end, text: inserted } of replacements) {
    const last = joined.at(-1);
    if (last && !text.slice(last.end, start).includes('\n')) {
      last.text += text.slice(last.end, start) + inserted;
      last.end = end;
    } else {
      const lineStart = start && text.lastIndexOf('\n', start - 1) + 1;
      joined.push({ start: lineStart, end, text: text.slice(lineStart, start) + inserted });
    }
  }
  return joined.map((some) => {
    const lineEnd = text.indexOf('\n', some.end) + 1 || text.length;
    return { start: some.start, end: lineEnd, text: some.text + text.slice(some.end, lineEnd) };
  });
}

function replacementsFor(text: string, edit: TextEdit, mask: Mask): Replacement | Replacement[] {
  const starts = [0, ...[...text.matchAll(/\n/g)].map((match) => match.index + 1)];
  const lineCount = Math.max(1, starts.length - Number(text.endsWith('\n')));
  const { from = 1, to = lineCount } = edit;
  const [start, end] = [starts[from - 1] ?? text.length, starts[to] ?? text.length];
  const inserted = withLineFeeds(edit.new);

  if (edit.old) {
    const old = withLineFeeds(edit.old);
    const everywhere = occurrences(text, old, edit.every ? old.length : 1);
    const touching = (first: number, last: number): number[] =>
      everywhere.filter(
        (at) => at + old.length > (starts[Math.max(first, 1) - 1] ?? Infinity) && at < (starts[last] ?? text.length),
      );
    const within = touching(from, to);
    // The first of these that points at one place is taken. A model may be a line or two out in its counting.
    const readings = [
      within,
      within.filter((at) => at >= start),
      [...new Set(edit.near?.flatMap((line) => touching(line, line)))],
      within.length ? [] : touching(from - MISCOUNT, to + MISCOUNT),
    ];
    const found = (!edit.every && readings.find(({ length }) => length === 1)) || within;
    if (edit.every ? found.length : found.length === 1)
      return found.map((at) => ({ start: at, end: at + old.length, text: inserted }));
    if (!everywhere.length) {
      // It may quote what was masked or cut, and so was never in the file.
      refuseIfLossy('', old, mask);
      // Showing the lines saves the request that would read them.
      const lines =
        edit.from !== undefined && end - start < MAX_QUOTED
          ? ` Those lines are:\n${mask(text)
              .split('\n')
              .slice(from - 1, to)
              .join('\n')}`
          : '';
      throw new Refusal(`\`old\` is not in the file. It must match exactly, without line numbers.${lines}`);
    }
    const lines = everywhere.slice(0, 10).map((at) => countLineFeeds(text.slice(0, at)) + 1);
    if (!found.length) throw new Refusal(`\`old\` is not at those lines, but at ${lines.join(', ')}.`);
    throw new Refusal(
      `\`old\` is ambiguous: it starts at lines ${lines.join(', ')}. ${edit.from === undefined && !edit.near ? 'Give the line, or quote' : 'Quote'} more.`,
    );
  }

  if (edit.from === undefined && text)
    throw new Refusal('the file exists, so say what to replace: give lines or `old`.');
  if (from < 1 || to < from - 1 || to > lineCount)
    throw new Refusal(`lines ${from}-${to} are not among its ${lineCount} lines.`);
  if (!text) return { start, end, text: inserted };
  if (to < from) {
    // Between two paragraphs of code, a closing line break is the blank line that the new one needs.
    const isParagraph =
      text.endsWith('\n\n', start) && /^.*\S/.test(text.slice(start)) && /\S.*\n.*\S.*\n$/.test(inserted);
    const lines = isParagraph ? inserted : inserted.replace(/\n$/, '');
    return { start, end, text: start && text[start - 1] !== '\n' ? `\n${lines}` : `${lines}\n` };
  }
  // The last of the lines keeps its ending, or its lack of one.
  const ending = text[end - 1] === '\n' ? '\n' : '';
  if (inserted) return { start, end, text: inserted.replace(/\n$/, '') + ending };
  return { start: ending ? start : Math.max(0, start - 1), end, text: '' };
}

/** Puts `after` in place of `before`, which starts at raw line `first`, keeping the bytes of the lines that they share. */
function rewrite(file: TextFile, first: number, before: string[], after: string[]): Splice[] {
  const raw = file.rawLines;
  return differences(before, after).map(({ start, removed, resultStart, added }) => {
    const at = first + start;
    const broken = raw.slice(at, at + removed).findIndex((line) => !file.decodes(line));
    if (broken >= 0) {
      throw new Refusal(
        `line ${at + broken + 1} is not valid ${file.encoding}, so rewriting it would damage it. Leave that line as it is, or have the user open the file in the editor in its real encoding.`,
      );
    }
    const lines = after.slice(resultStart, resultStart + added).map((line, index) => {
      const ending = endingOf(line) && endingNear(raw, at + Math.min(index, Math.max(0, removed - 1)));
      return file.encode(withoutEnding(line)) + ending;
    });
    return { start: at, removed, lines };
  });
}

/** Whether the text has the mask where a value would stand. */
function holdsMaskedValue(text: string): boolean {
  return occurrences(text, MASK).some((at) => {
    const before = text.slice(text.lastIndexOf('\n', at) + 1, at);
    const [after = ''] = text.slice(at + MASK.length).split('\n', 1);
    const isInString = /["'`]/.test(before.replace(CLOSED_STRING, '_'));
    return (
      isInString || !(CODE_BEFORE.test(before) || CODE_AFTER.test(after) || ASSIGNED_LIST.test(before + MASK + after))
    );
  });
}

function refuseIfLossy(old: string, inserted: string, mask: Mask): void {
  const addsMask = occurrences(inserted, MASK).length > occurrences(old, MASK).length;
  if (addsMask && (holdsMaskedValue(inserted) || mask(old) !== old))
    throw new Refusal(`${MASK} stands for a hidden value. Edit around it.`);
  if (inserted.includes(LINE_CUT) && !old.includes(LINE_CUT))
    throw new Refusal('that line was cut when you read it. Edit within it, with `old`.');
  const placeholder = inserted.match(PLACEHOLDER)?.find((comment) => !old.includes(comment.trim()));
  if (placeholder && splitLines(old).length > splitLines(inserted).length + 2) {
    throw new Refusal(
      `"${placeholder.trim()}" would replace real code. Write the code out, or edit only the lines that change.`,
    );
  }
}

/** With a step of one, occurrences may overlap. */
function occurrences(text: string, part: string, step = 1): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) found.push(at);
  return found;
}

const countLineFeeds = (text: string): number => occurrences(text, '\n').length;
