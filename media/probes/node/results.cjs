// Preloaded through NODE_OPTIONS into the Node processes of an observed command, down to its outermost test runners.
'use strict';
const { existsSync, realpathSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

// A process that outlives the command finds the plan gone.
if (isMainThread && existsSync(process.env.FLEET_RESULTS ?? '')) {
  const entry = process.argv[1] ?? '';
  const main = (existsSync(entry) ? realpathSync(entry) : entry).replaceAll('\\', '/');
  const isTool = main.includes('/node_modules/');
  const [, vitest] = /^(.*\/vitest)\/vitest\.mjs$/.exec(main) ?? [];
  const [, mocha] = /^(.*\/mocha)\/(bin\/_?mocha|lib\/cli\/cli|lib\/nodejs\/worker)(\.c?js)?$/.exec(main) ?? [];

  require('./spawning.cjs').stayPreloaded(__filename, 'FLEET_RESULTS');
  if (vitest) require('./vitest.cjs').watch(vitest);
  else if (mocha) require('./mocha.cjs').watch(mocha);
  else {
    require('./package-scripts.cjs').watch(main);
    require('./node-test.cjs').watch();
    // Jest is also started from within other tools, such as react-scripts.
    if (isTool) require('./jest.cjs').watch();
    if (!require('./events.cjs').isWorker) require('./script-ending.cjs').watch(isTool);
  }
}
