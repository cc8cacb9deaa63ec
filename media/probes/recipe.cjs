// Stands in for the shell of make or Bun, to make steps of a recipe's line: `recipe.cjs defer|stop SHELL FLAGS... LINE`.
'use strict';
const { dirname } = require('node:path');
const { planScript } = require('./shell.cjs');
const { env, run } = require('./stand-in.cjs');

const MAKE_FAILED = 2;

const [mode, shell, ...flags] = process.argv.slice(2);

// A recipe may also name `$(SHELL)` itself, to run a file.
if (/^-\w*c$/.test(flags.at(-2)) && env.FLEET_RESULTS) {
  const { command, step, end } = planScript(flags.pop(), dirname(env.FLEET_RESULTS), mode === 'defer');
  process.exitCode = end(run(shell, [...flags, command], step), MAKE_FAILED);
} else process.exitCode = run(shell, flags);
