import { nodeReporter } from './node-probes';
import { NODE_BIN, type Runner } from './runner';

/** Vitest heads what was printed with the test, suite or file that printed it. */
const HEADING = /^std(?:out|err) \| (.+\.[cm]?[jt]sx?(?: > .+)?)/;
const RESUMES = /^(?=std(?:out|err) \| | +[✓×↓] | ❯ .* \(\d+ tests?| FAIL {2}|⎯| Test Files {2})/m;
/** One title that failed in the same way under several suites. */
const REPEATS = /^( FAIL {2}.* > ([^>\n]+)\n)(?: FAIL {2}.* > \2\n)+/gm;

export const vitest: Runner = {
  commandLine: {
    launch: `${NODE_BIN}vitest(?: run)?`,
    options: ['-t', '--testNamePattern', '--project'],
    switches: /^(--run|--silent|--no-color|--bail=\d+|--reporter=(verbose|dot))$/,
    operand: /^(?!(init|watch|dev|bench)$)/,
  },
  // In colour Jest heads a file the same way, but with neither a test nor brackets after it.
  failures: [
    /^ FAIL {2}(?=.* [>[] )(?:\|.+?\| | \S+ {2})?(?<name>(?<file>.+?\.[cm]?[jt]sx?)(?: > .+)?)(?: \[ .+ \])?$/gm,
  ],
  separator: / > /,
  failureStart: / FAIL {2}.* [>[] /,
  boilerplate: [
    / *× .*(?:\n +→ .*)+| *RUN +v.*| ❯ .* \(\d+ tests?.*|⎯.*| +(?:Test Files|Tests|Start at|Duration) {2}.*/,
  ],
  withoutPassingOutput(output, failedNames) {
    const mayPrint = (printer?: string): boolean =>
      !printer || failedNames.some((name) => `${name} > `.startsWith(`${printer} > `));
    const blocks = output.replace(REPEATS, '$1').split(RESUMES);
    return blocks.filter((block) => mayPrint(HEADING.exec(block)?.[1])).join('');
  },
  reporter: nodeReporter,
  hasCoverageProbe: true,
};
