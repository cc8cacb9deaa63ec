// The tests that a change declares, so that Fleet can tell when a runner never came to one.
import { extname } from 'node:path';
import { outline, type Definition } from '../../evidence/code/outline';
import type { TextFile } from '../../project/text-file';

/** A title that is worked out, or escaped, is not what the runner reports. */
const PLAIN_CALL = /^(?:t\.)?(?:test|it|specify)(?:\.(?:only|skip|concurrent|serial))*\((['"`])([^\\$'"`]+)\1\)$/;
/** Other decorators make a fixture or a route of a function, or rename it. */
const KEEPS_TEST = /\bmark\b|skip|patch|expectedFailure/;

export const GO_TEST = /^func (\(.*?\) Test(?![a-z])\w*\(\)|Test(?![a-z])\w*\(\w+ \*testing\.T\))/m;

/** Meant as a test, but with a letter in the wrong case, a receiver or no attribute, so that it never runs. */
const MISSPELT_TEST = /^func (\(.*?\) )?[tT]est\w+\(\w+ \*testing\.T\) \{|^\s*fn test_\w+\(\) \{/;

/** Their titles, each as often as it is added. */
export async function addedTests(path: string, base?: TextFile, result?: TextFile): Promise<string[]> {
  const titlesIn = async (file?: TextFile): Promise<string[]> =>
    file ? (await outline(path, file.text)).flatMap((definition) => titleOf(definition, path, file) ?? []) : [];
  const [old, fresh] = [await titlesIn(base), await titlesIn(result)];
  const countIn = (titles: string[], title: string): number => titles.filter((each) => each === title).length;
  return fresh.filter((title, at) => countIn(fresh.slice(0, at + 1), title) > countIn(old, title));
}

function titleOf({ name, isClass, startLine, endLine }: Definition, path: string, file: TextFile): string | undefined {
  if (isClass || name.includes('(')) return PLAIN_CALL.exec(name)?.[2]?.trim();
  const own = name.split('.').at(-1)!;
  return isNamedTest(own, path, file.lines, startLine - 1, endLine) && !isUsed(own, file.text) ? own : undefined;
}

function isNamedTest(name: string, path: string, lines: string[], start: number, end: number): boolean {
  switch (extname(path)) {
    case '.py':
      return (
        name.startsWith('test_') &&
        lines.slice(start, end).every((line) => !/^\s*@/.test(line) || KEEPS_TEST.test(line))
      );
    case '.go':
      return GO_TEST.test(lines[start]!) || MISSPELT_TEST.test(lines[start]!);
    case '.rs':
      return /#\[(\w+::)?test\]/.test(`${lines[start - 1]}${lines[start]}`) || MISSPELT_TEST.test(lines[start]!);
    case '.java':
      return /@Test\b/.test(lines[start]!) && !lines.some((line) => line.includes('@DisplayName'));
    default:
      return false;
  }
}

/** A function that the file calls or passes on is a helper, whatever its name. */
const isUsed = (name: string, text: string): boolean =>
  new RegExp(String.raw`(?<!\w|(?:def|func|fn|void|\)|//|#) )${name.replace(/\W/g, '.')}\b`).test(text);
