// Adds a reporter to Vitest once it has read its flags and configuration. `--reporter` would replace the user's own.
'use strict';
const { readdirSync } = require('node:fs');
const Module = require('node:module');
const { join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const {
  begin,
  closeFile,
  describeError,
  end,
  isNarrowed,
  isSelected,
  openFile,
  report,
  RETRIED,
} = require('./events.cjs');
const { endAndKeepWatch, failOutsideTests, reportUnhandled } = require('./unhandled.cjs');
const { taskReporter } = require('./vitest-tasks.cjs');

function watch(folder) {
  const version = parseInt(require(join(folder, 'package.json')).version);
  if (version >= 3) hookOnLoad(folder);
  else if (version) hookFirstInstance();
}

/** Vitest 1 and 2 do not export the class. An instance first shows as it becomes its logger's `ctx`. */
function hookFirstInstance() {
  Object.defineProperty(Object.prototype, 'ctx', {
    configurable: true,
    set(value) {
      Object.defineProperty(this, 'ctx', { value, configurable: true, enumerable: true, writable: true });
      if (value?.constructor?.name !== 'Vitest') return;
      delete Object.prototype.ctx;
      hook(value.constructor.prototype, taskReporter);
    },
  });
}

function hookOnLoad(folder) {
  const { runMain } = Module;
  Module.runMain = async (...parameters) => {
    // The class is exported only by one of the package's chunks, which the command line is about to load anyway.
    const chunks = join(folder, 'dist/chunks');
    for (const name of readdirSync(chunks).filter((name) => name.startsWith('cli-api.'))) {
      const exported = Object.values(await import(pathToFileURL(join(chunks, name))));
      const Vitest = exported.find((value) => value?.name === 'Vitest');
      if (Vitest) hook(Vitest.prototype, () => reporter);
    }
    runMain(...parameters);
  };
}

function hook(prototype, reporterFor) {
  const { start } = prototype;
  prototype.start = function (...parameters) {
    prototype.start = start;
    begin('vitest');
    this.reporters.push(reporterFor(this));
    for (const { config } of [this, ...this.projects]) {
      config.bail = 0;
      if (config.snapshotOptions) config.snapshotOptions.updateSnapshot = 'none';
    }
    if (isNarrowed) narrow(this);
    return start.apply(this, parameters);
  };
}

function narrow(vitest) {
  const { config, specifications } = vitest;
  config.passWithNoTests = true;
  // A part of the suite cannot meet a threshold that is set for the whole.
  if (config.coverage) config.coverage.thresholds = undefined;
  const [owner, method] = specifications
    ? [specifications, 'getRelevantTestSpecifications']
    : [vitest, 'filterTestsBySource'];
  const find = owner[method].bind(owner);
  // Before Vitest 3, each is a pair of a project and a file, and a run of none tells no reporter.
  owner[method] = async (...parameters) => {
    const chosen = (await find(...parameters)).filter((each) => isSelected(each.moduleId ?? each[1]));
    if (!chosen.length) end();
    return chosen;
  };
}

const fileOf = ({ moduleId }) => resolve(moduleId);
const describeAll = (errors = []) => errors.map(describeError).join('\n');
/** Several projects may run one file. */
const nameOf = ({ project, fullName }) => [project.name, fullName].filter(Boolean).join(' > ');

function reportTest(test) {
  const { state, errors } = test.result();
  const isFlaky = state === 'passed' && test.diagnostic()?.retryCount > 0;
  const passed = test.options.fails ? 'skipped' : 'passed';
  const status = isFlaky ? 'failed' : ({ passed, pending: 'unfinished' }[state] ?? state);
  const message = status === 'failed' ? describeAll(errors) || RETRIED : undefined;
  report({ id: test.id, file: fileOf(test.module), name: nameOf(test), status, message, errors: errors?.length });
}

function endModule(module) {
  [...module.children.allTests()].forEach(reportTest);
  closeFile(fileOf(module));
  for (const suite of [module, ...module.children.allSuites()])
    for (const error of suite.errors()) failOutsideTests(fileOf(module), describeError(error), nameOf(suite));
}

const reporter = {
  onTestModuleQueued: (module) => void openFile(fileOf(module)),
  onTestModuleCollected: (module) => [...module.children.allTests()].forEach(reportTest),
  onTestCaseResult: reportTest,
  onTestModuleEnd: endModule,
  onTestRunEnd(modules, errors) {
    // Vitest 3 reports no end for a file that did not load.
    modules.filter((module) => module.errors().length).forEach(endModule);
    for (const error of errors) reportUnhandled(error, error.VITEST_TEST_PATH && resolve(error.VITEST_TEST_PATH));
    endAndKeepWatch();
  },
};

module.exports = { watch };
