// Makes steps of the scripts that npm, pnpm and Yarn run, and keeps a failed one from hiding those after it.
'use strict';
const { readFileSync } = require('node:fs');
const { join, relative, sep } = require('node:path');
const { planScript } = require('../shell.cjs');
const { plan, withoutMiddle, write } = require('./events.cjs');
const { isPackageScript, onSpawn } = require('./spawning.cjs');

const NOT_THE_COMMANDS_OWN = /^(npx|(pre|post)?(install|prepare))$/;

function watch(main) {
  const has = (pattern) => process.argv.slice(2).some((argument) => pattern.test(argument));
  if (has(/^(\/\^?)?(test|check|lint)/) && !has(/publish|deploy|release/)) {
    if (/\/pnpm(\.[cm]?js)?$/.test(main) && has(/^(-r|-F|--recursive|--filter(=.*)?|\/.+\/)$/))
      process.argv.splice(2, 0, '--no-bail');
    if (/\/bin\/(npm-run-all|run-[sp])\/index\.js$/.test(main)) process.argv.splice(2, 0, '--continue-on-error');
  }
  onSpawn(({ child, args, env, cwd }) => {
    const event = env.npm_lifecycle_event;
    if (!process.env.FLEET_RESULTS || !isPackageScript({ args, env }) || NOT_THE_COMMANDS_OWN.test(event)) return;
    const root = plan.roots.find((folder) => `${cwd}${sep}`.startsWith(folder + sep));
    if (!root) return;
    // The packages of a monorepo have like scripts, which may run in any order.
    const folder = relative(root, cwd);
    const { command, step, steps, end } = planScript(
      args.pop(),
      plan.records,
      isFollowed(event, cwd),
      folder && `${folder}: `,
    );
    args.push(command);
    env.FLEET_STEP = step;
    recordOutput(child, steps);
    let passedOn;
    const { emit } = child;
    child.emit = (name, ...values) => {
      if (name === 'exit') passedOn = end(values[0] ?? 1);
      if ((name === 'exit' || name === 'close') && passedOn === 0) values = [0, null];
      return emit.call(child, name, ...values);
    };
  });
}

/** Scripts that run side by side are given pipes, and their lines are then mixed. This keeps a failed one's apart. */
function recordOutput(child, steps) {
  const chunks = [];
  child.once('spawn', () => {
    const pipes = [child.stdout, child.stderr];
    if (!pipes.every(Boolean)) return;
    for (const pipe of pipes) pipe.on('data', (chunk) => chunks.push(Buffer.from(chunk)));
    child.prependOnceListener('close', () => {
      if (child.exitCode !== 0) write({ type: 'printed', steps, text: withoutMiddle(String(Buffer.concat(chunks))) });
    });
  });
}

/** Whether this is `pretest`, or a `test` that has a `posttest`, or the like. */
function isFollowed(event, folder) {
  if (!/^(pre)?(test|check|lint)/.test(event)) return false;
  try {
    const { scripts } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8').trim());
    return (event.startsWith('pre') ? event.slice(3) : `post${event}`) in scripts;
  } catch {
    return false;
  }
}

module.exports = { watch };
