// Adds a reporter to Jest once it has read its flags and configuration. `--reporters` would replace the user's own.
'use strict';
const Module = require('node:module');
const { begin, isNarrowed, plan } = require('./events.cjs');
const { reportUnhandled } = require('./unhandled.cjs');

function watch() {
  const { _load: load } = Module;
  Module._load = function (request, parent, ...rest) {
    const exported = load.call(this, request, parent, ...rest);
    if (request === '@jest/core') return { ...exported, runCLI: watched(exported.runCLI) };
    if (request !== 'jest-config' || !/@jest[\\/]core[\\/]/.test(parent?.filename)) return exported;
    return {
      ...exported,
      async readConfigs(...parameters) {
        if (!process.env.FLEET_RESULTS) return exported.readConfigs(...parameters);
        Module._load = load;
        begin('jest');
        const read = await exported.readConfigs(...parameters);
        if (!followsImports(read.globalConfig)) spareUnloadedFiles(load('jest-haste-map', parent).default);
        return { ...read, globalConfig: Object.freeze(adjusted(read.globalConfig)) };
      },
    };
  };
}

/** A global teardown fails after the reporters have heard the last of the run. */
const watched =
  (runCLI) =>
  (...parameters) =>
    runCLI(...parameters).catch((error) => {
      if (/globalTeardown/.test(error?.message)) reportUnhandled(error);
      throw error;
    });

const followsImports = (config) =>
  ['findRelatedTests', 'onlyChanged', 'changedSince', 'lastCommit', 'watch', 'watchAll'].some((key) => config[key]);

/** Jest reads every file to index its imports, after which Fleet could not tell which ones the tests load. */
function spareUnloadedFiles(HasteMap) {
  const { create } = HasteMap;
  HasteMap.create = (options) => create.call(HasteMap, { ...options, computeDependencies: false });
}

function adjusted(config) {
  const reporters = [...(config.reporters ?? [['default', {}]]), [require.resolve('./jest-reporter.cjs'), {}]];
  const whole = { ...config, reporters, bail: 0, ci: true, updateSnapshot: 'none' };
  if (!isNarrowed) return whole;
  plan.jestSequencer = config.testSequencer;
  const testSequencer = require.resolve('./jest-sequencer.cjs');
  // A part of the suite cannot meet a threshold that is set for the whole.
  return { ...whole, testSequencer, passWithNoTests: true, coverageThreshold: undefined };
}

module.exports = { watch };
