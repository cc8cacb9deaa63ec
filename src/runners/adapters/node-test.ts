import { nodeReporter } from './node-probes';
import { NODE_BIN, type Runner } from './runner';

export const nodeTest: Runner = {
  commandLine: {
    launch: `(?:node(?: --import[ =]tsx| --experimental-[a-z-]+)*|${NODE_BIN}tsx) --test`,
    options: ['--test-name-pattern', '--test-skip-pattern'],
    switches: /^(--test-only|--test-reporter=(spec|tap|dot))$/,
    operand: /./,
  },
  failures: [
    // In TAP a suite fails because its tests do, and a test marked TODO may fail.
    /^ *not ok \d+ (?:- )?(?!.* # TODO)(?<name>.+)$(?!(?:\n.*){2,4}\n +failureType: 'subtestsFailed')(?:(?:\n.*){2,4}?location: '(?<file>.+):\d+:\d+')?/gm,
    /^(?:test at (?<file>.+):\d+:\d+\n)? *✖ (?<name>.+) \([\d.]+ms\)\n +[^\s✔✖▶]/gm,
  ],
  unescape: (name) => name.replace(/\\([\\#])/g, '$1'),
  failureStart: / *not ok |test at .*\n✖ |(?<!^test at .*\n) *✖ /,
  boilerplate: [
    / *ok \d+\b.*(?:\n +---(?:\n.*){1,3}?\n +\.\.\.)?/,
    / *not ok .*(?:\n.*){2,4}\n +failureType: 'subtestsFailed'\n.*/,
    / +code: 'ERR_ASSERTION'\n +name: .*/,
    /TAP version \d+| *# Subtest: .*| *1\.\.\d+| +(?:---|\.\.\.|stack: \|-|error: \|-|type: '\w+'|code: 'ERR_TEST_FAILURE')/,
    / +(?:duration_ms|location|failureType): .*|[#ℹ] (?:tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) +[\d.]+/,
    /(?:# )?\(node:\d+\) .*/,
    /✖ failing tests:|test at .*:\d+| *▶ .*| +generatedMessage: true,(?:\n.*){0,400}?\n +operator: .*(?:\n +diff: .*)?\n *\}/,
    / *(?:AssertionError(?: \[ERR_ASSERTION\])?: )?Expected values to be (?:strictly|loosely) (?:deep-)?equal:/,
  ],
  reporter: nodeReporter,
  hasCoverageProbe: true,
};
