// Listens to Mocha beside the user's own reporter: in its own process, or in each worker of a parallel run.
'use strict';
const { join, resolve } = require('node:path');
const { existsSync } = require('node:fs');
const {
  begin,
  closeFile,
  describeError,
  enlist,
  failFile,
  isNarrowed,
  isSelected,
  isWorker,
  openFile,
  report,
  write,
} = require('./events.cjs');
const { onSpawn } = require('./spawning.cjs');
const { endAndKeepWatch, failOutsideTests } = require('./unhandled.cjs');

function watch(folder) {
  const { prototype, Suite } = require(
    ['lib/mocha.js', 'lib/mocha.cjs'].map((name) => join(folder, name)).find(existsSync),
  );
  const { loadFilesAsync, run } = prototype;
  const { bail } = Suite.prototype;
  if (isWorker) begin('mocha');

  Suite.prototype.bail = function (...value) {
    return bail.apply(
      this,
      value.map(() => false),
    );
  };

  // Mocha would give up at the first file that does not load.
  prototype.loadFilesAsync = async function (...parameters) {
    begin('mocha');
    const { files } = this;
    for (const file of files) {
      this.files = [file];
      openFile(resolve(file));
      await loadFilesAsync.apply(this, parameters).catch((error) => failToLoad(resolve(file), error));
      closeFile(resolve(file));
    }
    this.files = files;
  };

  prototype.run = function (...parameters) {
    begin('mocha');
    this.options.bail = false;
    if (isNarrowed) narrow(this);
    const isParallel = this.options.parallel && !this.isWorker && this._runnerClass?.name !== 'Runner';
    if (isParallel)
      onSpawn(({ args, env }) => args.some((argument) => /nodejs.worker\.c?js$/.test(argument)) && enlist(env));
    const runner = run.apply(this, parameters);
    if (!isParallel) listen(runner);
    return runner.once('end', endAndKeepWatch);
  };
}

function failToLoad(file, error) {
  if (!isSelected(file)) return report({ kind: 'file', file, name: '', status: 'skipped' });
  console.error('\n Exception during run:', error);
  failFile(file, describeError(error));
  write({ type: 'deferred', code: 1 });
}

/** Every file is loaded, as any of them may hold hooks for all. A parallel run shares no hooks between files. */
function narrow(mocha) {
  const keep = (items) => items.filter(({ file }) => !file || isSelected(file));
  mocha.suite.suites = keep(mocha.suite.suites);
  mocha.suite.tests = keep(mocha.suite.tests);
  mocha.files = mocha.files.filter(isSelected);
  mocha.options.failZero = false;
}

/** Mocha takes the current folder off the paths in a stack. */
const withWholePaths = (stack) =>
  stack.replace(/(?<=^ +at (?:.* \()?)[^(\s][^(\n]*?(?=:\d+:\d+\)?$)/gm, (path) =>
    existsSync(path) ? resolve(path) : path,
  );

function listen(runner) {
  const ids = new Map();
  /** A test fails again when it throws after its end, or calls `done` twice. A retry is another object. */
  const failures = new Map();
  const reportAs = (status) => (test, error) => {
    const file = test.file && resolve(test.file);
    const name = test.titlePath().join(' > ');
    const message = status === 'failed' ? withWholePaths(describeError(error)) : undefined;
    // What fails may also be a hook, or stand for an error that was thrown outside any test.
    if (test.type !== 'test') return failOutsideTests(file, message, name);
    const original = test.retriedTest?.() ?? test;
    if (!ids.has(original)) ids.set(original, `${process.pid} ${ids.size}`);
    if (message) failures.set(test, [...(failures.get(test) ?? []), message]);
    const all = failures.get(test);
    report({ id: ids.get(original), file, name, status, message: all?.join('\n'), errors: all?.length });
  };
  runner.on('test', reportAs('unfinished')).on('pass', reportAs('passed')).on('pending', reportAs('skipped'));
  runner.on('fail', reportAs('failed')).on('retry', reportAs('failed'));
}

module.exports = { watch };
