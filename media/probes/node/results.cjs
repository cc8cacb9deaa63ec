// Preloaded through NODE_OPTIONS into the Node processes of an observed command, down to its outermost test runners.
'use strict';
const { existsSync, realpathSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

/** The runners that have a program of their own, by its path. Each pattern gives the package's folder. */
const PROGRAMS = {
  vitest: /^(.*\/vitest)\/vitest\.mjs$/,
  mocha: /^(.*\/mocha)\/(?:bin\/_?mocha|lib\/cli\/cli|lib\/nodejs\/worker)(?:\.c?js)?$/,
  ava: /^(.*\/ava)\/entrypoints\/cli\.m?js$/,
  jasmine: /^(.*\/jasmine)\/bin\/jasmine\.js$/,
  tap: /^(.*\/tap)\/(?:bin\/run\.js|dist\/esm\/run\.mjs)$/,
};

// A process that outlives the command finds the plan gone.
if (isMainThread && existsSync(process.env.FLEET_RESULTS ?? '')) {
  const entry = process.argv[1] ?? '';
  const main = (existsSync(entry) ? realpathSync(entry) : entry).replaceAll('\\', '/');
  const isTool = main.includes('/node_modules/');
  const runner = Object.keys(PROGRAMS).find((name) => PROGRAMS[name].test(main));

  require('./spawning.cjs').stayPreloaded(__filename, 'FLEET_RESULTS');
  if (runner) require(`./${runner}.cjs`).watch(PROGRAMS[runner].exec(main)[1]);
  else {
    require('./package-scripts.cjs').watch(main);
    require('./node-test.cjs').watch();
    // Jest is also started from within other tools, such as react-scripts.
    if (isTool) require('./jest.cjs').watch();
    require('./tape.cjs').watch();
    if (!require('./events.cjs').isWorker) require('./script-ending.cjs').watch(isTool);
  }
}
