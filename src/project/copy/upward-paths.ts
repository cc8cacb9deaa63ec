import { asPattern } from '../../text';

/** A relative path that starts by going up. */
export interface UpwardPath {
  ups: number;
  names: string[];
  /** Whether the first step up may be from a file to its folder, as with `Path(__file__).parent`. */
  fromFile: boolean;
}

// These are written in what ripgrep's and JavaScript's patterns have in common.
const QUOTE = '["\'`]';
const JOIN = String.raw`\)?\s*(?:[,/+]|\.(?:join|joinpath|resolve)\()\s*${QUOTE}[/\\]*`;
const SLASH = String.raw`(?:[/\\]*${QUOTE}${JOIN}|[/\\]+)`;
const DOTS = String.raw`(?:\.\.${SLASH}|pardir\s*,\s*(?:os\.(?:path\.)?|${QUOTE}))`;
const PARENT = String.raw`(?:\.?(?:parents\[[0-9]\]|parent|getParent(?:File)?)(?:\(\))?(?:\.unwrap\(\)|\?)?)`;
const DIRNAME = String.raw`(?:(?:[a-z]+\.)*dirname\(\s*)`;
const NOT_IN_NAME = String.raw`\s/\\"'\x60,;:=()<>\[\]{}*$`;
/** Never `..`, which would be the start of the next path in a list. */
const NAME = String.raw`\.?[^.${NOT_IN_NAME}][^${NOT_IN_NAME}]*`;

/** The source of a pattern for the upward paths whose first name is one of these. */
export function upwardPathPattern(firstNames: string[]): string {
  const first = firstNames.toSorted((a, b) => b.length - a.length).map(asPattern);
  const start = String.raw`${DOTS}+|(?:${PARENT}+|${DIRNAME}+[^,\n"']*\))${JOIN}`;
  return `(${start})((?:${first.join('|')})[^${NOT_IN_NAME}]*(?:${SLASH}${NAME})*)`;
}

export function upwardPathsIn(text: string, pattern: string): UpwardPath[] {
  return [...text.matchAll(new RegExp(pattern, 'g'))].map(([, start = '', rest = '']) => {
    const steps = [...start.matchAll(/\.\.|pardir|dirname\(|[pP]arent(?:s\[(\d))?/g)];
    return {
      ups: steps.reduce((sum, [, further = 0]) => sum + 1 + Number(further), 0),
      names: rest.split(new RegExp(SLASH)),
      fromFile: !/^(\.\.|pardir)/.test(start),
    };
  });
}
