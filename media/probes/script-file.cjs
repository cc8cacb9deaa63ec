// Stands in for the call of a shell script, to make steps of its lines: `script-file.cjs [SHELL] FILE ARGUMENTS...`.
'use strict';
const { existsSync, readFileSync } = require('node:fs');
const { dirname } = require('node:path');
const { noteChain, planScript } = require('./shell.cjs');
const { env, run } = require('./stand-in.cjs');

const STOPS_AT_FAILURE = /^(?:\s*set +(?:-\w*e|.*errexit)|#!.* -\w*e)/m;
/** A line that is more than a command of its own. */
const STRUCTURE = /^(?:if|for|while|until|case|function|trap|exit|return|set \+)\b|^[{(]|\(\) *\{?$|<<|[|&]$|;|\|\|/;

const [program, ...words] = process.argv.slice(2);
const isNamed = /^(ba|da|z)?sh$/.test(program);
const [file, ...args] = isNamed ? words : [program, ...words];
const text = env.FLEET_RESULTS && existsSync(file) ? readFileSync(file, 'utf8') : '';
const shell = isNamed ? program : /^#!\S*(?:env +|\/)((?:ba|da|z)?sh)\b/.exec(text)?.[1];
const lines = text
  .replaceAll('\\\n', ' ')
  .replace(/\$\{BASH_SOURCE(\[0\])?\}|\$BASH_SOURCE\b/g, '$$0')
  .split('\n')
  .map((line) => line.replace(/(^|\s)#[^'"]*$|^\s*#.*|^\s*exec (?=\w)/g, '').trim())
  .filter(Boolean);
const chain = lines.join(STOPS_AT_FAILURE.test(text) ? ' && ' : '\n');

if (shell && chain.includes('&&') && !lines.some((line) => STRUCTURE.test(line))) {
  const { command, step, end } = planScript(chain, dirname(env.FLEET_RESULTS), false);
  process.exitCode = end(run(shell, ['-c', command, file, ...args], step));
} else {
  if (shell && text) noteChain(chain, dirname(env.FLEET_RESULTS), env.FLEET_STEP);
  process.exitCode = run(program, words);
}
