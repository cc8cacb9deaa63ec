// Listens to AVA in its main process, which hears of every test in its workers.
'use strict';
const Module = require('node:module');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { stripVTControlCharacters } = require('node:util');
const { begin, closeFile, describeError, failFile, isSelected, openFile, report } = require('./events.cjs');
const { endAndKeepWatch, failOutsideTests } = require('./unhandled.cjs');

function watch(folder) {
  const { runMain } = Module;
  Module.runMain = async (...parameters) => {
    hook((await import(pathToFileURL(join(folder, 'lib/api.js')))).default.prototype);
    runMain(...parameters);
  };
}

function hook(prototype) {
  const { run, emit } = prototype;
  prototype.run = function (...parameters) {
    begin('ava');
    Object.assign(this.options, { failFast: false, updateSnapshots: false });
    return run.apply(this, parameters).finally(endAndKeepWatch);
  };
  prototype.emit = function (name, plan) {
    if (name === 'run') listen(plan);
    return emit.call(this, name, plan);
  };
}

function listen({ files, status }) {
  const chosen = files.filter(isSelected);
  // This is AVA's own way to run no file and yet succeed.
  if (files.length && !chosen.length) status.emptyParallelRun = true;
  files.splice(0, Infinity, ...chosen);
  chosen.forEach(openFile);
  const { emitStateChange } = status;
  status.emitStateChange = (event) => {
    record(event);
    return emitStateChange.call(status, event);
  };
}

const hasTests = new Set();

function record({ type, testFile: file, title: name, err, skip, todo, knownFailing, forcedExit }) {
  if (type === 'selected-test') {
    hasTests.add(file);
    report({ file, name, status: skip || todo ? 'skipped' : 'unfinished' });
  }
  if (type === 'test-passed') report({ file, name, status: knownFailing ? 'skipped' : 'passed' });
  if (type === 'test-failed') report({ file, name, status: 'failed', message: describe(err) });
  if (type === 'hook-failed') failOutsideTests(file, describe(err), name);
  if (/^(uncaught-exception|unhandled-rejection|internal-error)$/.test(type)) {
    if (hasTests.has(file)) return failOutsideTests(file, describe(err));
    closeFile(file);
    failFile(file, describe(err));
  }
  if (type === 'worker-finished' && !forcedExit && hasTests.has(file)) closeFile(file);
}

/** AVA keeps the values of an assertion apart from its message, and wraps what a test throws. */
function describe({ name, message, stack = '', assertion, formattedDetails = [], formattedError }) {
  if (!assertion) return formattedError ?? describeError({ name, message: stack ? '' : message, stack });
  const details = formattedDetails.map(({ label, formatted }) => `${label}\n${formatted}`);
  const frames = stack.match(/^ +at .*/gm) ?? [];
  return stripVTControlCharacters([`AssertionError: ${message || assertion}`, ...details, ...frames].join('\n'));
}

module.exports = { watch };
