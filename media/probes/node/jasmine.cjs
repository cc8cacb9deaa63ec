// Listens to Jasmine beside the user's own reporters.
'use strict';
const { join, resolve } = require('node:path');
const { begin, closeFile, describeError, end, failFile, isSelected, openFile, report, write } = require('./events.cjs');
const { endAndKeepWatch, failOutsideTests } = require('./unhandled.cjs');

function watch(folder) {
  const { prototype } = require(join(folder, 'lib/jasmine.js'));
  const { loadSpecs } = prototype;

  // Jasmine would give up at the first file that does not load.
  prototype.loadSpecs = async function () {
    begin('jasmine');
    const chosen = this.specFiles.filter(isSelected);
    if (this.specFiles.length && !chosen.length) {
      end();
      // Jasmine's own listener would make an error of it.
      process.removeAllListeners('exit').exit(0);
    }
    /** By the id of each outermost suite or test. */
    const files = new Map();
    for (const file of chosen) {
      this.specFiles = [file];
      openFile(resolve(file));
      await loadSpecs.call(this).catch((error) => failToLoad(resolve(file), error));
      closeFile(resolve(file));
      for (const { id } of this.env.topSuite().children) if (!files.has(id)) files.set(id, resolve(file));
    }
    this.env.configure({ stopOnSpecFailure: false });
    this.env.addReporter(reporterFor(this.env.topSuite(), files));
  };
}

function failToLoad(file, error) {
  console.error(error);
  failFile(file, describeError(error));
  write({ type: 'deferred', code: 1 });
}

const STATUSES = { passed: 'passed', failed: 'failed' };

const describeFailure = ({ message, stack, matcherName }) =>
  [`${matcherName ? 'AssertionError: ' : ''}${message}`, ...(stack?.match(/^ +at .*:\d+:\d+\)?$/gm) ?? [])].join('\n');

/** Tests run in a random order. They are first listed as written, so that those of one name keep their numbers. */
function reporterFor(top, files) {
  const places = new Map();
  (function list(suite, above = { titles: [] }) {
    for (const { id, description, children } of suite.children) {
      const [file, titles] = [above.file ?? files.get(id), [...above.titles, description]];
      places.set(id, { id, file, name: titles.join(' > ') });
      if (children) list({ children }, { file, titles });
      else report({ ...places.get(id), status: 'unfinished' });
    }
  })(top);
  const failOutside = ({ id, failedExpectations }) => {
    const { file, name } = places.get(id) ?? {};
    for (const failure of failedExpectations) failOutsideTests(file, describeFailure(failure), name);
  };
  return {
    specDone({ id, status, failedExpectations }) {
      const message = failedExpectations.map(describeFailure).join('\n');
      report({ ...places.get(id), status: STATUSES[status] ?? 'skipped', message, errors: failedExpectations.length });
    },
    suiteDone: failOutside,
    jasmineDone(run) {
      failOutside(run);
      endAndKeepWatch();
    },
  };
}

module.exports = { watch };
