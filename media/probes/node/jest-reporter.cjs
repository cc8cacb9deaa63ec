'use strict';
const { closeFile, describeError, openFile, report, RETRIED, withdraw } = require('./events.cjs');
const { endAndKeepWatch, failOutsideTests } = require('./unhandled.cjs');

/** A page that comes before every syntax error. */
const ADVICE = /Jest encountered an unexpected token[^]*?Details:/;
/** Jest joins the stacks of all errors outside a file's tests. */
const END_OF_STACK = /(?<=^ +at .*)\n(?=\S)/m;
const CLOCK_TICK_MS = 12;

/** Several projects may run one file. */
const projectOf = ({ context }) => context.config.displayName?.name;
const nameOf = (file, { ancestorTitles, title }) => [projectOf(file) ?? [], ancestorTitles, title].flat().join(' > ');

function outcomeOf({ status, failing, invocations, failureMessages, retryReasons = [] }) {
  if (status === 'failed') return { status, message: failureMessages.join('\n'), errors: failureMessages.length };
  if (status !== 'passed' || failing) return { status: 'skipped' };
  return invocations > 1 ? { status: 'failed', message: retryReasons.join('\n') || RETRIED } : { status };
}

/** Tests are reported by name as they run, in case their file never ends. Its result then replaces them. */
module.exports = class {
  onTestFileStart({ path }) {
    openFile(path);
  }

  onTestCaseStart(file, test) {
    if (test.mode !== 'skip' && test.mode !== 'todo')
      report({ file: file.path, name: nameOf(file, test), status: 'unfinished' });
  }

  onTestCaseResult(file, test) {
    report({ file: file.path, name: nameOf(file, test), ...outcomeOf(test) });
  }

  onTestFileResult(file, { testResults, testExecError, failureMessage }) {
    closeFile(file.path);
    for (const [at, test] of testResults.entries()) {
      const name = nameOf(file, test);
      withdraw(file.path, name);
      report({ id: `${at}\n${name}`, file: file.path, name, ...outcomeOf(test) });
    }
    if (!testExecError) return;
    const text = describeError(testExecError).replace(ADVICE, '').trim() || failureMessage;
    for (const message of text.split(END_OF_STACK)) failOutsideTests(file.path, message, projectOf(file) ?? '');
  }

  onRunComplete() {
    endAndKeepWatch();
    // A coverage report reads every file next. By the disk's coarse clock, that has to be later than the last test.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, CLOCK_TICK_MS);
  }
};
