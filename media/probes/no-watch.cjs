// Makes a test runner run once where it would wait for changes. CI=true does that for some, but changes builds too.
'use strict';
const { readFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const script = isMainThread ? (process.argv[1] ?? '').replaceAll('\\', '/') : '';
const runner = /\/(?:\.?bin|vitest)\/_?(jest|mocha|vitest)(?:\.[cm]?js)?$/.exec(script)?.[1];

/** Create React App's test script, as it is installed, wrapped or ejected. It watches unless told not to. */
function isReactScript() {
  if (!/\/scripts\/test(\.js)?$/.test(script)) return false;
  if (/\/(react-scripts|craco|react-app-rewired)\//.test(script)) return true;
  try {
    return readFileSync(require.resolve(script), 'utf8').includes("'--watchAll'");
  } catch {
    return false;
  }
}

/** Replaces the flags that ask to watch. What follows `--` is no flag. */
function unwatch(isWatchFlag, instead) {
  const end = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
  const flags = process.argv.slice(2, end).filter((flag) => !isWatchFlag.test(flag) && !instead.includes(flag));
  process.argv.splice(2, end - 2, ...flags, ...instead);
}

const JEST_WATCH = /^--watch(All|-all)?(=true)?$/;

if (runner === 'vitest') unwatch(/^(-w|--watch(=true)?)$/, ['--run']);
else if (runner === 'mocha') unwatch(/^(-w|--watch)$/, []);
else if (runner === 'jest') unwatch(JEST_WATCH, []);
else if (isReactScript()) unwatch(JEST_WATCH, ['--watchAll=false']);
