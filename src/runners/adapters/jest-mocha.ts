import { indentOf } from '../../text';
import { nodeReporter } from './node-probes';
import { NODE_BIN, type Runner } from './runner';

/** Jest indents what a file printed under the file's result. */
const PASSING_FILE = /^ ?PASS .*\n(?:(?: {2}.*)?\n)*/gm;
/** Mocha, and Jest when verbose, list every suite and test before the failures. */
const END_OF_LIST = /^(?= {2}(?:\d+ passing|● ))/m;
const LISTED_TEST = /^ +(?:[✔✓√✕×○-]|\d+\))(?: |$)/;

export const jest: Runner = {
  commandLine: {
    launch: `${NODE_BIN}jest`,
    options: ['-t', '--testNamePattern', '--testPathPattern', '--testPathPatterns'],
    switches: /^(-i|--runInBand|--runTestsByPath|--verbose|--silent|--bail|--ci)$/,
    operand: /./,
  },
  failures: [/^ {2}● (?!Console$)(?<name>.+)$/gm],
  separator: / › /,
  failureStart: / {2}● (?!Console)/,
  boilerplate: [
    / *[✓✔√↓○﹣✕×] .*| *PASS .*|(?:Test Suites|Tests|Snapshots|Time): .*|Ran all test suites.*/,
    // A source line is kept where it is the one at fault.
    / {3,}\d+ ?\|.*(?!\n +\| *\^)| {3,}\| *\^+/,
  ],
  // Interleaved output can put a failure under the wrong file.
  withoutPassingOutput: (output) =>
    withoutTree(output).replace(PASSING_FILE, (block) => (/^ {2}● (?!Console$)/m.test(block) ? block : '')),
  reporter: nodeReporter,
  hasCoverageProbe: true,
};

export const mocha: Runner = {
  commandLine: {
    launch: `${NODE_BIN}mocha`,
    options: ['-g', '--grep', '-f', '--fgrep'],
    switches: /^(-b|--bail|-i|--invert|--recursive|--exit)$/,
    operand: /^(?!(init|inspect)$)/,
  },
  failures: [/^ {2}\d+\) (?<name>.+(?:(?<!:)\n {5,}\S.*){0,12}):$/gm],
  separator: /\n +/,
  failureStart: / {2}\d+\) .*\D$/,
  boilerplate: [/ +\d+ (?:passing|pending|failing)\b.*/],
  withoutPassingOutput: withoutTree,
  reporter: nodeReporter,
  hasCoverageProbe: true,
};

/** A suite is a line just above a deeper one of the list. What the tests printed stands between those lines. */
function withoutTree(output: string): string {
  const [listing = '', ...rest] = output.split(END_OF_LIST);
  if (rest.length === 0) return output;
  let depthBelow = 0;
  const printed = listing
    .split('\n')
    .reverse()
    .filter((line) => {
      const isListed = LISTED_TEST.test(line) || (indentOf(line) > 0 && indentOf(line) < depthBelow);
      depthBelow = isListed ? indentOf(line) : 0;
      return !isListed;
    });
  return printed.reverse().join('\n') + rest.join('');
}
