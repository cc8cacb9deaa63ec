// Stands in for make's shell, to make steps of a recipe's line: `recipe.cjs defer|stop SHELL FLAGS... LINE`.
'use strict';
const { spawnSync } = require('node:child_process');
const { dirname } = require('node:path');
const { planScript } = require('./shell.cjs');

const MAKE_FAILED = 2;

const [mode, shell, ...flags] = process.argv.slice(2);
const { FLEET_NODE_OPTIONS, ...env } = process.env;
delete env.ELECTRON_RUN_AS_NODE;
env.NODE_OPTIONS = FLEET_NODE_OPTIONS;
const run = (args, step) => spawnSync(shell, args, { stdio: 'inherit', env: { ...env, ...step } }).status ?? 1;

// A recipe may also name `$(SHELL)` itself, to run a file.
if (/^-\w*c$/.test(flags.at(-2)) && env.FLEET_RESULTS) {
  const { command, step, end } = planScript(flags.pop(), dirname(env.FLEET_RESULTS), mode === 'defer');
  process.exitCode = end(run([...flags, command], { FLEET_STEP: step }), MAKE_FAILED);
} else process.exitCode = run(flags);
