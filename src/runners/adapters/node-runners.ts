import { nodeReporter } from './node-probes';
import { NODE_BIN, type Runner } from './runner';

const runner = (launch: string, options: string[], switches: RegExp, operand = /./): Runner => ({
  commandLine: { launch: NODE_BIN + launch, options, switches, operand },
  reporter: nodeReporter,
});

/** Those on Node that report test by test, and whose console output Fleet does not read. */
export const NODE_RUNNERS: Runner[] = [
  runner('ava', ['-m', '--match'], /^(-v|--verbose|-s|--serial|--fail-fast)$/, /^(?!(debug|reset-cache)$)/),
  runner('jasmine', ['--filter'], /^--(fail-fast|no-color)$/, /^(?!(init|examples)$)[^=]*$/),
  runner('tap', ['-g', '--grep'], /^(-b|--bail|--no-coverage|--disable-coverage)$/, /[./]/),
  runner('tape', [], /^--no-only$/),
];
