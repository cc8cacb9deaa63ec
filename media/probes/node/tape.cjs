// Listens to tape, which is a library: any script that declares a test with it is the runner.
'use strict';
const Module = require('node:module');
const { fileURLToPath } = require('node:url');
const { inspect } = require('node:util');
const { begin, describeError, end, isSelected, report } = require('./events.cjs');
const { watchForCrash } = require('./unhandled.cjs');

function watch() {
  const { _load: load } = Module;
  Module._load = function (request, parent, ...rest) {
    const exported = load.call(this, request, parent, ...rest);
    if (request === './lib/results' && /[\\/]node_modules[\\/]tape[\\/]index\.js$/.test(parent?.filename))
      hook(exported.prototype);
    return exported;
  };
}

function hook(prototype) {
  if (!process.env.FLEET_RESULTS) return;
  const { push } = prototype;
  prototype.push = function (test) {
    if (process.env.FLEET_RESULTS) {
      begin('tape');
      process.prependListener('exit', end);
      watchForCrash();
    }
    const file = declaringFile();
    if (file && !isSelected(file)) return void (test.ended = true);
    listen(test, file, []);
    return push.call(this, test);
  };
}

/** The file that is being loaded, rather than a helper that it calls. */
function declaringFile() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 30;
  const [frames] = new Error().stack.split(/^.*node:internal\/modules/m);
  Error.stackTraceLimit = stackTraceLimit;
  const path = frames
    .match(/(?<=^ +at (?:.* \()?)(?:file:|\/|\w:\\).*?(?=:\d+:\d+\)?$)/gm)
    ?.findLast((each) => !each.includes('node_modules') && each !== __filename);
  return path?.startsWith('file:') ? fileURLToPath(path) : path;
}

let count = 0;

function listen(test, file, above) {
  const titles = [...above, test.name];
  const own = { id: String(count++), file, name: titles.join(' > ') };
  const failures = [];
  let isSkipped = test._skip || test._todo;
  report({ ...own, status: 'unfinished' });
  test.on('test', (inner) => listen(inner, file, titles));
  test.on('result', (result) => {
    isSkipped ||= (result.operator === 'skip' && test.assertCount === 1) || (result.todo && !result.ok);
    if (typeof result === 'string' || result.ok || result.todo) return;
    failures.push(describeFailure(result));
    report({ ...own, status: 'failed', message: failures.join('\n'), errors: failures.length });
  });
  test.on('end', () => report({ ...own, status: isSkipped ? 'skipped' : 'passed' }));

  // What a test throws would end the process, and hide the tests after it.
  const { run } = test;
  test.run = () => {
    try {
      run.call(test);
    } catch (error) {
      test.error(error || new Error(String(error)));
      if (!test.calledEnd) test.end();
    }
  };
}

function describeFailure(result) {
  const { name, operator, error } = result;
  if (operator === 'error') return describeError(error);
  const values = ['expected', 'actual'].flatMap((key) => (key in result ? `${key}: ${inspect(result[key])}` : []));
  return [`AssertionError: ${name}`, ...values, ...(error?.stack?.match(/^ +at .*/gm) ?? [])].join('\n');
}

module.exports = { watch };
