// What the programs share that stand in for a shell. Their launcher changed the environment for this process alone.
'use strict';
const { spawnSync } = require('node:child_process');

const NOT_FOUND = 127;

const { FLEET_NODE_OPTIONS, ...env } = process.env;
delete env.ELECTRON_RUN_AS_NODE;
env.NODE_OPTIONS = FLEET_NODE_OPTIONS;

/** Runs a program as a step, and gives its exit code. */
function run(program, args, step = env.FLEET_STEP) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env: { ...env, FLEET_STEP: step } });
  if (error) console.error(`${program}: ${error.code === 'EACCES' ? 'Permission denied' : 'not found'}`);
  return error ? NOT_FOUND : (status ?? 1);
}

module.exports = { env, run };
