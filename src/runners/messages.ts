import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { toProjectPath, type Root } from '../project/roots';

const MAX_MESSAGE = 1500;
const MAX_FRAMES = 4;
/** A frame of V8's, with its path and line where it has them. */
const FRAME =
  /^\s+at (?:(?:async )?(?:[^/\\]*? \()?(.+?):(\d+):\d+\)?(?: \{)?|.*\((?:<anonymous>|native|index \d+)\))$/;

/** How a program says that a module or a name is not there. */
export const MISSING_CODE =
  /ImportError|ModuleNotFoundError|NameError|SyntaxError|ReferenceError|has no attribute|does not have the attribute|unexpected keyword argument|positional arguments? but|Cannot find (module|package|name)|cannot find (symbol|function|value)|does not provide an export|is not a (function|constructor)|undefined: |undefined method/;

/** The frames of a Node stack that lie in the project's own code. */
export const projectFrames = (stack: string, roots: Root[]): { file: string; line: number }[] =>
  stack.split('\n').flatMap((text) => {
    const [, place = '', line] = FRAME.exec(text) ?? [];
    const path = place.startsWith('file:///') ? fileURLToPath(place) : place;
    const file = isAbsolute(path) ? toProjectPath(roots, path) : undefined;
    return file && !/(^|\/)node_modules\//.test(file) ? { file, line: Number(line) } : [];
  });

/** An error as plain text, with only its first frames in the project. It is masked before it is cut. */
export function failureMessage(raw: string, roots: Root[], clean: (text: string) => string): string {
  const lines = stripVTControlCharacters(raw).split(/\r?\n/);
  const frames = [...new Set(lines.filter((line) => projectFrames(line, roots).length))].slice(0, MAX_FRAMES);
  const trace = clean(frames.join('\n')).slice(0, MAX_MESSAGE / 2);
  const text = clean(lines.filter((line) => !FRAME.test(line)).join('\n')).trim();
  const room = MAX_MESSAGE - trace.length - 2;
  return `${text.length > room ? `${text.slice(0, room)}…` : text}\n${trace}`.trimEnd();
}

export const outputTail = (output: string): string => output.trim().slice(-MAX_MESSAGE);
